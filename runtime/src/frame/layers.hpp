// The layers that a view sees, and how each is to be ordered.
#pragma once

#include "runtime/src/frame/view_volume.hpp"
#include "runtime/src/instances.hpp"

namespace mote {

struct Outlook;
struct WorldState;
class FrameWriter;

// One drawing op of one segment.
struct Layer {
  EmitterState* emitter = nullptr;
  const Segment* segment = nullptr;
  DrawPlan* plan = nullptr;
  Extent extent;
  std::uint64_t particles = 0;  // those to draw
  RecordKind kind = RecordKind::Quad;
  bool mingles = false;    // its records are to be sorted among other layers'
  std::uint8_t group = 0;  // if it mingles
  bool written = false;
  std::size_t first = 0;  // its records' place in the group
  std::size_t filled = 0;

  [[nodiscard]] std::uint64_t records() const { return particles * plan->records_each; }
};

// Whether the two give the same picture whichever is drawn first.
inline bool swappable(const DrawPlan& a, const DrawPlan& b) {
  return a.commutes && b.commutes && a.look->function == b.look->function;
}

// Lists the lights and materials in the frame, and returns the layers in order of play.
std::span<Layer> collect_layers(WorldState& world, const ViewVolume& volume, const Outlook& outlook,
                                FrameWriter& writer, const BuildOptions& options);

}  // namespace mote
