// Everything that a World owns. Code that needs one part is given that part.
#pragma once

#include "mote/world.hpp"
#include "runtime/src/base/errors.hpp"
#include "runtime/src/base/workers.hpp"
#include "runtime/src/state/reports.hpp"
#include "runtime/src/state/step_scratch.hpp"

namespace mote {

struct WorldState {
  // `resolved` has its `isa` and `birth_log_bytes` chosen.
  explicit WorldState(const WorldSettings& resolved)
      : settings(resolved),
        scenery(settings),
        storage(settings, scenery),
        workers(settings),
        memory(settings.allocator),
        reports(settings, memory),
        scratch(memory, storage.instances.capacity()) {}

  // False if the allocator refused any part.
  [[nodiscard]] bool ready() const {
    return scenery.colliders.ready() && storage.pools.ready() && storage.instances.ready() &&
           workers.ready() && !memory.failed();
  }

  WorldSettings settings;
  Scenery scenery;
  Storage storage;
  Workers workers;
  vm::Region memory;  // of the two below
  Reports reports;
  StepScratch scratch;
  double pending = 0;  // seconds in hand towards the next fixed tick
};

// These give null for a stale handle, and in a world that failed to start.
inline Effect* find_effect(const WorldState* world, EffectId id) {
  return world != nullptr ? world->storage.effects.find(id) : nullptr;
}

inline Instance* find_instance(const WorldState* world, InstanceId id) {
  return world != nullptr ? world->storage.instances.find(id) : nullptr;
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
