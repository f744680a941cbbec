// The layers that a view sees, and how each is to be ordered.
#pragma once

#include "runtime/src/frame/draw_stream.hpp"
#include "runtime/src/frame/view_volume.hpp"
#include "runtime/src/instances.hpp"

namespace mote {

class FrameWriter;

// One drawing op of one segment.
struct Layer {
  DrawnParticles particles;
  DrawPlan* plan = nullptr;
  Extent extent;

  RecordKind kind = RecordKind::Quad;
  bool mingles = false;    // its records are to be sorted among other layers'
  std::uint8_t group = 0;  // if it mingles
  bool written = false;
  std::size_t first = 0;  // its records' place in the group
  std::size_t filled = 0;

  [[nodiscard]] std::uint64_t records() const { return particles.count * plan->records_each; }
};

// Whether the two give the same picture whichever is drawn first.
inline bool swappable(const DrawPlan& a, const DrawPlan& b) {
  return a.commutes && b.commutes && a.look->function == b.look->function;
}

// Lists the lights and materials in the frame, and returns the layers in order of play.
std::span<Layer> collect_layers(WorldState& world, const ViewVolume& volume, const Outlook& outlook,
                                FrameWriter& writer, const BuildOptions& options);

}  // namespace mote
