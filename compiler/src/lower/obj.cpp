#include "compiler/src/lower/obj.hpp"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <span>

#include "compiler/src/syntax/diagnostics.hpp"
#include "compiler/src/syntax/names.hpp"

namespace mote::compiler {

glm::dvec3 area_vector(const ObjTriangle& triangle) {
  const glm::dvec3 first = triangle[0].position;
  return glm::cross(glm::dvec3(triangle[1].position) - first,
                    glm::dvec3(triangle[2].position) - first);
}

std::vector<ObjTriangle> read_obj(const std::filesystem::path& path, Location named_at,
                                  std::size_t most) {
  const auto fail = [&](std::string_view cause) {
    throw SourceError(named_at, fmt::format("cannot use '{}': {}", path.string(), trim(cause)));
  };
  const FileContents contents = read_file(path);
  if (!contents.bytes) fail(contents.failure);
  tinyobj::ObjReader reader;
  if (!reader.ParseFromString(contents.bytes.value_or(""), "")) fail(reader.Error());

  const auto entry = [&](const std::vector<float>& list, int index, std::size_t width) {
    if (static_cast<std::size_t>(index) >= list.size() / width)
      fail("a face names a vertex that the file does not have");
    const std::span<const float> floats(&list[width * index], width);
    if (!std::ranges::all_of(floats, [](float number) { return std::isfinite(number); }))
      fail("a vertex is not finite");
    return floats.data();
  };
  const tinyobj::attrib_t& lists = reader.GetAttrib();
  std::vector<ObjTriangle> triangles;
  for (const tinyobj::shape_t& shape : reader.GetShapes()) {
    for (std::size_t i = 0; i < shape.mesh.indices.size() / 3 * 3; ++i) {
      const tinyobj::index_t& index = shape.mesh.indices[i];
      ObjCorner& corner = (i % 3 == 0 ? triangles.emplace_back() : triangles.back())[i % 3];
      corner.position = glm::make_vec3(entry(lists.vertices, index.vertex_index, 3));
      if (index.normal_index >= 0)
        corner.normal = glm::make_vec3(entry(lists.normals, index.normal_index, 3));
      if (index.texcoord_index < 0) continue;
      const float* uv = entry(lists.texcoords, index.texcoord_index, 2);
      corner.uv = {uv[0], 1 - uv[1]};
    }
  }
  if (std::ranges::all_of(
          triangles, [](const ObjTriangle& each) { return glm::length(area_vector(each)) == 0; })) {
    fail("it has no faces with any area; is it an OBJ file?");
  }
  if (triangles.size() > most) fail(fmt::format("it has more than {} triangles", most));
  return triangles;
}

}  // namespace mote::compiler
