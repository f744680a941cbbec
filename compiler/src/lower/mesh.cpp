#include "compiler/src/lower/mesh.hpp"

#include <glm/geometric.hpp>

#include "compiler/src/lower/obj.hpp"
#include "vm/src/limits.hpp"

namespace mote::compiler {

std::vector<float> read_mesh(const Text& path, Diagnostics& diagnostics) {
  const std::vector<ObjTriangle> triangles =
      read_obj(diagnostics.depend_on(resolve_path(path)), path.location, vm::kMaxMeshTriangles);
  double total = 0;
  for (const ObjTriangle& triangle : triangles) total += glm::length(area_vector(triangle));
  std::vector<float> floats;
  double so_far = 0;
  for (const ObjTriangle& triangle : triangles) {
    for (const ObjCorner& corner : triangle) {
      floats.insert(floats.end(), {corner.position.x, corner.position.y, corner.position.z});
    }
    so_far += glm::length(area_vector(triangle));
    floats.push_back(static_cast<float>(so_far / total));
  }
  return floats;
}

}  // namespace mote::compiler
