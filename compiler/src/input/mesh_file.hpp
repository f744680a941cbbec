// Reads a mesh file, whichever its format.
#pragma once

#include <functional>

#include "compiler/src/input/facet.hpp"
#include "compiler/src/input/source.hpp"

namespace mote::compiler {

struct MeshRequest {
  std::filesystem::path path;
  Location named_at;
  std::size_t most_triangles = 0;
  bool z_up = false;  // glTF is Y up, and is turned to suit. OBJ has no up, and is left as it is.
};

// The path of a file that the mesh's file names, from its own folder.
using FindBuffer = std::function<std::filesystem::path(const std::string& name)>;

// From 1 to the most finite triangles, with some area. Throws SourceError.
std::vector<Facet> read_mesh_file(const MeshRequest& request, const FindBuffer& find_buffer);

// False in a build that lacks the library.
bool can_read_gltf();

}  // namespace mote::compiler
