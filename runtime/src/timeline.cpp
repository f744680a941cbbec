#include "runtime/src/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/src/poses.hpp"
#include "runtime/src/segments.hpp"
#include "runtime/src/sleep.hpp"
#include "runtime/src/step/clock.hpp"
#include "runtime/src/step/step.hpp"

namespace mote {
namespace {

constexpr double kPrewarmStepsPerSecond = 30;
constexpr double kSeekStep = 1.0 / 60;
// Seconds, for `play_again`.
constexpr double kShortestPartialReplay = 10;
constexpr double kLongestWholeReplay = 60;
constexpr double kLongestPassOver = 24 * 3600;

// A float 1/50 is a hair short of a tick of 1/50.
constexpr double kSlack = 1e-6;

bool is_spent(const WorldState& world, Instance& instance) {
  return !instance.births_to_come && live_particles(world, instance) == 0;
}

// How a loop that has no duration comes round. False if it is not looping.
bool start_again(Instance& instance) {
  if (!instance.looping || instance.stop_time <= instance.now) return false;
  instance.clock = 0;
  instance.source_time = instance.now;
  instance.births_to_come = true;
  ++instance.round;
  return true;
}

void play_alone(WorldState& world, Instance& instance, double dt, int steps) {
  for (int step = 0; step < steps; ++step) {
    replay(world, instance, {instance.now, dt}, 1);
    instance.now = instance.stepped_to;
    if (is_spent(world, instance)) start_again(instance);
  }
}

void start(WorldState& world, Instance& instance) {
  instance.started = true;
  instance.view_distance =
      static_cast<float>(world.views.distance(instance.poses()[0].at.position));
  const auto steps = static_cast<int>(std::ceil(instance.prewarm * kPrewarmStepsPerSecond));
  const bool stopped = std::exchange(instance.stop_time, kNever) != kNever;
  if (steps != 0) play_alone(world, instance, double{instance.prewarm} / steps, steps);
  if (stopped) instance.stop_time = instance.now;
}

void follow_view(WorldState& world, Instance& instance) {
  if (instance.follow_view >= world.views.count) return;
  Pose& pose = instance.poses()[0];
  pose.destination.position = world.views.stated[instance.follow_view].position;
  instance.moving = true;
  if (!instance.started) teleport_instance(world, instance, pose.destination);
}

void end_if_over(WorldState& world, Instance& instance) {
  if (is_spent(world, instance) && !start_again(instance) && world.finished.add(instance.id))
    destroy_instance(world, instance);
}

// Returns whether it takes the step.
bool prepare(WorldState& world, Instance& instance, double dt) {
  follow_view(world, instance);
  if (!instance.started) start(world, instance);
  const bool disturbed = review_sleep(world, instance);
  if (instance.asleep) {
    ++world.stats.asleep;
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
  for (Hit& earlier : world.hits.all()) earlier.ago += static_cast<float>(dt);
  world.colliders.begin_step(share);
  world.stats.asleep = 0;
  std::size_t count = 0;
  for (vm::Block next = world.instances.first_block(); next != vm::Block::None;) {
    Instance& instance = *world.instances.at(next);
    const vm::Block block = std::exchange(next, instance.next);
    if (prepare(world, instance, dt)) world.awake[count++] = block;
  }
  step_instances(world, world.awake.first(count), dt, share);
  for (const vm::Block block : world.awake.first(count)) {
    Instance& instance = *world.instances.at(block);
    instance.now = instance.stepped_to;
    instance.missed_scene = false;
    measure_radius(world, instance, dt);
    end_if_over(world, instance);
  }
  world.colliders.end_step();
}

}  // namespace

UpdateReport update_world(WorldState& world, double dt) {
  const WorldSettings& settings = world.settings;
  const double taken = std::min(dt, settings.longest_update);
  UpdateReport report = {{}, 0, dt - taken};
  world.stats.time_dropped += report.dropped;
  for (Worker& worker : world.workers.all()) worker.advanced = 0;
  world.finished.count = world.hits.count = 0;
  if (settings.tick == 0) {
    report.steps = static_cast<std::uint32_t>(
        std::max(std::ceil(taken / settings.longest_step - kSlack), 1.0));
    for (std::uint32_t left = report.steps; left != 0; --left)
      step_world(world, taken / report.steps, 1.0 / left);
    return report;
  }
  // The game's objects get to their destinations at the end of all the time in hand.
  for (world.pending += taken; world.pending >= settings.tick * (1 - kSlack); ++report.steps) {
    step_world(world, settings.tick,
               world.pending <= settings.tick * (1 + kSlack) ? 1 : settings.tick / world.pending);
    world.pending = std::max(world.pending - settings.tick, 0.0);
  }
  return report;
}

namespace {

// Back to the moment after `play`.
void rewind(WorldState& world, Instance& instance) {
  const vm::Program& program = world.effect_of(instance).program;
  clear_particles(world, instance);
  for (const vm::Block block : instance.emitters()) {
    EmitterState& emitter = world.emitter(block);
    emitter.segment.time = 0;
    emitter.births = 0;
    std::fill_n(emitter.counters(), program.emitters[emitter.index].counters, vm::Counter());
  }
  instance.now = instance.source_time = instance.clock = instance.stepped_to = instance.next_doze =
      instance.gathered_at = 0;
  instance.steps = instance.round = 0;
  instance.stop_time = kNever;
  instance.asleep = false;
  instance.moving = true;
  arrive(world, instance);
  world.colliders.hold_still();
}

// No particle that is born in these steps, or before them, is kept.
void pass_over(WorldState& world, Instance& instance, int steps) {
  const double dt = steps * kSeekStep;
  clear_particles(world, instance);
  replay(world, instance,
         {instance.now, dt, instance.now + dt, Stride::Source::Skips, Stride::Segments::None}, 1);
  instance.now = instance.stepped_to;
  instance.steps += static_cast<std::uint32_t>(steps - 1);
  for (const vm::Block block : instance.emitters())
    world.emitter(block).segment.time = instance.now;
}

void play_on(WorldState& world, Instance& instance, double seconds) {
  const auto steps = static_cast<int>(seconds / kSeekStep + kSlack);
  play_alone(world, instance, kSeekStep, steps);
  const double rest = seconds - steps * kSeekStep;
  if (rest > kSlack || steps == 0) play_alone(world, instance, rest, 1);
  // It is drawn as it stands, and its sleep is reviewed afresh.
  set_step_value(instance, vm::StepValue::Dt, 0);
  instance.views_revision = world.views.revision - 1;
}

}  // namespace

void seek_instance(WorldState& world, Instance& instance, double seconds) {
  rewind(world, instance);
  start(world, instance);
  play_on(world, instance, seconds);
}

void play_again(WorldState& world, Instance& instance, double seconds, double stop_after) {
  const vm::Program& program = world.effect_of(instance).program;
  // One that has ceased to loop must still get to the round that it is in.
  const bool looping = std::exchange(instance.looping, instance.looping || instance.round != 0);
  // Only its particles tell when a loop that has no duration comes round.
  const bool can_pass_over = program.linger <= kLongestWholeReplay &&
                             (!instance.looping || clock_wraps(instance, program));
  const double replayed = std::min(seconds, can_pass_over ? kLongestPassOver : kLongestWholeReplay);
  const double watched =
      can_pass_over ? std::max(program.linger + 1.0, kShortestPartialReplay) : replayed;
  const auto unseen = static_cast<int>(std::max(replayed - watched, 0.0) / kSeekStep);

  rewind(world, instance);
  start(world, instance);
  instance.stop_time = instance.now + std::max(stop_after - (seconds - replayed), 0.0);
  if (unseen != 0) pass_over(world, instance, unseen);
  play_on(world, instance, std::max(replayed - unseen * kSeekStep, 0.0));
  instance.looping = looping;
}

}  // namespace mote
