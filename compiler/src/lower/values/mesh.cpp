#include "compiler/src/lower/values/mesh.hpp"

#include <glm/geometric.hpp>

#include "compiler/src/input/builtin_meshes.hpp"
#include "compiler/src/input/mesh_file.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/ir/pools.hpp"

namespace mote::compiler {
namespace {

MeshEntry add_with_area_shares(Lowering& effect, std::vector<Facet> facets) {
  double total = 0;
  for (const Facet& facet : facets) total += glm::length(area_vector(facet));
  std::vector<float> floats;
  double so_far = 0;
  for (const Facet& facet : facets) {
    for (const FacetCorner& corner : facet) {
      floats.insert(floats.end(), {corner.position.x, corner.position.y, corner.position.z});
    }
    so_far += glm::length(area_vector(facet));
    floats.push_back(static_cast<float>(so_far / total));
  }
  return {intern(effect.module.meshes, std::move(floats))};
}

std::vector<Facet> read_named_mesh(Lowering& effect, const Text& written, std::size_t most) {
  const auto depend_on = [&](const Text& name) {
    const std::filesystem::path& path = effect.diagnostics.depend_on(name);
    std::error_code missing;
    const std::uintmax_t bytes = std::filesystem::file_size(path, missing);
    if (!missing) effect.mesh_bytes.spend(bytes, name.location);
    return path;
  };
  const std::string_view name = trim(written.value);
  const std::string folder(name.substr(0, name.find_last_of("/\\") + 1));
  std::vector<Facet> facets =
      read_mesh_file({depend_on(written), written.location, most, effect.module.z_up},
                     [&](const std::string& buffer) {
                       return depend_on({folder + buffer, written.location});
                     });
  effect.triangles.spend(facets.size(), written.location);
  return facets;
}

}  // namespace

MeshEntry add_mesh_once(Lowering& effect, const Text& written, Op user, std::size_t most,
                        MeshEntry (*add)(Lowering& effect, std::vector<Facet> facets)) {
  const std::string word = lower_case(trim(written.value));
  const bool built_in = word.starts_with("builtin:");
  const std::pair key(user, built_in ? std::filesystem::path(word) : resolve_path(written));
  if (const auto known = effect.meshes_read.find(key); known != effect.meshes_read.end())
    return known->second;
  const MeshEntry entry =
      add(effect, built_in ? builtin_mesh(word, written.location, effect.module.z_up)
                           : read_named_mesh(effect, written, most));
  return effect.meshes_read[key] = entry;
}

std::size_t add_birth_mesh(Lowering& effect, const Text& written) {
  return add_mesh_once(effect, written, Op::InitMesh, vm::kMaxMeshTriangles, add_with_area_shares)
      .index;
}

}  // namespace mote::compiler
