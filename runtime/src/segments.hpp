// Finding, merging and emptying an emitter's segments.
#pragma once

#include "runtime/src/world_state.hpp"

namespace mote {

// Keeps the world's and the room's counts true across a change in a segment's particles.
class Tally {
 public:
  Tally(WorldState& world, const Segment& segment) : world_(world), segment_(segment) {
    count(0 - segment.pages.live);
  }
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;
  ~Tally() { count(segment_.pages.live); }

 private:
  void count(std::uint64_t change) {
    world_.live += change;
    if (segment_.place.room != kNoRoom) world_.rooms.live(segment_.place.room) += change;
  }

  WorldState& world_;
  const Segment& segment_;
};

std::uint64_t live_particles(const WorldState& world, const EmitterState& emitter);
std::uint64_t live_particles(const WorldState& world, Instance& instance);

// The one for particles that are in `place` at the end of the instance's step. Null if it would
// need memory that the pools do not have.
Segment* segment_for(WorldState& world, EmitterState& emitter, Place place);

// Merges those of one place and time, and frees the empty.
void tidy_segments(WorldState& world, EmitterState& emitter);

// The particles count as having died.
void clear_segment(WorldState& world, EmitterState& emitter, Segment& segment);
void clear_particles(WorldState& world, Instance& instance);
void destroy_instance(WorldState& world, Instance& instance);

// Puts a logged migrant in the segment of its new place.
void settle_migrant(WorldState& world, EmitterState& emitter, vm::Batch& migrant);

}  // namespace mote
