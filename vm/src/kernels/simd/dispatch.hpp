// Picks one of Highway's compiled copies of a function by Isa. Highway's own dispatch has a single
// override for the whole process, which two worlds could not share.
#pragma once

#include <type_traits>

#include "mote/isa.hpp"

namespace mote::vm {

template <class Function>
Function for_isa(Isa isa, Function scalar, std::type_identity_t<Function> sse4,
                 std::type_identity_t<Function> avx2, std::type_identity_t<Function> avx512,
                 std::type_identity_t<Function> neon, std::type_identity_t<Function> wasm) {
  switch (isa) {
    case Isa::Sse4: return sse4;
    case Isa::Avx2: return avx2;
    case Isa::Avx512: return avx512;
    case Isa::Neon: return neon;
    case Isa::Wasm: return wasm;
    default: return scalar;
  }
}

}  // namespace mote::vm

// Needs <hwy/highway.h>, and the namespace that encloses HWY_NAMESPACE.
#define MOTE_FOR_ISA(isa, function)                                                  \
  ::mote::vm::for_isa(isa, HWY_CHOOSE_FALLBACK(function), HWY_CHOOSE_SSE4(function), \
                      HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function),          \
                      MOTE_CHOOSE_NEON(function), HWY_CHOOSE_WASM(function))
