#include "tests/support/drawn.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/gtc/packing.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace mote::test {
namespace {

QuadRecord widened(const BillboardRecord& small, const HeaderBlock& block, const Camera& camera) {
  const glm::vec3 right = camera.orientation[0] * (small.size / 2);
  const glm::vec3 up = camera.orientation[1] * (small.size / 2);
  QuadRecord quad = {small.position,
                     {right.x, right.y, right.z},
                     {up.x, up.y, up.z},
                     {.material = block.material}};
  std::ranges::transform(small.color, quad.paint.color.begin(), [](std::uint8_t byte) {
    return glm::packHalf1x16(static_cast<float>(byte) / 255);
  });
  return quad;
}

}  // namespace

Camera flat_view() {
  return {.projection = glm::ortho(-32.0F, 32.0F, -32.0F, 32.0F, -50.0F, 50.0F)};
}

std::string burst(int count, const std::string& ops, const std::string& declarations) {
  return emitter(fmt::format("<Burst count='{}'/><KillAge age='100'/>{}", count, ops),
                 declarations);
}

glm::dvec4 color_of(const Paint& paint) {
  glm::dvec4 color;
  for (glm::length_t i = 0; i < 4; ++i) color[i] = glm::unpackHalf1x16(paint.color[i]);
  return color;
}

Drawn::Drawn(World& world, const Camera& camera, const BuildOptions& options) {
  memory.build(world, camera, options);
  for (const HeaderBlock* block = frame().first(); block != nullptr; block = block->next) {
    switch (block->kind) {
      case RecordKind::Billboard:
        for (const auto& small : memory.records<BillboardRecord>(*block))
          quads.push_back(widened(small, *block, camera));
        break;
      case RecordKind::Quad:
        std::ranges::copy(memory.records<QuadRecord>(*block), std::back_inserter(quads));
        break;
      case RecordKind::Strip:
        strip_block = *block;
        for (const auto& segment : memory.records<StripRecord>(*block)) {
          segments.push_back(segment);
          segment_paints.push_back(strip_vertex(segment.indices[5]).paint);
          for (const std::uint32_t index : segment.indices)
            corners.push_back(point(strip_vertex(index).position));
        }
        break;
      case RecordKind::Decal:
        std::ranges::copy(memory.records<DecalRecord>(*block), std::back_inserter(decals));
        break;
      case RecordKind::Mesh:
        for (const auto& mesh : memory.records<MeshRecord>(*block)) {
          meshes.push_back(mesh);
          const glm::dmat3 axes = glm::make_mat3(mesh.axes.data());
          for (const MeshVertex& vertex : memory.mesh(*block))
            corners.push_back(point(mesh.position) + axes * point(vertex.position));
        }
    }
  }
  for (const QuadRecord& quad : quads) {
    for (const glm::dvec2 side : {glm::dvec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
      corners.push_back(point(quad.center) + point(quad.right) * side.x + point(quad.up) * side.y);
    }
  }
}

std::vector<Strip> Drawn::strips() const {
  std::vector<std::vector<std::uint32_t>> quadruples;
  for (const StripRecord& segment : segments) {
    std::vector<std::uint32_t>& four =
        quadruples.emplace_back(segment.indices.begin(), segment.indices.end());
    std::ranges::sort(four);
    four.erase(std::unique(four.begin(), four.end()), four.end());
  }
  std::ranges::sort(quadruples);

  const auto joint = [&](std::uint32_t top, std::uint32_t bottom) {
    const glm::dvec3 a = point(strip_vertex(top).position);
    const glm::dvec3 b = point(strip_vertex(bottom).position);
    return Joint{(a + b) / 2.0, a - b, strip_vertex(top), strip_vertex(bottom), top};
  };
  std::vector<Strip> found;
  for (std::size_t i = 0; i < quadruples.size(); ++i) {
    const std::vector<std::uint32_t>& four = quadruples[i];
    if (i == 0 || quadruples[i - 1].at(2) != four.at(0) || quadruples[i - 1].at(3) != four.at(1)) {
      found.push_back({joint(four.at(0), four.at(1))});
    }
    found.back().push_back(joint(four.at(2), four.at(3)));
  }
  return found;
}

}  // namespace mote::test
