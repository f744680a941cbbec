#include "compiler/src/lower/mesh.hpp"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "compiler/src/syntax/diagnostics.hpp"
#include "compiler/src/syntax/names.hpp"
#include "vm/src/program.hpp"

namespace mote::compiler {

std::vector<float> read_mesh(const Text& path) {
  const auto fail = [&](std::string_view cause) {
    throw SourceError(path.location,
                      fmt::format("cannot use '{}': {}", resolve_path(path).string(), trim(cause)));
  };
  const FileContents contents = read_file(resolve_path(path));
  if (!contents.bytes) fail(contents.failure);
  tinyobj::ObjReader reader;
  if (!reader.ParseFromString(contents.bytes.value_or(""), "")) fail(reader.Error());
  const std::vector<float>& vertices = reader.GetAttrib().vertices;

  std::vector<float> triangles;
  std::vector<double> areas;  // running totals, doubled
  for (const tinyobj::shape_t& shape : reader.GetShapes()) {
    const std::vector<tinyobj::index_t>& indices = shape.mesh.indices;
    for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
      std::array<glm::dvec3, 3> corners{};
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const auto vertex = static_cast<std::size_t>(indices[first + corner].vertex_index);
        if (vertex >= vertices.size() / 3)
          fail("a face names a vertex that the file does not have");
        corners[corner] = glm::make_vec3(&vertices[3 * vertex]);
        triangles.insert(triangles.end(), &vertices[3 * vertex], &vertices[3 * vertex] + 3);
      }
      triangles.push_back(0);
      areas.push_back((areas.empty() ? 0 : areas.back()) +
                      glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0])));
    }
  }
  if (areas.empty() || areas.back() == 0) fail("it has no faces with any area; is it an OBJ file?");
  if (!std::isfinite(areas.back())) fail("a vertex is not finite");
  if (areas.size() > vm::kMaxMeshTriangles) {
    fail(fmt::format("it has more than {} triangles", vm::kMaxMeshTriangles));
  }
  for (std::size_t i = 0; i < areas.size(); ++i) {
    triangles[(i + 1) * vm::kTriangleFloats - 1] = static_cast<float>(areas[i] / areas.back());
  }
  return triangles;
}

}  // namespace mote::compiler
