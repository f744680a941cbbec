#include "runtime/src/storage/cohorts.hpp"
#include "runtime/src/scenery/border.hpp"

#include <bit>
#include <cstring>
#include <new>

namespace mote {

std::uint64_t live_particles(const Storage& storage, Instance& instance) {
  std::uint64_t live = 0;
  for (const vm::Block block : instance.emitters())
    live += live_particles(storage, storage.emitter(block));
  return live;
}

Cohort* cohort_for(Storage& storage, EmitterState& emitter, Place place) {
  const Instance& instance = storage.instance_of(emitter);
  // Parents are searched in order of birth, so they stay in one cohort as the instance changes
  // rooms.
  const bool linked = storage.effect_of(instance).program.emitters[emitter.index].linked;
  Cohort* unused = nullptr;
  Cohort* last = nullptr;
  for (Cohort* cohort = &emitter.cohort; cohort != nullptr; cohort = storage.next(*cohort)) {
    if ((linked || cohort->place == place) && cohort->time == instance.stepped_to) return cohort;
    if (unused == nullptr && !cohort->has_memory()) unused = cohort;
    last = cohort;
  }
  if (unused == nullptr) {
    last->next = storage.pools.allocate(vm::Grade::Tiny);
    if (last->next == vm::Block::None) return nullptr;
    unused = new (storage.next(*last)) Cohort;
  }
  *unused = {.place = place,
             .time = instance.stepped_to,
             .next = unused->next,
             .awake = linked || (instance.in_sight &&
                                 storage.scenery.rooms.sees(storage.scenery.views.seen, place))};
  return unused;
}

vm::ParentPages find_parents(const void* pools, const vm::Member& member, std::size_t emitter) {
  const auto& memory = *static_cast<const vm::Pools*>(pools);
  const Cohort* cohort =
      memory.get<Cohort>(memory.get<Instance>(member.instance)->emitters()[emitter]);
  while (cohort->pages.live == 0 && cohort->next != vm::Block::None)
    cohort = memory.get<Cohort>(cohort->next);
  return {&memory, cohort->pages.first,
          cohort->shares() ? shared_rows(memory, *cohort) : vm::Rows(), cohort->pages.live};
}

bool share_page(Storage& storage, EmitterState& emitter, Cohort& cohort, std::uint64_t more) {
  Effect& effect = storage.effect_of(storage.instance_of(emitter));
  Crowd& crowd = effect.plans[emitter.index].crowd;
  const std::uint64_t lanes = cohort.pages.live + more;
  // One that moved in near the limit would move in and out by turns.
  const bool belongs = cohort.shares()
                           ? lanes <= crowd.most_lanes()
                           : effect.playing >= kSmallestCrowd && &cohort == &emitter.cohort &&
                                 cohort.pages.first == cohort.pages.last &&
                                 4 * lanes <= 3 * std::uint64_t{crowd.most_lanes()};
  return belongs && crowd.make_room(storage.pools, storage.block_of(emitter),
                                    static_cast<std::uint32_t>(lanes), storage.steps);
}

bool take_own_pages(Storage& storage, EmitterState& emitter, Cohort& cohort) {
  return !cohort.shares() ||
         storage.crowd_of(emitter).move_out(storage.pools, storage.block_of(emitter));
}

void tidy_cohorts(Storage& storage, EmitterState& emitter) {
  for (Cohort* kept = &emitter.cohort; kept != nullptr; kept = storage.next(*kept)) {
    for (Cohort* before = kept; before->next != vm::Block::None;) {
      Cohort& later = *storage.next(*before);
      if (later.pages.live != 0 && (later.place != kept->place || later.time != kept->time ||
                                    !take_own_pages(storage, emitter, *kept))) {
        before = &later;
        continue;
      }
      if (later.pages.live == 0) {
        vm::release_pages(storage.pools, later.pages);
      } else {
        vm::splice_pages(storage.pools, kept->pages, later.pages);
        kept->bounds.add(later.bounds);
        kept->awake = kept->awake || later.awake;
      }
      storage.pools.release(std::exchange(before->next, later.next));
    }
  }
}

void clear_cohort(Storage& storage, EmitterState& emitter, Cohort& cohort) {
  const Tally tally(storage, cohort);
  vm::count_deaths(storage.effect_of(storage.instance_of(emitter)).counts[emitter.index],
                   cohort.pages.live);
  if (cohort.shares())
    storage.crowd_of(emitter).remove_oldest(storage.pools, storage.block_of(emitter),
                                            cohort.pages.live);
  vm::release_pages(storage.pools, cohort.pages);
  cohort.bounds = {};
}

void clear_particles(Storage& storage, Instance& instance) {
  storage.for_each_cohort(instance, [&](EmitterState& emitter, Cohort& cohort) {
    clear_cohort(storage, emitter, cohort);
  });
  for (const vm::Block block : instance.emitters()) tidy_cohorts(storage, storage.emitter(block));
}

void destroy_instance(Storage& storage, Instance& instance) {
  clear_particles(storage, instance);
  storage.instances.destroy(storage.effect_of(instance), instance);
}

void settle_migrant(Storage& storage, EmitterState& emitter, vm::Batch& migrant) {
  const auto place = std::bit_cast<Place>(migrant.source);
  ParticleCounts& counts = storage.effect_of(storage.instance_of(emitter)).counts[emitter.index];
  if (storage.scenery.rooms.room_left(place.room) == 0)
    return vm::count_evicted(counts, DropCause::RoomCap, 1);
  Cohort* cohort = cohort_for(storage, emitter, place);
  if (cohort == nullptr) return vm::count_evicted(counts, DropCause::Memory, 1);
  const Tally tally(storage, *cohort);
  const std::span<const float> values(migrant.first_values(), migrant.inherited);
  const std::span<const float> channels = values.subspan(kBoundsFloats);
  if (share_page(storage, emitter, *cohort, 1)) {
    const vm::Rows rows = shared_rows(storage.pools, *cohort).from(cohort->pages.live++);
    for (std::size_t channel = 0; channel < channels.size(); ++channel)
      *rows.row(channel) = channels[channel];
  } else if (!take_own_pages(storage, emitter, *cohort) ||
             !vm::append_particle(storage.pools, cohort->pages, channels)) {
    vm::count_evicted(counts, DropCause::Memory, 1);
  }
  vm::Bounds bounds;
  std::memcpy(static_cast<void*>(&bounds), values.data(), sizeof bounds);
  cohort->bounds.add(bounds);
}

}  // namespace mote
