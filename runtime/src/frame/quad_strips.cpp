#include "runtime/src/frame/quad_strips.hpp"

#include <cstring>
#include <glm/gtc/packing.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "runtime/src/frame/writer.hpp"

namespace mote {
namespace {

template <class Record>
Record record_of(const Group& group, std::size_t index) {
  Record record;
  std::memcpy(&record, group.records() + index * sizeof record, sizeof record);
  return record;
}

std::array<float, 3> parts_of(const glm::vec3& vector) { return {vector.x, vector.y, vector.z}; }

QuadRecord quad_of(const Group& group, std::size_t index, const vm::View& view) {
  if (group.stride == sizeof(QuadRecord)) return record_of<QuadRecord>(group, index);
  const auto small = record_of<BillboardRecord>(group, index);
  QuadRecord quad = {small.position,
                     parts_of(view.right * (small.size / 2)),
                     parts_of(view.up * (small.size / 2)),
                     {.material = group.block.material}};
  std::ranges::transform(small.color, quad.paint.color.begin(), [](std::uint8_t byte) {
    return glm::packHalf1x16(static_cast<float>(byte) / 255);
  });
  return quad;
}

// The top and bottom of its left side, and then of its right.
std::array<StripVertex, 4> corners_of(const QuadRecord& quad) {
  constexpr std::uint16_t kOne = 0x3C00;  // as a half float
  const auto corner = [&](float u, float v) {
    return StripVertex{.position = parts_of(glm::make_vec3(quad.center.data()) +
                                            glm::make_vec3(quad.right.data()) * (2 * u - 1) +
                                            glm::make_vec3(quad.up.data()) * (1 - 2 * v)),
                       .uv = {u, v},
                       .weight = 1,
                       .paint = quad.paint,
                       .stretch = {kOne, kOne}};
  };
  return {corner(0, 0), corner(0, 1), corner(1, 0), corner(1, 1)};
}

}  // namespace

std::optional<HeaderBlock> block_as_strips(const Build& build, const Group& quads,
                                           const Group& strips) {
  const bool small = quads.block.kind == RecordKind::Billboard;
  const SpareMemory needed = memory_as_strips(quads.count);
  if ((!small && quads.block.kind != RecordKind::Quad) || quads.block.program != kNoProgram ||
      quads.count > kMostAsStrips || needed.vertices > build.spare.vertices ||
      needed.indices > build.spare.indices)
    return std::nullopt;
  HeaderBlock own = quads.block;
  own.kind = RecordKind::Strip;
  own.material = 0;
  HeaderBlock both = strips.block;
  if (!join_block(both, own)) return std::nullopt;
  // Light shades a quad as a ball, from its corners.
  for (std::size_t index = 0; !small && index < quads.count; ++index) {
    if (record_of<QuadRecord>(quads, index).paint.lit != 0) return std::nullopt;
  }
  return both;
}

void turn_into_strips(const Build& build, Group& quads, const HeaderBlock& block) {
  const SpareMemory taken = memory_as_strips(quads.count);
  FrameReport& report = build.writer.report();
  build.spare = {build.spare.vertices - taken.vertices, build.spare.indices - taken.indices};
  report.vertex_bytes_needed += taken.vertices;
  report.index_bytes_needed += taken.indices;

  build.writer.close_block();
  const std::size_t first = (report.vertex_bytes + sizeof(StripVertex) - 1) / sizeof(StripVertex);
  build.writer.reserve_vertices(first * sizeof(StripVertex) - report.vertex_bytes);
  for (std::size_t index = 0; index < quads.count; ++index) {
    const auto corners = corners_of(quad_of(quads, index, build.volume.view()));
    std::memcpy(build.writer.reserve_vertices(sizeof corners).data(), &corners, sizeof corners);
  }
  quads.as_strips = static_cast<std::uint32_t>(first);
  quads.block = block;
}

}  // namespace mote
