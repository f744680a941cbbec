#include "tools/play/frame_capacity.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tools/common/failure.hpp"

namespace mote::tools {
namespace {

// Each of vertices, indices and room to sort in.
constexpr std::uint64_t most_bytes(Excess excess) {
  return excess == Excess::Refused ? 1024 << 20 : 256 << 20;
}

constexpr std::uint64_t kMostMaterials = 65536;

}  // namespace

bool FrameCapacity::grow_to_fit(const Frame& built) {
  const FrameReport& report = built.report();
  const std::uint64_t limit = most_bytes(excess);
  const std::uint64_t largest =
      std::max({report.vertex_bytes_needed, report.index_bytes_needed, report.sort_bytes_needed});
  if (excess == Excess::Refused && largest > limit) {
    throw BadInput(fmt::format(
        "there is too much to draw: one frame needs a buffer of {} MiB, and the limit is {} MiB",
        ((largest - 1) >> 20) + 1, limit >> 20));
  }

  bool grown = false;
  const auto fit = [&](std::size_t& have, std::uint64_t needed, std::uint64_t most = SIZE_MAX) {
    if (have >= std::min(needed, most)) return;
    have = static_cast<std::size_t>(std::min(needed + needed / 2, most));
    grown = true;
  };
  fit(vertex_bytes, report.vertex_bytes_needed, limit);
  fit(index_bytes, report.index_bytes_needed, limit);
  fit(lists.sort_bytes, report.sort_bytes_needed, limit);
  fit(lists.max_layers, report.layers_needed);
  if (report.skipped == 0) return grown;

  // The report does not say how long these lists would have been, so one that is half full grows.
  fit(lists.max_blocks, 2 * report.blocks);
  fit(lists.max_materials, 2 * built.materials().size(), kMostMaterials);
  if (excess == Excess::Refused && !grown) {
    throw BadInput(
        fmt::format("there is too much to draw: one frame can have {} materials", kMostMaterials));
  }
  return grown;
}

}  // namespace mote::tools
