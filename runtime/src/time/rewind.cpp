#include "runtime/src/time/rewind.hpp"

#include <algorithm>

#include "runtime/src/step/step.hpp"
#include "runtime/src/storage/cohorts.hpp"
#include "runtime/src/storage/firings.hpp"
#include "runtime/src/storage/poses.hpp"
#include "runtime/src/time/catch_up.hpp"

namespace mote {
namespace {

void fall_behind(Instance& instance, double seconds) {
  instance.now = seconds;
  instance.behind = Behind::Rewound;
  instance.asleep = true;
}

}  // namespace

void start_instance(WorldState& world, Instance& instance) {
  instance.started = true;
  instance.view_distance =
      static_cast<float>(world.scenery.views.distance(instance.poses()[0].at.position));
  instance.stop_time += instance.prewarm;
  if (instance.prewarm > 0) fall_behind(instance, instance.prewarm);
}

void rewind(WorldState& world, Instance& instance, double seconds) {
  if (!instance.started) start_instance(world, instance);
  const vm::Program& program = world.storage.effect_of(instance).program;
  clear_particles(world.storage, instance);
  world.afterimages.forget(instance.id);
  world.storage.revive(instance);
  const vm::Firing* const restarted =
      latest_firing(firings_of(world.storage.pools, instance), vm::Firing::kStart);
  const vm::Firing start = restarted != nullptr ? *restarted : vm::Firing();
  for (const vm::Block block : instance.emitters()) {
    EmitterState& emitter = world.storage.emitter(block);
    emitter.cohort.time = start.time;
    emitter.cohort.awake = true;
    emitter.births = 0;
    std::fill_n(emitter.counters(), program.emitters[emitter.index].counters, vm::Counter());
  }
  instance.replays_rounds =
      instance.replays_rounds || (!instance.looping && instance.round != start.round);
  instance.source_time = instance.stepped_to = start.time;
  instance.clock = instance.next_doze = instance.gathered_at = 0;
  instance.steps = 0;
  instance.round = start.round;
  instance.births_to_come = instance.moving = true;
  instance.views_revision = world.scenery.views.revision - 1;
  arrive(world.storage, instance);
  fall_behind(instance, std::max({seconds, double{instance.prewarm}, start.time}));
}

void restart(WorldState& world, Instance& instance) {
  instance.stop_time = kNever;
  // One that has yet to start has nothing to do again.
  if (!instance.started)
    return keep_firings(world.storage.pools, instance, [](const vm::Firing& each) {
      return each.trigger != vm::Firing::kStart && each.trigger != vm::Firing::kStop;
    });
  firings_of(world.storage.pools, instance).back().round = ++instance.round;
  if (instance.behind != Behind::No) return rewind(world, instance, instance.now);
  instance.clock = 0;
  instance.source_time = instance.now;
  world.storage.revive(instance);
}

void replay_now(WorldState& world, Instance& instance) {
  world.scenery.colliders.hold_still();
  // A step of no length shows what is born at the start.
  if (instance.now == instance.source_time) replay(world, instance, {{instance.now}});
  if (!catch_up(world, instance, {})) return;
  instance.behind = Behind::No;
  instance.asleep = false;
  set_step_value(instance, vm::StepValue::Dt, 0);  // it is drawn as it stands
}

}  // namespace mote
