// The items that a view sees, and how each is to be ordered.
#pragma once

#include "runtime/src/frame/draw_stream.hpp"
#include "runtime/src/frame/view_volume.hpp"

namespace mote {

class FrameWriter;

// One drawing op of one segment. FrameSettings calls it a layer.
struct DrawItem {
  DrawPlan* plan = nullptr;
  Extent extent;
  RecordKind kind = RecordKind::Quad;
  bool mingles = false;     // its records are to be sorted among other items'
  bool held = false;        // or else they wait in scratch, in their own order
  bool written = false;     // or has nothing to write
  std::uint8_t group = 0;   // if it mingles
  std::uint32_t first = 0;  // its first record in its group; if it is held, the scratch's word
  std::uint32_t filled = 0;
  DrawnParticles particles;

  [[nodiscard]] std::uint64_t records() const {
    return std::uint64_t{particles.count} * plan->records_each;
  }
};

// Whether the two give the same picture whichever is drawn first.
inline bool swappable(const DrawPlan& a, const DrawPlan& b) {
  return a.commutes && b.commutes && (&a == &b || a.look->function == b.look->function);
}

struct ItemList {
  std::span<DrawItem> items;  // in order of play
  // For each, a key of at most `last_key`. In their order, the items of a drawing op come together
  // and follow their pages.
  std::span<const std::uint32_t> fill_keys;
  std::uint32_t last_key = 0;
};

// Lists the lights and materials in the frame too.
ItemList collect_items(WorldState& world, const ViewVolume& volume, const Outlook& outlook,
                       FrameWriter& writer, const BuildOptions& options);

}  // namespace mote
