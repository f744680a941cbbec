// Runs a segment's draw stream, at the end of the latest step or part of the way through it.
#pragma once

#include "runtime/src/world_state.hpp"

namespace mote {

// Where and when a view looks from.
struct Outlook {
  glm::dvec3 origin{0};  // what is drawn is relative to this
  double units = 1;      // in a metre
  float lateness = 0;    // the share of the latest step that has yet to be shown
};

// In the instance's seconds.
float lag_of(Instance& instance, const Outlook& outlook);

// The segment's particles that had been born `lag` seconds before the end of its step.
std::uint64_t born_by(const vm::Pools& pools, const vm::Emitter& code, const Segment& segment,
                      float lag);

// Consecutive particles of one segment, from the start of a page on.
struct DrawnParticles {
  Instance* instance = nullptr;
  EmitterState* emitter = nullptr;
  vm::Block page = vm::Block::None;
  std::uint64_t count = 0;
};

void run_draw_stream(const WorldState& world, Worker& worker, const DrawnParticles& particles,
                     const Outlook& outlook, vm::DrawTarget& target);

}  // namespace mote
