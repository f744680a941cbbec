// The instruction sets that the interpreter can run on. All of them give the same bits. Any thread
// may call these functions, and none fails.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace mote {

enum class Isa : std::uint8_t { Best, Scalar, Sse4, Avx2, Avx512, Neon, Wasm };

// Every Isa but Best, slowest first.
inline constexpr std::array kIsas = {Isa::Scalar, Isa::Sse4, Isa::Avx2,
                                     Isa::Avx512, Isa::Neon, Isa::Wasm};

// The lower-case name, as `--isa` takes it. It is a literal.
std::string_view isa_name(Isa isa);

// Whether this build has kernels for `isa` and this CPU can run them.
bool isa_available(Isa isa);

// The fastest available Isa; never Best itself.
Isa best_isa();

}  // namespace mote
