#include "vm/src/kernel_table.hpp"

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
    case Isa::Neon: return (targets & HWY_NEON) != 0;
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

vm::KernelTable vm::make_kernel_table(Isa isa) {
  KernelTable table;
  add_arithmetic_kernels(isa, table);
  add_appearance_kernels(isa, table);
  add_death_kernels(isa, table);
  add_billboard_kernels(isa, table);
  add_extent_kernels(isa, table);
  add_quad_kernels(isa, table);
  add_motion_kernels(isa, table);
  add_noise_kernels(isa, table);
  add_shape_kernels(isa, table);
  add_spawn_kernels(table);
  add_emit_kernel(table);
  add_observe_kernel(table);
  add_beam_kernel(table);
  add_light_kernel(table);
  add_mesh_kernel(table);
  add_ribbon_kernels(table);
  add_collision_kernels(isa, table);
  add_placement_kernels(isa, table);
  add_surface_kernels(table);
  add_digest_kernel(isa, table);
  return table;
}

}  // namespace mote
