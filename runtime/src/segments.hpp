// Finding, merging and emptying an emitter's segments.
#pragma once

#include "runtime/src/world_state.hpp"

namespace mote {

// Adds to the world's and the room's counts, from any thread. `change` wraps to subtract.
inline void count_live(WorldState& world, RoomId room, std::uint64_t change) {
  if (change == 0) return;
  if (world.settings.max_particles != kNoLimit)
    std::atomic_ref(world.live).fetch_add(change, std::memory_order_relaxed);
  if (room != kNoRoom)
    std::atomic_ref(world.rooms.live(room)).fetch_add(change, std::memory_order_relaxed);
}

// Keeps those counts true across a change in a segment's particles or place.
class Tally {
 public:
  Tally(WorldState& world, const Segment& segment)
      : world_(world), segment_(segment), room_(segment.place.room), live_(segment.pages.live) {}
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;
  ~Tally() {
    if (room_ != segment_.place.room) count_live(world_, room_, 0 - std::exchange(live_, 0));
    count_live(world_, segment_.place.room, segment_.pages.live - live_);
  }

 private:
  WorldState& world_;
  const Segment& segment_;
  RoomId room_;
  std::uint64_t live_;
};

inline std::uint64_t live_particles(const WorldState& world, const EmitterState& emitter) {
  std::uint64_t live = 0;
  for (const Segment* segment = &emitter.segment; segment != nullptr;
       segment = world.next(*segment))
    live += segment->pages.live;
  return live;
}
std::uint64_t live_particles(const WorldState& world, Instance& instance);

inline bool is_spent(const WorldState& world, Instance& instance) {
  if (instance.births_to_come) return false;
  const Effect& effect = world.effect_of(instance);
  for (std::size_t index = 0; index < instance.emitter_count; ++index) {
    if (!instance.is_quiet(index) &&
        live_particles(world, world.emitter_of(effect, instance, index)) != 0)
      return false;
  }
  return true;
}

// The one for particles that are in `place` at the end of the instance's step. Null if it would
// need memory that the pools do not have.
Segment* segment_for(WorldState& world, EmitterState& emitter, Place place);

// Gives the segment room in a shared page for `more` particles, under 2^32. False if it would not
// belong there, or there is no memory.
bool share_page(WorldState& world, EmitterState& emitter, Segment& segment, std::uint64_t more);
// Moves it out of any shared page. False if there is no memory.
bool take_own_pages(WorldState& world, EmitterState& emitter, Segment& segment);

// Merges those of one place and time, and frees the empty.
void tidy_segments(WorldState& world, EmitterState& emitter);

// The particles count as having died.
void clear_segment(WorldState& world, EmitterState& emitter, Segment& segment);
void clear_particles(WorldState& world, Instance& instance);
void destroy_instance(WorldState& world, Instance& instance);

// Puts a logged migrant in the segment of its new place.
void settle_migrant(WorldState& world, EmitterState& emitter, vm::Batch& migrant);

}  // namespace mote
