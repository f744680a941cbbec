// A world's effects, instances and particles, and the ways from one to another.
#pragma once

#include <utility>

#include "runtime/src/scenery/scenery.hpp"
#include "runtime/src/storage/instances.hpp"
#include "vm/src/base/prefetch.hpp"

namespace mote {

struct Storage {
  Storage(const WorldSettings& settings, Scenery& its_scenery)
      : pools(settings.memory_limit, settings.grow_on_demand, settings.allocator),
        effects(settings.allocator),
        instances(pools, settings.allocator),
        scenery(its_scenery),
        has_budget(settings.max_particles != kNoLimit) {}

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
  [[nodiscard]] Cohort* next(const Cohort& cohort) const {
    return cohort.next == vm::Block::None ? nullptr : pools.get<Cohort>(cohort.next);
  }

  // Calls `visit(emitter, cohort)` for each of the instance's.
  template <class Visit>
  void for_each_cohort(Instance& instance, Visit visit) const {
    for (const vm::Block block : instance.emitters()) {
      EmitterState& state = emitter(block);
      for (Cohort* cohort = &state.cohort; cohort != nullptr; cohort = next(*cohort))
        visit(state, *cohort);
    }
  }

  // Calls `visit(instance)` for each, in order of play. It may destroy that one.
  template <class Visit>
  void for_each_instance(Visit visit) const {
    for (Instance* coming = instances.first(); coming != nullptr;)
      visit(*std::exchange(coming, instances.next(*coming)));
  }

  vm::Pools pools;
  Effects effects;
  Instances instances;
  Scenery& scenery;  // particles are kept by room, and rooms count them
  bool has_budget;
  std::uint64_t live = 0;  // kept only where there is a budget
  std::uint32_t quality = kBestQuality;
  std::uint64_t plays = 0;
  std::uint64_t steps = 0;  // replays included
  std::uint64_t builds = 0;
};

}  // namespace mote
