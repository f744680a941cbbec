// Compiles Vulkan's GLSL with glslang.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace mote::tools {

using Spirv = std::vector<std::uint32_t>;

// The vertex shader and then the fragment shader, for Vulkan 1.0. Throws BadInput with glslang's
// words.
std::array<Spirv, 2> compile_to_spirv(const std::array<std::string, 2>& texts);

}  // namespace mote::tools
