// Finding, merging and emptying an emitter's cohorts.
#pragma once

#include "runtime/src/storage/storage.hpp"
#include "vm/src/interpreter/parents.hpp"

namespace mote {

// Adds to the world's and the room's counts, from any thread. `change` wraps to subtract.
inline void count_live(Storage& storage, RoomId room, std::uint64_t change) {
  if (change == 0) return;
  if (storage.has_budget)
    std::atomic_ref(storage.live).fetch_add(change, std::memory_order_relaxed);
  if (room != kNoRoom)
    std::atomic_ref(storage.scenery.rooms.live(room)).fetch_add(change, std::memory_order_relaxed);
}

// Keeps those counts true across a change in a cohort's particles or place.
class Tally {
 public:
  Tally(Storage& storage, const Cohort& cohort)
      : storage_(storage), cohort_(cohort), room_(cohort.place.room), live_(cohort.pages.live) {}
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;
  ~Tally() {
    if (room_ != cohort_.place.room) count_live(storage_, room_, 0 - std::exchange(live_, 0));
    count_live(storage_, cohort_.place.room, cohort_.pages.live - live_);
  }

 private:
  Storage& storage_;
  const Cohort& cohort_;
  RoomId room_;
  std::uint64_t live_;
};

inline std::uint64_t live_particles(const Storage& storage, const EmitterState& emitter) {
  std::uint64_t live = 0;
  for (const Cohort* cohort = &emitter.cohort; cohort != nullptr; cohort = storage.next(*cohort))
    live += cohort->pages.live;
  return live;
}
std::uint64_t live_particles(const Storage& storage, Instance& instance);

inline bool is_spent(const Storage& storage, Instance& instance) {
  if (instance.births_to_come) return false;
  const Effect& effect = storage.effect_of(instance);
  for (std::size_t index = 0; index < instance.emitter_count; ++index) {
    if (!instance.is_quiet(index) &&
        live_particles(storage, storage.emitter_of(effect, instance, index)) != 0)
      return false;
  }
  return true;
}

// The one for particles that are in `place` at the end of the instance's step. Null if it would
// need memory that the pools do not have.
Cohort* cohort_for(Storage& storage, EmitterState& emitter, Place place);

// As vm::Outside has it.
vm::ParentPages find_parents(const void* pools, const vm::Member& member, std::size_t emitter);

// Gives the cohort room in a shared page for `more` particles, under 2^32. False if it would not
// belong there, or there is no memory.
bool share_page(Storage& storage, EmitterState& emitter, Cohort& cohort, std::uint64_t more);
// Moves it out of any shared page. False if there is no memory.
bool take_own_pages(Storage& storage, EmitterState& emitter, Cohort& cohort);

// Merges those of one place and time, and frees the empty.
void tidy_cohorts(Storage& storage, EmitterState& emitter);

// The particles count as having died.
void clear_cohort(Storage& storage, EmitterState& emitter, Cohort& cohort);
void clear_particles(Storage& storage, Instance& instance);
void destroy_instance(Storage& storage, Instance& instance);

// Puts a logged migrant in the cohort of its new place.
void settle_migrant(Storage& storage, EmitterState& emitter, vm::Batch& migrant);

}  // namespace mote
