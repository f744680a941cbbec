// Everything that a World owns.
#pragma once

#include <array>
#include <cstddef>

#include "runtime/src/effects.hpp"
#include "runtime/src/instances.hpp"

namespace mote {

struct WorldState {
  explicit WorldState(const WorldSettings& wanted);

  [[nodiscard]] EmitterState& emitter(vm::Block block) const {
    return *pools.get<EmitterState>(block);
  }

  // Runs the emitter's draw stream on its oldest `most` particles, with positions from `origin`.
  void draw(EmitterState& emitter, std::uint64_t most, const glm::dvec3& origin,
            vm::DrawTarget& target) {
    Instance& instance = *pools.get<Instance>(emitter.instance);
    const glm::dvec3 offset = emitter.segment.anchor - origin;
    target.offset = {offset.x, offset.y, offset.z};
    interpreter.bind(binding(effects.at(instance.effect), instance, emitter));
    interpreter.draw(pools, emitter.segment.pages, most, target);
  }

  // Calls `visit(effect, instance, emitter)` for each emitter that has live particles, in order of
  // play.
  template <class Visit>
  void for_each_live_emitter(Visit visit) {
    for (Instance* instance = instances.first(); instance != nullptr;
         instance = instances.next(*instance)) {
      Effect& effect = effects.at(instance->effect);
      for (const vm::Block block : instance->emitters()) {
        EmitterState& state = emitter(block);
        if (state.segment.pages.live != 0) visit(effect, *instance, state);
      }
    }
  }

  WorldSettings settings;  // with `isa` and `birth_log_bytes` resolved
  vm::Pools pools;
  vm::Region log_storage;
  vm::BirthLog log;
  vm::Interpreter interpreter;
  Effects effects;
  Instances instances;

  std::array<Camera, World::kMaxViews> views;
  std::size_t view_count = 0;
  std::uint64_t plays = 0;
  std::uint64_t builds = 0;
  std::uint64_t plays_refused = 0;
  Error last_play_error;
};

}  // namespace mote
