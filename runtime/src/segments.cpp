#include "runtime/src/segments.hpp"
#include "runtime/src/scenery/border.hpp"

#include <bit>
#include <cstring>
#include <new>

namespace mote {

std::uint64_t live_particles(const WorldState& world, const EmitterState& emitter) {
  std::uint64_t live = 0;
  for (const Segment* segment = &emitter.segment; segment != nullptr;
       segment = world.next(*segment))
    live += segment->pages.live;
  return live;
}

std::uint64_t live_particles(const WorldState& world, Instance& instance) {
  std::uint64_t live = 0;
  for (const vm::Block block : instance.emitters())
    live += live_particles(world, world.emitter(block));
  return live;
}

Segment* segment_for(WorldState& world, EmitterState& emitter, Place place) {
  const Instance& instance = world.instance_of(emitter);
  Segment* unused = nullptr;
  Segment* last = nullptr;
  for (Segment* segment = &emitter.segment; segment != nullptr; segment = world.next(*segment)) {
    if (segment->place == place && segment->time == instance.stepped_to) return segment;
    if (unused == nullptr && segment->pages.first == vm::Block::None) unused = segment;
    last = segment;
  }
  if (unused == nullptr) {
    last->next = world.pools.allocate(vm::Grade::Tiny);
    if (last->next == vm::Block::None) return nullptr;
    unused = new (world.next(*last)) Segment;
  }
  *unused = {.time = instance.stepped_to,
             .place = place,
             .next = unused->next,
             .awake = instance.in_sight && world.rooms.sees(world.views.seen, place)};
  return unused;
}

void tidy_segments(WorldState& world, EmitterState& emitter) {
  for (Segment* kept = &emitter.segment; kept != nullptr; kept = world.next(*kept)) {
    for (Segment* before = kept; before->next != vm::Block::None;) {
      Segment& later = *world.next(*before);
      if (later.pages.live != 0 && (later.place != kept->place || later.time != kept->time)) {
        before = &later;
        continue;
      }
      if (later.pages.live == 0) {
        vm::release_pages(world.pools, later.pages);
      } else {
        vm::splice_pages(world.pools, kept->pages, later.pages);
        kept->bounds.add(later.bounds);
        kept->awake = kept->awake || later.awake;
      }
      world.pools.release(std::exchange(before->next, later.next));
    }
  }
}

void clear_segment(WorldState& world, EmitterState& emitter, Segment& segment) {
  const Tally tally(world, segment);
  vm::count_deaths(world.effect_of(world.instance_of(emitter)).counts[emitter.index],
                   segment.pages.live);
  vm::release_pages(world.pools, segment.pages);
  segment.bounds = {};
}

void clear_particles(WorldState& world, Instance& instance) {
  world.for_each_segment(instance, [&](EmitterState& emitter, Segment& segment) {
    clear_segment(world, emitter, segment);
  });
  for (const vm::Block block : instance.emitters()) tidy_segments(world, world.emitter(block));
}

void destroy_instance(WorldState& world, Instance& instance) {
  clear_particles(world, instance);
  world.instances.destroy(instance);
}

void settle_migrant(WorldState& world, EmitterState& emitter, vm::Batch& migrant) {
  const auto place = std::bit_cast<Place>(migrant.source);
  ParticleCounts& counts = world.effect_of(world.instance_of(emitter)).counts[emitter.index];
  if (world.rooms.room_left(place.room) == 0)
    return vm::count_evicted(counts, DropCause::RoomCap, 1);
  Segment* segment = segment_for(world, emitter, place);
  if (segment == nullptr) return vm::count_evicted(counts, DropCause::Memory, 1);
  const Tally tally(world, *segment);
  const std::span<const float> values(migrant.first_values(), migrant.inherited);
  if (!vm::append_particle(world.pools, segment->pages, values.subspan(kBoundsFloats)))
    vm::count_evicted(counts, DropCause::Memory, 1);
  vm::Bounds bounds;
  std::memcpy(static_cast<void*>(&bounds), values.data(), sizeof bounds);
  segment->bounds.add(bounds);
}

}  // namespace mote
