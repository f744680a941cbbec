#include "runtime/src/time/catch_up.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/src/step/clock.hpp"
#include "runtime/src/step/step.hpp"
#include "runtime/src/storage/cohorts.hpp"
#include "runtime/src/storage/poses.hpp"

namespace mote {
namespace {

constexpr double kPrewarmStepsPerSecond = 30;
constexpr double kSeekStep = 1.0 / 60;

// Seconds, for `play_again`.
constexpr double kShortestPartialReplay = 10;
constexpr double kLongestWholeReplay = 60;
constexpr double kLongestPassOver = 24 * 3600;

// Particles times steps that a prewarm or a reload may spend on an instance. A file chooses both
// factors, and could otherwise stall the game for minutes.
constexpr std::uint64_t kWorkBudget = 100'000'000;
// So many steps are always affordable. That adds under 80 to what the budget pays for.
constexpr std::uint64_t kFewestSteps = 16;

// A run of equal steps.
struct Steps {
  double dt;
  int count;
};

// Back to the moment after `play`.
void rewind(WorldState& world, Instance& instance) {
  const vm::Program& program = world.storage.effect_of(instance).program;
  clear_particles(world.storage, instance);
  world.storage.revive(instance);
  for (const vm::Block block : instance.emitters()) {
    EmitterState& emitter = world.storage.emitter(block);
    emitter.cohort.time = 0;
    emitter.births = 0;
    std::fill_n(emitter.counters(), program.emitters[emitter.index].counters, vm::Counter());
  }
  instance.now = instance.source_time = instance.clock = instance.stepped_to = instance.next_doze =
      instance.gathered_at = 0;
  instance.steps = instance.round = 0;
  instance.stop_time = kNever;
  instance.asleep = false;
  instance.moving = true;
  arrive(world.storage, instance);
  world.scenery.colliders.hold_still();
}

void step_alone(WorldState& world, Instance& instance, double dt) {
  replay(world, instance, {instance.now, dt}, 1);
  instance.now = instance.stepped_to;
  if (is_spent(world.storage, instance)) start_again(instance);
}

// Only its particles tell when a loop that has no duration comes round.
bool can_pass_over(const Instance& instance, const vm::Program& program) {
  return program.linger <= kLongestWholeReplay &&
         (!instance.looping || clock_wraps(instance, program));
}

// Seconds after which nothing that is alive now has left a trace.
double memory_of(const vm::Program& program) { return program.linger + 1.0; }

// No particle that is born in these steps, or before them, is kept.
void pass_over(WorldState& world, Instance& instance, Steps steps) {
  const double dt = steps.count * steps.dt;
  clear_particles(world.storage, instance);
  replay(world, instance,
         {instance.now, dt, instance.now + dt, Stride::Source::Skips, Stride::Cohorts::None}, 1);
  instance.now = instance.stepped_to;
  instance.steps += static_cast<std::uint32_t>(steps.count - 1);
  for (const vm::Block block : instance.emitters())
    world.storage.emitter(block).cohort.time = instance.now;
}

std::uint64_t births_so_far(const WorldState& world, Instance& instance) {
  std::uint64_t births = 0;
  for (const vm::Block block : instance.emitters()) births += world.storage.emitter(block).births;
  return births;
}

// Where the steps would cost over `budget`, it passes over those that would leave no trace, and
// then takes several as one. It takes fewer together as the end nears, since the last steps show
// most.
void take_steps(WorldState& world, Instance& instance, Steps steps, std::uint64_t budget) {
  const vm::Program& program = world.storage.effect_of(instance).program;
  for (int together = 1; steps.count != 0;) {
    const std::uint64_t before =
        births_so_far(world, instance) - live_particles(world.storage, instance);
    step_alone(world, instance, together * steps.dt);
    steps.count -= std::exchange(together, 1);

    // The particles that were alive, and those that were born.
    const std::uint64_t work = std::max<std::uint64_t>(births_so_far(world, instance) - before, 1);
    budget -= std::min(work, budget);
    const std::uint64_t affordable = std::max(budget / work, kFewestSteps);
    if (std::cmp_less_equal(steps.count, affordable)) continue;

    const double traceless = steps.count - memory_of(program) / steps.dt;
    if (can_pass_over(instance, program) && traceless >= 1) {
      pass_over(world, instance, {steps.dt, static_cast<int>(traceless)});
      steps.count -= static_cast<int>(traceless);
    } else {
      together = 2 * steps.count / static_cast<int>(affordable);
    }
  }
}

void play_on(WorldState& world, Instance& instance, double seconds, std::uint64_t budget) {
  const auto steps = static_cast<int>(seconds / kSeekStep + kStepSlack);
  take_steps(world, instance, {kSeekStep, steps}, budget);
  const double rest = seconds - steps * kSeekStep;
  if (rest > kStepSlack || steps == 0) step_alone(world, instance, rest);
  // It is drawn as it stands, and its sleep is reviewed afresh.
  set_step_value(instance, vm::StepValue::Dt, 0);
  instance.views_revision = world.scenery.views.revision - 1;
}

}  // namespace

void start_instance(WorldState& world, Instance& instance) {
  instance.started = true;
  instance.view_distance =
      static_cast<float>(world.scenery.views.distance(instance.poses()[0].at.position));
  const auto steps = static_cast<int>(std::ceil(instance.prewarm * kPrewarmStepsPerSecond));
  const bool stopped = std::exchange(instance.stop_time, kNever) != kNever;
  if (steps != 0)
    take_steps(world, instance, {double{instance.prewarm} / steps, steps}, kWorkBudget);
  if (stopped) instance.stop_time = instance.now;
}

void seek_instance(WorldState& world, Instance& instance, double seconds) {
  rewind(world, instance);
  start_instance(world, instance);
  play_on(world, instance, seconds, kNoLimit);
}

void play_again(WorldState& world, Instance& instance, double seconds, double stop_after) {
  const vm::Program& program = world.storage.effect_of(instance).program;
  // One that has ceased to loop must still get to the round that it is in.
  const bool looping = std::exchange(instance.looping, instance.looping || instance.round != 0);
  const bool passes_over = can_pass_over(instance, program);
  const double replayed = std::min(seconds, passes_over ? kLongestPassOver : kLongestWholeReplay);
  const double watched =
      passes_over ? std::max(memory_of(program), kShortestPartialReplay) : replayed;
  const auto unseen = static_cast<int>(std::max(replayed - watched, 0.0) / kSeekStep);

  rewind(world, instance);
  start_instance(world, instance);
  instance.stop_time = instance.now + std::max(stop_after - (seconds - replayed), 0.0);
  if (unseen != 0) pass_over(world, instance, {kSeekStep, unseen});
  play_on(world, instance, std::max(replayed - unseen * kSeekStep, 0.0), kWorkBudget);
  instance.looping = looping;
}

}  // namespace mote
