#include "mote/isa.hpp"

#include <hwy/targets.h>

namespace mote {

std::string_view isa_name(Isa isa) {
  switch (isa) {
    case Isa::Best: return "best";
    case Isa::Scalar: return "scalar";
    case Isa::Sse4: return "sse4";
    case Isa::Avx2: return "avx2";
    case Isa::Avx512: return "avx512";
    case Isa::Neon: return "neon";
    case Isa::Wasm: return "wasm";
  }
  return "unknown";
}

bool isa_available(Isa isa) {
  const std::int64_t targets = HWY_SUPPORTED_TARGETS & HWY_TARGETS;
  switch (isa) {
    case Isa::Best: return true;
    case Isa::Scalar: return (targets & (HWY_SCALAR | HWY_EMU128)) != 0;
    case Isa::Sse4: return (targets & HWY_SSE4) != 0;
    case Isa::Avx2: return (targets & HWY_AVX2) != 0;
    case Isa::Avx512: return (targets & HWY_AVX3) != 0;
    // Every AArch64 processor has it, whatever Highway makes of one without AES.
    case Isa::Neon: return (HWY_TARGETS & MOTE_NEON) != 0;
    case Isa::Wasm: return (targets & HWY_WASM) != 0;
  }
  return false;
}

Isa best_isa() {
  Isa best = Isa::Scalar;
  for (const Isa isa : kIsas) {
    if (isa_available(isa)) best = isa;
  }
  return best;
}

}  // namespace mote
