#include "runtime/src/frame/grant.hpp"

#include <cstring>

#include "runtime/src/frame/quad_strips.hpp"
#include "runtime/src/frame/shortage.hpp"

namespace mote {
namespace {

// What one particle of an item takes.
struct Needs {
  explicit Needs(const DrawItem& item) {
    const std::uint64_t for_records = std::uint64_t{item.plan->records_each} * item.record_stride();
    index_bytes = item.kind == RecordKind::Strip ? for_records : 0;
    strip_bytes = item.plan->vertices_each * item.plan->strip_vertex_bytes();
    vertex_bytes = for_records - index_bytes + strip_bytes;
    const bool has_own_stride = item.kind == RecordKind::Strip && item.plan->values != 0;
    gap_bytes = has_own_stride ? item.plan->strip_vertex_bytes() + sizeof(StripVertex) : 0;
  }

  std::uint64_t vertex_bytes;  // with the strips'
  std::uint64_t strip_bytes;
  std::uint64_t index_bytes;
  // For the whole item, since a strip's vertices start at a multiple of their stride.
  std::uint64_t gap_bytes;
};

struct Totals {
  std::uint64_t strip_bytes = 0;
  ScratchNeed scratch;
};

// Returns what those that are left in take.
Totals leave_out_farthest(const Workers& workers, FrameWriter& writer, std::span<DrawItem> items,
                          std::uint64_t vertex_room) {
  std::uint64_t index_room = writer.memory().indices.size();
  Totals totals;
  for (const std::uint32_t index : nearest_first(workers, writer.arena().items, items)) {
    DrawItem& item = items[index];
    DrawPlan& plan = *item.plan;
    DrawPlan& holder = plan.mesh_holder != nullptr ? *plan.mesh_holder : plan;
    const Needs each(item);
    const std::uint64_t fixed = each.gap_bytes + (holder.mesh_granted ? 0 : plan.mesh.size());
    std::uint64_t fits = item.particles.count;
    if (fixed + fits * each.vertex_bytes > vertex_room) {
      fits = (vertex_room - std::min(fixed, vertex_room)) / each.vertex_bytes;
      writer.note(FrameLimit::Vertices);
    }
    if (fits * each.index_bytes > index_room) {
      fits = index_room / each.index_bytes;
      writer.note(FrameLimit::Indices);
    }
    writer.report().skipped += (item.particles.count - fits) * plan.records_each;
    item.particles.count = static_cast<std::uint32_t>(fits);
    item.written = fits == 0;
    if (fits == 0) {
      item.mingles = false;
      continue;
    }
    holder.mesh_granted = true;
    totals.scratch.add(item);
    vertex_room -= fixed + fits * each.vertex_bytes;
    index_room -= fits * each.index_bytes;
    totals.strip_bytes += fits * each.strip_bytes + each.gap_bytes;
  }
  return totals;
}

// Ops that have the same mesh share one copy of it, and so can share a draw call.
class Meshes {
 public:
  DrawPlan& holder_for(DrawPlan& plan) {
    for (DrawPlan* other : std::span(holders_).first(count_)) {
      if (other->mesh.size() == plan.mesh.size() && other->mesh_colored == plan.mesh_colored &&
          other->hides_itself == plan.hides_itself &&
          std::memcmp(other->mesh.data(), plan.mesh.data(), plan.mesh.size()) == 0)
        return *other;
    }
    if (count_ < holders_.size()) holders_[count_++] = &plan;
    return plan;
  }

 private:
  std::array<DrawPlan*, 64> holders_{};
  std::size_t count_ = 0;
};

void place_mesh(FrameWriter& writer, const DrawItem& item) {
  DrawPlan* const holder = item.plan->mesh_holder;
  if (item.written || holder == nullptr) return;
  if (!std::exchange(holder->mesh_placed, true)) {
    holder->mesh_offset = writer.report().vertex_bytes;
    std::memcpy(writer.reserve_vertices(holder->mesh.size()).data(), holder->mesh.data(),
                holder->mesh.size());
  }
  item.plan->mesh_offset = holder->mesh_offset;
}

}  // namespace

Grant grant_memory(const Workers& workers, FrameWriter& writer, std::span<DrawItem> items) {
  std::uint64_t vertex_bytes = 0;
  std::uint64_t index_bytes = 0;
  Totals totals;
  std::uint64_t mingled = 0;  // records, other than of strips
  bool strips_mingle = false;
  bool any_mesh = false;
  Meshes meshes;
  for (const DrawItem& item : items) {
    DrawPlan& plan = *item.plan;
    totals.scratch.add(item);
    if (item.kind == RecordKind::Strip) {
      const Needs each(item);
      vertex_bytes += item.particles.count * each.vertex_bytes + each.gap_bytes;
      index_bytes += item.particles.count * each.index_bytes;
      totals.strip_bytes += item.particles.count * each.strip_bytes + each.gap_bytes;
      strips_mingle = strips_mingle || item.mingles;
      continue;
    }
    if (item.mingles) mingled += item.records();
    vertex_bytes += item.records() * item.record_stride();
    if (plan.mesh.empty() || plan.mesh_holder != nullptr) continue;
    plan.mesh_holder = &meshes.holder_for(plan);
    if (plan.mesh_holder == &plan) vertex_bytes += plan.mesh.size();
    any_mesh = true;
  }
  FrameReport& report = writer.report();
  report.vertex_bytes_needed = vertex_bytes;
  report.index_bytes_needed = index_bytes;
  report.sort_bytes_needed = 4 * totals.scratch.words();

  const SpareMemory wanted = strips_mingle && mingled != 0
                                 ? memory_as_strips(std::min(mingled, kMostAsStrips))
                                 : SpareMemory();
  writer.ask_for_memory(vertex_bytes + wanted.vertices, index_bytes + wanted.indices);
  const std::uint64_t vertex_room =
      std::min<std::uint64_t>(writer.memory().vertices.size(), 0xFFFFFFFF * sizeof(StripVertex));
  const std::uint64_t index_room = writer.memory().indices.size();
  SpareMemory spare;
  if (vertex_bytes <= vertex_room && index_bytes <= index_room) {
    spare = {vertex_room - vertex_bytes, index_room - index_bytes};
  } else {
    totals = leave_out_farthest(workers, writer, items, vertex_room);
  }
  const Grant grant = {writer.reserve_vertices(static_cast<std::size_t>(totals.strip_bytes)),
                       totals.scratch, spare};
  for (const DrawItem& item : any_mesh ? items : items.first(0)) place_mesh(writer, item);
  return grant;
}

}  // namespace mote
