#include "runtime/src/segments.hpp"
#include "runtime/src/scenery/border.hpp"

#include <bit>
#include <cstring>
#include <new>

namespace mote {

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
    if (unused == nullptr && !segment->has_memory()) unused = segment;
    last = segment;
  }
  if (unused == nullptr) {
    last->next = world.pools.allocate(vm::Grade::Tiny);
    if (last->next == vm::Block::None) return nullptr;
    unused = new (world.next(*last)) Segment;
  }
  *unused = {.place = place,
             .time = instance.stepped_to,
             .next = unused->next,
             .awake = instance.in_sight && world.rooms.sees(world.views.seen, place)};
  return unused;
}

bool share_page(WorldState& world, EmitterState& emitter, Segment& segment, std::uint64_t more) {
  Effect& effect = world.effect_of(world.instance_of(emitter));
  Crowd& crowd = effect.plans[emitter.index].crowd;
  const std::uint64_t lanes = segment.pages.live + more;
  // One that moved in near the limit would move in and out by turns.
  const bool belongs = segment.shares()
                           ? lanes <= crowd.most_lanes()
                           : effect.playing >= kSmallestCrowd && &segment == &emitter.segment &&
                                 segment.pages.first == segment.pages.last &&
                                 4 * lanes <= 3 * std::uint64_t{crowd.most_lanes()};
  return belongs && crowd.make_room(world.pools, world.block_of(emitter),
                                    static_cast<std::uint32_t>(lanes), world.steps);
}

bool take_own_pages(WorldState& world, EmitterState& emitter, Segment& segment) {
  return !segment.shares() ||
         world.crowd_of(emitter).move_out(world.pools, world.block_of(emitter));
}

void tidy_segments(WorldState& world, EmitterState& emitter) {
  for (Segment* kept = &emitter.segment; kept != nullptr; kept = world.next(*kept)) {
    for (Segment* before = kept; before->next != vm::Block::None;) {
      Segment& later = *world.next(*before);
      if (later.pages.live != 0 && (later.place != kept->place || later.time != kept->time ||
                                    !take_own_pages(world, emitter, *kept))) {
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
  if (segment.shares())
    world.crowd_of(emitter).remove_oldest(world.pools, world.block_of(emitter), segment.pages.live);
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
  world.instances.destroy(world.effect_of(instance), instance);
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
  const std::span<const float> channels = values.subspan(kBoundsFloats);
  if (share_page(world, emitter, *segment, 1)) {
    const vm::Rows rows = shared_rows(world.pools, *segment).from(segment->pages.live++);
    for (std::size_t channel = 0; channel < channels.size(); ++channel)
      *rows.row(channel) = channels[channel];
  } else if (!take_own_pages(world, emitter, *segment) ||
             !vm::append_particle(world.pools, segment->pages, channels)) {
    vm::count_evicted(counts, DropCause::Memory, 1);
  }
  vm::Bounds bounds;
  std::memcpy(static_cast<void*>(&bounds), values.data(), sizeof bounds);
  segment->bounds.add(bounds);
}

}  // namespace mote
