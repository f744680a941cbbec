// Turns a stream of a pixel program into GLSL. Nothing of the file's but numbers reaches the text.
#pragma once

#include <optional>

#include "render_gl/src/shaders/shader_text.hpp"

namespace mote::gl {

// The instruction that the stream gives as this output.
std::optional<std::uint16_t> source_of(std::span<const PixelInstruction> stream,
                                       PixelOutput output);

// `void run_program()`, which reads `inputs` and `values`, and writes `outputs` and `own_texel`.
std::string program_text(const PixelProgram& program, ShaderStage stage, bool adjustable = false);

}  // namespace mote::gl
