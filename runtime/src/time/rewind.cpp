#include "runtime/src/time/rewind.hpp"

#include <algorithm>

#include "runtime/src/step/step.hpp"
#include "runtime/src/storage/cohorts.hpp"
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
  for (const vm::Block block : instance.emitters()) {
    EmitterState& emitter = world.storage.emitter(block);
    emitter.cohort.time = 0;
    emitter.cohort.awake = true;
    emitter.births = 0;
    std::fill_n(emitter.counters(), program.emitters[emitter.index].counters, vm::Counter());
  }
  instance.replays_rounds = instance.replays_rounds || (!instance.looping && instance.round != 0);
  instance.source_time = instance.clock = instance.stepped_to = instance.next_doze =
      instance.gathered_at = 0;
  instance.steps = instance.round = 0;
  instance.births_to_come = instance.moving = true;
  instance.views_revision = world.scenery.views.revision - 1;
  arrive(world.storage, instance);
  fall_behind(instance, std::max<double>(seconds, instance.prewarm));
}

void replay_now(WorldState& world, Instance& instance) {
  world.scenery.colliders.hold_still();
  // A step of no length shows what is born at the start.
  if (instance.now == 0) replay(world, instance, {});
  if (!catch_up(world, instance, {})) return;
  instance.behind = Behind::No;
  instance.asleep = false;
  set_step_value(instance, vm::StepValue::Dt, 0);  // it is drawn as it stands
}

}  // namespace mote
