#include "runtime/src/frame/blank.hpp"

namespace mote {
namespace {

// Zeros at the start of the vertices, for every mesh and strip to refer to.
constexpr std::size_t kBlankCorners = 3;
constexpr std::size_t kBlankCornerBytes = std::max(kBlankCorners * vm::mesh_vertex_bytes(true),
                                                   sizeof(StripVertex) + 4 * kMaxPixelValues);

// A record of zeros has no area.
void write_blank(FrameWriter& writer, DrawPlan& plan, RecordKind kind) {
  FrameReport& report = writer.report();
  const std::size_t room = kind == RecordKind::Strip
                               ? writer.memory().indices.size() - report.index_bytes
                               : writer.memory().vertices.size() - report.vertex_bytes;
  if (report.vertex_bytes < kBlankCornerBytes ||
      room < DrawItem{.plan = &plan, .kind = kind}.record_stride() ||
      !writer.list_materials(plan)) {
    ++report.skipped;
    return;
  }
  HeaderBlock block = block_for({.plan = &plan, .kind = kind});
  block.mesh_offset = 0;
  block.mesh_vertices = kind == RecordKind::Mesh ? kBlankCorners : 0;
  std::ranges::fill(writer.open(block, 1), std::byte{0});
  writer.commit(1, 0);
}

}  // namespace

void build_blank_frame(const Effect& effect, FrameWriter& writer, bool casters_only) {
  std::uint64_t drawings = 0;
  for (const EmitterPlan& emitter : effect.plans) drawings += emitter.drawings.size();
  writer.ask_for_memory(kBlankCornerBytes + drawings * (sizeof(MeshRecord) + 4 * kMaxPixelValues),
                        drawings * sizeof(StripRecord));
  if (writer.memory().vertices.size() >= kBlankCornerBytes)
    std::ranges::fill(writer.reserve_vertices(kBlankCornerBytes), std::byte{0});
  for (const EmitterPlan& emitter : effect.plans) {
    for (DrawPlan& plan : emitter.drawings) {
      if (casters_only && !plan.look->casts_shadow) continue;
      write_blank(writer, plan, plan.kind);
      // Among other looks it takes the larger record.
      if (plan.kind == RecordKind::Billboard) write_blank(writer, plan, RecordKind::Quad);
    }
  }
  writer.finish();
}

}  // namespace mote
