// Checks shaders with glslang and spirv-val. What they refuse fails the test.
#pragma once

#include <filesystem>

#include "tools/shaders/spirv.hpp"

namespace mote::test {

// Compiles and links a vertex and a fragment shader for OpenGL or OpenGL ES, as their #version
// says.
void expect_gl_takes(const std::array<std::string, 2>& texts);
// A fragment shader for OpenGL.
tools::Spirv fragment_spirv(const std::string& text);

// Of each pair that shaders.json lists: spirv-val takes the SPIR-V, glslang compiles the HLSL, the
// stages agree on their varyings, and there is MSL.
void expect_sound_export(const std::filesystem::path& folder);

// The XML files of the gallery.
std::vector<std::filesystem::path> gallery_files();

}  // namespace mote::test
