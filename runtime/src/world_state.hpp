// Everything that a World owns.
#pragma once

#include <utility>
#include "mote/world.hpp"
#include "runtime/src/errors.hpp"
#include "runtime/src/instances.hpp"
#include "runtime/src/scenery/colliders.hpp"
#include "runtime/src/scenery/views.hpp"
#include "runtime/src/step/jobs.hpp"
#include "runtime/src/workers.hpp"

namespace mote {

// A list of one update's events.
template <class Event>
struct EventList {
  std::span<Event> room;
  std::size_t count = 0;

  // False if it is full.
  bool add(const Event& event) {
    if (count == room.size()) return false;
    room[count++] = event;
    return true;
  }
  [[nodiscard]] std::span<Event> all() const { return room.first(count); }
};

struct WorldState {
  explicit WorldState(const WorldSettings& wanted);

  [[nodiscard]] EmitterState& emitter(vm::Block block) const {
    return *pools.get<EmitterState>(block);
  }
  [[nodiscard]] Instance& instance_of(const EmitterState& emitter) const {
    return *pools.get<Instance>(emitter.instance);
  }
  [[nodiscard]] Effect& effect_of(const Instance& instance) const {
    return effects.at(instance.effect);
  }
  // In a packed instance it is found with no look at the instance's list.
  [[nodiscard]] EmitterState& emitter_of(const Effect& effect, Instance& instance,
                                         std::size_t index) const {
    if (!instance.packed) return emitter(instance.emitters()[index]);
    return *reinterpret_cast<EmitterState*>(reinterpret_cast<std::byte*>(&instance) +
                                            effect.plans[index].packed_offset);
  }
  // Fetches the first bytes of each emitter that is not quiet.
  void prefetch_emitters(Instance& instance, std::size_t bytes) const {
    const Effect& effect = effect_of(instance);
    for (std::size_t index = 0; index < instance.emitter_count; ++index) {
      if (!instance.is_quiet(index)) vm::prefetch_far(&emitter_of(effect, instance, index), bytes);
    }
  }
  // Its emitters tick again, and find out afresh whether they are over.
  void revive(Instance& instance) const {
    instance.quiet = 0;
    for (const vm::Block block : instance.emitters()) emitter(block).over = false;
  }
  [[nodiscard]] vm::Block block_of(const EmitterState& emitter) const {
    return instance_of(emitter).emitters()[emitter.index];
  }
  [[nodiscard]] Crowd& crowd_of(const EmitterState& emitter) const {
    return effect_of(instance_of(emitter)).plans[emitter.index].crowd;
  }
  [[nodiscard]] Segment* next(const Segment& segment) const {
    return segment.next == vm::Block::None ? nullptr : pools.get<Segment>(segment.next);
  }

  // Calls `visit(emitter, segment)` for each of the instance's.
  template <class Visit>
  void for_each_segment(Instance& instance, Visit visit) const {
    for (const vm::Block block : instance.emitters()) {
      EmitterState& state = emitter(block);
      for (Segment* segment = &state.segment; segment != nullptr; segment = next(*segment))
        visit(state, *segment);
    }
  }

  // Calls `visit(instance)` for each, in order of play. It may destroy that one.
  template <class Visit>
  void for_each_instance(Visit visit) const {
    for (Instance* coming = instances.first(); coming != nullptr;)
      visit(*std::exchange(coming, instances.next(*coming)));
  }

  // For the `turn`th instance of a walk through them all: fetches some bytes of one that will come.
  void prefetch_instance(std::size_t turn, std::size_t bytes) const {
    constexpr std::size_t kAhead = 12;
    if (turn + kAhead < awake_count)
      vm::prefetch_far(pools.get<Instance>(awake[turn + kAhead]), bytes);
  }

  WorldSettings settings;  // with `isa` and `birth_log_bytes` resolved
  Coordinates coordinates;
  vm::Pools pools;
  vm::Region scratch;
  Workers workers;
  Effects effects;
  Instances instances;
  Colliders colliders;
  Rooms rooms;
  Views views;

  EventList<InstanceId> finished;
  EventList<Hit> hits;
  StepJobs* step_jobs = nullptr;
  // The instances that take the current step. Between steps, those that took the last: some may
  // have gone, but the rest tell a walk through the list what to prefetch.
  std::span<vm::Block> awake;
  std::size_t awake_count = 0;
  // A heap with the instance that matters least on top, made when it is first needed in a step.
  // Before that, the step lines up its instances here.
  std::span<vm::Block> ranking;
  std::optional<std::size_t> ranked;

  double pending = 0;      // seconds in hand towards the next fixed tick
  std::uint64_t live = 0;  // kept only where there is a budget
  std::uint64_t plays = 0;
  std::uint64_t steps = 0;  // replays included
  std::uint64_t builds = 0;
  WorldStats stats;  // but for the parts that are worked out when they are asked for
  Error last_play_error;
  Warned warned;
};

// These give null for a stale handle, and in a world that failed to start.
inline Effect* find_effect(const WorldState* world, EffectId id) {
  return world != nullptr ? world->effects.find(id) : nullptr;
}

inline Instance* find_instance(const WorldState* world, InstanceId id) {
  return world != nullptr ? world->instances.find(id) : nullptr;
}

// Calls `change(instance)`, which returns a Status, if the handle is good.
template <class Change>
Status with_instance(WorldState* world, InstanceId id, Change change) {
  Instance* instance = find_instance(world, id);
  if (instance == nullptr) return kStaleInstance;
  const vm::IeeeMode mode;
  return change(*instance);
}

}  // namespace mote
