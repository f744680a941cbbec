#include "compiler/src/lower/values/mesh.hpp"

#include <glm/geometric.hpp>

#include "compiler/src/ir/pools.hpp"

namespace mote::compiler {
namespace {

std::vector<float> with_area_shares(const std::vector<ObjTriangle>& triangles) {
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

}  // namespace

std::size_t add_obj_once(Lowering& effect, const Text& written, Op user, std::size_t most,
                         const std::function<std::size_t(const std::vector<ObjTriangle>&)>& add) {
  const std::filesystem::path& path = effect.diagnostics.depend_on(written);
  const auto known = effect.meshes_read.find({user, path});
  if (known != effect.meshes_read.end()) return known->second;
  std::error_code missing;
  const std::uintmax_t bytes = std::filesystem::file_size(path, missing);
  if (!missing) effect.obj_bytes.spend(bytes, written.location);
  const std::vector<ObjTriangle> triangles = read_obj(path, written.location, most);
  effect.triangles.spend(triangles.size(), written.location);
  return effect.meshes_read[{user, path}] = add(triangles);
}

std::size_t add_birth_mesh(Lowering& effect, const Text& written) {
  return add_obj_once(effect, written, Op::InitMesh, vm::kMaxMeshTriangles,
                      [&](const std::vector<ObjTriangle>& triangles) {
                        return intern(effect.module.meshes, with_area_shares(triangles));
                      });
}

}  // namespace mote::compiler
