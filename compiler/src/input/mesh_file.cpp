#include "compiler/src/input/mesh_file.hpp"

#include <fmt/format.h>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/input/gltf.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/input/obj.hpp"
#include "compiler/src/input/utf8_path.hpp"

namespace mote::compiler {

std::vector<Facet> read_mesh_file(const MeshRequest& request,
                                  [[maybe_unused]] const FindBuffer& find_buffer) {
  const std::string ending = lower_case(to_utf8(request.path.extension()));
  if (ending != ".gltf" && ending != ".glb")
    return read_obj(request.path, request.named_at, request.most_triangles);
  try {
#if MOTE_READS_GLTF
    const FileContents contents = read_file(request.path);
    if (!contents.bytes) throw GltfError(contents.failure);
    std::vector<Facet> facets =
        read_gltf(*contents.bytes, request.most_triangles,
                  [&](const std::string& name) { return read_file(find_buffer(name)); });
    if (request.z_up) turn_z_up(facets);
    return facets;
#else
    throw GltfError("Mote was built without TinyGLTF; build it with that, or export an OBJ file");
#endif
  } catch (const GltfError& fault) {
    throw SourceError(request.named_at,
                      fmt::format("cannot use '{}': {}", request.path.string(), fault.what()));
  }
}

bool can_read_gltf() { return MOTE_READS_GLTF != 0; }

}  // namespace mote::compiler
