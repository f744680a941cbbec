#include "compiler/src/lower/obj.hpp"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <span>

#include "compiler/src/limits.hpp"
#include "compiler/src/syntax/diagnostics.hpp"
#include "compiler/src/syntax/names.hpp"

namespace mote::compiler {
namespace {

std::size_t count_words(std::string_view text) {
  std::size_t words = 0;
  for (std::size_t at = 0; at < text.size(); ++at)
    words += !is_space(text[at]) && (at == 0 || is_space(text[at - 1])) ? 1 : 0;
  return words;
}

// The lines that give vertices and faces. They are counted here because the parser would first
// take memory for them all, and it reads 0,5 as 0.
template <class Fail>
std::string geometry_lines(std::string_view text, std::size_t most, Fail fail) {
  std::string kept;
  std::size_t triangles = 0;
  std::array<std::size_t, 3> listed{};
  constexpr std::array<std::string_view, 3> kLists = {"v", "vn", "vt"};
  while (!text.empty()) {
    const auto length = static_cast<std::size_t>(
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
    const std::string_view whole = text.substr(0, length);
    const std::string_view line = trim(whole.substr(0, whole.find('#')));
    text.remove_prefix(std::min(length + 1, text.size()));
    const std::string_view keyword(line.begin(), std::ranges::find_if(line, is_space));
    if (keyword == "f") {
      const std::size_t corners = count_words(line) - 1;
      if (corners > kMaxFaceCorners)
        fail(fmt::format("a face has more than {} corners", kMaxFaceCorners));
      if (corners < 3) continue;
      if (triangles += corners - 2; triangles > most)
        fail(fmt::format("it has more than {} triangles", most));
    } else if (const auto* list = std::ranges::find(kLists, keyword); list != kLists.end()) {
      if (++listed[list - kLists.begin()] > 3 * most)
        fail(fmt::format("it has more than {} vertices", 3 * most));
      if (line.find(',') != std::string_view::npos)
        fail(fmt::format("in '{}', {}", line.substr(0, 80), kDecimalPointHint));
    } else {
      continue;
    }
    kept.append(line).push_back('\n');
  }
  return kept;
}

}  // namespace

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
  if (!reader.ParseFromString(geometry_lines(decode_text(contents.bytes.value_or("")), most, fail),
                              ""))
    fail(reader.Error());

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
    triangles.reserve(triangles.size() + shape.mesh.indices.size() / 3);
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
  return triangles;
}

}  // namespace mote::compiler
