#include "runtime/src/time/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/src/step/clock.hpp"
#include "runtime/src/step/step.hpp"
#include "runtime/src/storage/cohorts.hpp"
#include "runtime/src/storage/poses.hpp"
#include "runtime/src/time/catch_up.hpp"
#include "runtime/src/time/sleep.hpp"

namespace mote {
namespace {

void follow_view(WorldState& world, Instance& instance) {
  if (instance.follow_view >= world.scenery.views.count) return;
  Pose& pose = instance.poses()[0];
  pose.destination.position = world.scenery.views.stated[instance.follow_view].position;
  instance.moving = true;
  if (!instance.started) teleport_instance(world.storage, instance, pose.destination);
}

// Returns whether it has gone.
bool end_if_over(WorldState& world, Instance& instance) {
  if (!is_spent(world.storage, instance) || start_again(instance) ||
      !world.reports.finished.add(instance.id))
    return false;
  destroy_instance(world.storage, instance);
  return true;
}

// Returns whether it takes the step.
bool prepare(WorldState& world, Instance& instance, double dt) {
  follow_view(world, instance);
  if (!instance.started) start_instance(world, instance);
  const bool disturbed = review_sleep(world, instance);
  if (instance.asleep) {
    ++world.reports.stats.asleep;
    instance.now += instance.paused ? 0 : dt * instance.time_scale;
    instance.missed_scene = true;
    if (disturbed) end_if_over(world, instance);
    return false;
  }
  // A step of no length keeps a paused instance's drawing true to its place and parameters.
  if ((!instance.paused && instance.time_scale != 0) || instance.moving || instance.params_changed)
    return true;
  set_step_value(instance, vm::StepValue::Dt, 0);
  instance.missed_scene = true;
  return false;
}

// `share` is of the way to their destinations that instances and colliders go.
void step_world(WorldState& world, double dt, double share) {
  for (Hit& earlier : world.reports.hits.all()) earlier.ago += static_cast<float>(dt);
  world.scenery.colliders.begin_step(share);
  world.reports.stats.asleep = 0;
  std::size_t count = 0;
  for (vm::Block next = world.storage.instances.first_block(); next != vm::Block::None;) {
    world.scratch.prefetch_instance(world.storage.pools, count, vm::kCacheLine);
    Instance& instance = *world.storage.instances.at(next);
    const vm::Block block = std::exchange(next, instance.next);
    if (!prepare(world, instance, dt)) continue;
    instance.ordinal = static_cast<std::uint32_t>(count);
    ++world.storage.effect_of(instance).awake;
    world.scratch.awake[count++] = block;
  }
  world.scratch.awake_count = count;
  step_instances(world, world.scratch.awake.first(count), dt, share);
  std::size_t kept = 0;
  for (std::size_t turn = 0; turn < count; ++turn) {
    world.scratch.prefetch_instance(world.storage.pools, turn, 2 * vm::kCacheLine);
    if (Instance* coming =
            world.storage.instances.at(world.scratch.awake[std::min(turn + 6, count - 1)]);
        !coming->births_to_come)
      world.storage.prefetch_emitters(*coming, 1);
    Instance& instance = *world.storage.instances.at(world.scratch.awake[turn]);
    instance.now = instance.stepped_to;
    instance.missed_scene = false;
    measure_radius(world, instance, dt);
    if (!end_if_over(world, instance)) world.scratch.awake[kept++] = world.scratch.awake[turn];
  }
  world.scratch.awake_count = kept;
  world.scenery.colliders.end_step();
}

}  // namespace

UpdateReport update_world(WorldState& world, double dt) {
  const WorldSettings& settings = world.settings;
  const double taken = std::min(dt, settings.longest_update);
  UpdateReport report = {{}, 0, dt - taken};
  world.reports.stats.time_dropped += report.dropped;
  for (Worker& worker : world.workers.all()) worker.advanced = 0;
  world.reports.finished.count = world.reports.hits.count = 0;
  if (settings.tick == 0) {
    report.steps = static_cast<std::uint32_t>(
        std::max(std::ceil(taken / settings.longest_step - kStepSlack), 1.0));
    for (std::uint32_t left = report.steps; left != 0; --left)
      step_world(world, taken / report.steps, 1.0 / left);
    return report;
  }
  // The game's objects get to their destinations at the end of all the time in hand.
  for (world.pending += taken; world.pending >= settings.tick * (1 - kStepSlack); ++report.steps) {
    step_world(
        world, settings.tick,
        world.pending <= settings.tick * (1 + kStepSlack) ? 1 : settings.tick / world.pending);
    world.pending = std::max(world.pending - settings.tick, 0.0);
  }
  return report;
}

}  // namespace mote
