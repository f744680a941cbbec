#include "compiler/src/lower/draw/drawn_mesh.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "compiler/src/ir/pools.hpp"
#include "compiler/src/lower/draw/triangle_order.hpp"
#include "compiler/src/lower/values/mesh.hpp"
#include "vm/src/base/limits.hpp"
#include "vm/src/program/drawing.hpp"

namespace mote::compiler {
namespace {

// Ordering takes time, so past an effect's first meshes only the small are ordered.
constexpr std::size_t kMostOrderedMeshes = 32;
constexpr std::size_t kAlwaysOrderedTriangles = 128;

vm::MeshTriangle drawn_triangle(const Facet& facet) {
  vm::MeshTriangle triangle;
  for (std::size_t i = 0; i < 3; ++i) {
    const auto& [position, given, uv, color] = facet[i];
    const glm::vec3 normal =
        glm::normalize(given == glm::vec3(0) ? area_vector(facet) : glm::dvec3(given));
    triangle[i] = {
        {position.x, position.y, position.z}, {normal.x, normal.y, normal.z}, {uv.x, uv.y}};
  }
  return triangle;
}

bool has_color(const Facet& facet) {
  return std::ranges::any_of(facet,
                             [](const FacetCorner& each) { return each.color != glm::vec4(1); });
}

MeshEntry add_mesh_table(Lowering& effect, std::vector<Facet> facets) {
  std::erase_if(facets, [](const Facet& each) { return !has_area(each); });
  std::vector<vm::MeshTriangle> triangles(facets.size());
  std::ranges::transform(facets, triangles.begin(), drawn_triangle);
  if (effect.meshes_read.size() < kMostOrderedMeshes || facets.size() <= kAlwaysOrderedTriangles) {
    std::vector<Facet> ordered;
    for (const std::size_t index : covering_order(triangles)) ordered.push_back(facets[index]);
    facets = std::move(ordered);
  }

  const bool colored = std::ranges::any_of(facets, has_color);
  std::vector<float> floats;
  for (const Facet& facet : facets) {
    for (const auto& [position, normal, uv] : drawn_triangle(facet)) {
      floats.insert(floats.end(), position.begin(), position.end());
      floats.insert(floats.end(), normal.begin(), normal.end());
      floats.insert(floats.end(), uv.begin(), uv.end());
    }
  }
  for (const Facet& facet : std::span(facets).first(colored ? facets.size() : 0)) {
    for (const FacetCorner& corner : facet)
      floats.insert(floats.end(), {corner.color.r, corner.color.g, corner.color.b, corner.color.a});
  }
  return {add_table(effect.module, std::move(floats)), colored};
}

}  // namespace

MeshEntry add_drawn_mesh(Lowering& effect, const Text& name) {
  return add_mesh_once(effect, name, Op::Mesh, vm::kMaxDrawnTriangles, add_mesh_table);
}

float drawn_mesh_radius(const Module& module, MeshEntry mesh) {
  const std::vector<float>& floats = module.tables[mesh.index];
  const std::size_t vertices = floats.size() * sizeof(float) / vm::mesh_vertex_bytes(mesh.colored);
  double radius = 0;
  for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
    const float* position = &floats[vertex * sizeof(MeshVertex) / sizeof(float)];
    radius = std::max(radius, glm::length(glm::dvec3(glm::make_vec3(position))));
  }
  return static_cast<float>(radius);
}

}  // namespace mote::compiler
