// Writes the shaders that some effects need, in each language, with a description of their inputs.
#pragma once

#include <string>
#include <vector>

#include "mote/compiler.hpp"
#include "render_gl/src/shaders/shader_text.hpp"

namespace mote::tools {

struct ShaderExport {
  std::vector<std::string> files;
  std::string folder;
  bool fog = true;
  gl::SunMap sun_map = gl::SunMap::None;
  std::string lighting_code;  // a file, if there is any
  CompileOptions compile;
};

// Returns how many pairs it wrote. Throws BadInput, and has then written nothing unless a write
// has failed.
std::size_t export_shaders(const ShaderExport& options);

}  // namespace mote::tools
