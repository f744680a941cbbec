#include "compiler/src/lower/draw/drawn_mesh.hpp"

#include <fmt/format.h>

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/ir/pools.hpp"
#include "compiler/src/lower/values/mesh.hpp"
#include "mote/records.hpp"
#include "vm/src/base/limits.hpp"
#include "vm/src/base/random.hpp"

namespace mote::compiler {
namespace {

// Makes a corner from a point on the cube from −1 to 1.
using Shaper = ObjCorner (*)(const glm::vec3& point);

ObjCorner cube(const glm::vec3& point) { return {point / 2.0F}; }

ObjCorner sphere(const glm::vec3& point) {
  return {glm::normalize(point) / 2.0F, glm::normalize(point)};
}

ObjCorner rock(const glm::vec3& point) {
  const auto place = static_cast<std::uint32_t>(glm::dot(point + 1.0F, glm::vec3(1, 3, 9)));
  return {sphere(point).position * (0.6F + 0.4F * vm::random_fraction(place, vm::kGoldenRatio))};
}

// Each face of a cube, cut into `cuts` squares each way, shows the whole image.
std::vector<ObjTriangle> shaped_cube(Shaper shape, int cuts) {
  std::vector<ObjTriangle> triangles;
  for (const glm::vec3 out :
       {glm::vec3(1, 0, 0), {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) {
    const glm::vec3 up = out.y == 0 ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, -out.y);
    const auto corner = [&](int column, int row) {
      const glm::vec2 uv = glm::vec2(column, row) / static_cast<float>(cuts);
      ObjCorner shaped = shape(out + glm::cross(up, out) * (2 * uv.x - 1) + up * (1 - 2 * uv.y));
      shaped.uv = uv;
      return shaped;
    };
    for (int square = 0; square < cuts * cuts; ++square) {
      const int x = square % cuts;
      const int y = square / cuts;
      triangles.push_back({corner(x, y), corner(x, y + 1), corner(x + 1, y + 1)});
      triangles.push_back({corner(x, y), corner(x + 1, y + 1), corner(x + 1, y)});
    }
  }
  return triangles;
}

std::vector<ObjTriangle> builtin_triangles(const std::string& word, Location location) {
  if (word == "builtin:cube") return shaped_cube(cube, 1);
  if (word == "builtin:sphere") return shaped_cube(sphere, 6);
  if (word == "builtin:rock") return shaped_cube(rock, 2);
  throw SourceError(
      location,
      fmt::format("there is no '{}'{}", word,
                  nearest_or_all(word, {"builtin:cube", "builtin:sphere", "builtin:rock"})));
}

std::vector<float> vertex_floats(const std::vector<ObjTriangle>& triangles) {
  std::vector<float> floats;
  for (const ObjTriangle& triangle : triangles) {
    const glm::dvec3 area = area_vector(triangle);
    if (glm::length(area) == 0) continue;
    for (const auto& [position, given, uv] : triangle) {
      const glm::vec3 normal = glm::normalize(given == glm::vec3(0) ? area : glm::dvec3(given));
      floats.insert(floats.end(),
                    {position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y});
    }
  }
  return floats;
}

}  // namespace

std::size_t add_drawn_mesh(Lowering& effect, const Text& name) {
  const auto add = [&](const std::vector<ObjTriangle>& triangles) {
    return add_table(effect.module, vertex_floats(triangles));
  };
  const std::string word = lower_case(trim(name.value));
  if (word.starts_with("builtin:")) return add(builtin_triangles(word, name.location));
  return add_obj_once(effect, name, Op::Mesh, vm::kMaxDrawnTriangles, add);
}

float drawn_mesh_radius(const std::vector<float>& vertices) {
  double radius = 0;
  for (std::size_t first = 0; first < vertices.size(); first += sizeof(MeshVertex) / 4) {
    radius = std::max(radius, glm::length(glm::dvec3(glm::make_vec3(&vertices[first]))));
  }
  return static_cast<float>(radius);
}

}  // namespace mote::compiler
