#include "importers/effekseer/appearance/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "importers/effekseer/file/byte_reader.hpp"

namespace mote::importer::effekseer {
namespace {

constexpr int kNewestModelVersion = 6;

std::size_t read_count(ByteReader& reader, std::string_view things, std::size_t most,
                       std::size_t bytes_each) {
  const auto count = reader.read<std::uint32_t>();
  if (count > most) throw DamagedFile(fmt::format("has more than {} {}", most, things));
  if (count > reader.left() / bytes_each) throw DamagedFile("is cut short");
  return count;
}

template <class Vector>
bool is_finite_vector(const Vector& vector) {
  return !glm::any(glm::isnan(vector)) && !glm::any(glm::isinf(vector));
}

Model::Vertex read_vertex(ByteReader& reader, int version) {
  Model::Vertex vertex = {reader.read<glm::vec3>(), reader.read<glm::vec3>()};
  vertex.binormal = reader.read<glm::vec3>();
  reader.take(sizeof(glm::vec3));  // the tangent
  vertex.uv = reader.read<glm::vec2>();
  if (version >= 6) reader.take(sizeof(glm::vec2));
  if (version >= 1) vertex.color = glm::vec4(reader.read<glm::u8vec4>()) / 255.0F;
  if (!is_finite_vector(vertex.position) || !is_finite_vector(vertex.uv))
    throw DamagedFile("has a vertex that is not finite");
  // Converters leave these where a triangle has no area.
  if (!is_finite_vector(vertex.normal)) vertex.normal = glm::vec3(0);
  if (!is_finite_vector(vertex.binormal)) vertex.binormal = glm::vec3(0);
  return vertex;
}

Model read_frame(ByteReader& reader, int version) {
  constexpr std::size_t kLeastVertexBytes = 56;
  Model frame;
  frame.vertices.resize(read_count(reader, "vertices", kMaxModelVertices, kLeastVertexBytes));
  for (Model::Vertex& vertex : frame.vertices) vertex = read_vertex(reader, version);
  frame.triangles.resize(
      read_count(reader, "triangles", kMaxModelTriangles, sizeof(Model::Triangle)));
  for (Model::Triangle& triangle : frame.triangles) {
    triangle = reader.read<Model::Triangle>();
    if (std::ranges::max(triangle) >= frame.vertices.size())
      throw DamagedFile("has a triangle whose vertex is missing");
    std::swap(triangle[1], triangle[2]);  // the file's are clockwise
  }
  return frame;
}

}  // namespace

std::vector<Model> read_model(std::string_view bytes) {
  ByteReader reader(bytes);
  const auto version = reader.read<std::int32_t>();
  if (version < 0 || version > kNewestModelVersion)
    throw DamagedFile(fmt::format("is no .efkmodel of version 0 to {}", kNewestModelVersion));
  if (version == 2 || version >= 5) reader.take(4);  // a scale that the vertices already have
  reader.take(4);
  std::vector<Model> frames(version >= 5 ? read_count(reader, "frames", kMaxModelFrames, 8) : 1);
  for (Model& frame : frames) frame = read_frame(reader, version);
  if (frames.empty() || frames[0].vertices.empty()) throw DamagedFile("is empty");
  return frames;
}

std::string obj_text(const Model& model, std::span<const Model::Triangle> triangles) {
  const bool has_colors = std::ranges::any_of(
      model.vertices, [](const Model::Vertex& vertex) { return vertex.color != glm::vec4(1); });
  std::string text;
  std::string faces;
  const auto out = std::back_inserter(text);
  std::vector<std::uint32_t> numbers(model.vertices.size());  // in the file, from 1
  std::uint32_t written = 0;
  for (const Model::Triangle& triangle : triangles) {
    const bool has_normals = std::ranges::all_of(triangle, [&](std::uint32_t index) {
      return model.vertices[index].normal != glm::vec3(0);
    });
    faces += 'f';
    for (const std::uint32_t index : triangle) {
      if (numbers[index] == 0) {
        numbers[index] = ++written;
        const auto& [at, normal, uv, color, binormal] = model.vertices[index];
        fmt::format_to(out, "v {} {} {}", at.x, at.y, at.z);
        if (has_colors)
          fmt::format_to(out, " {:.4g} {:.4g} {:.4g} {:.4g}", color.r, color.g, color.b, color.a);
        fmt::format_to(out, "\nvt {} {}\nvn {:.5g} {:.5g} {:.5g}\n", uv.x, 1 - uv.y, normal.x,
                       normal.y, normal.z);
      }
      faces += fmt::format(" {0}/{0}", numbers[index]);
      if (has_normals) faces += fmt::format("/{}", numbers[index]);
    }
    faces += '\n';
  }
  return text + faces;
}

}  // namespace mote::importer::effekseer
