// Reads the triangles of glTF 2 files, as text or binary.
#pragma once

#include <functional>
#include <stdexcept>

#include "compiler/src/input/facet.hpp"
#include "compiler/src/input/source.hpp"

namespace mote::compiler {

// Says what is wrong with the file, without naming it.
struct GltfError : std::runtime_error {
  using runtime_error::runtime_error;
};

// Is given a relative path, from the glTF file's folder.
using ReadBuffer = std::function<FileContents(const std::string& name)>;

// Those of its scene, with Y up: from 1 to `most`, finite, and with some area. Throws GltfError.
std::vector<Facet> read_gltf(std::string_view bytes, std::size_t most,
                             const ReadBuffer& read_buffer);

}  // namespace mote::compiler
