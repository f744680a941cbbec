#include "runtime/src/time/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/src/step/clock.hpp"
#include "runtime/src/step/remains.hpp"
#include "runtime/src/step/step.hpp"
#include "runtime/src/storage/cohorts.hpp"
#include "runtime/src/storage/poses.hpp"
#include "runtime/src/storage/tint.hpp"
#include "runtime/src/time/rewind.hpp"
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
bool list_and_destroy(WorldState& world, Instance& instance) {
  Reports& reports = world.reports;
  if (!reports.finished.add(instance.id)) {
    constexpr std::size_t kMostUpdatesWaited = 64;
    if (++reports.waiting_to_finish <= kMostUpdatesWaited * reports.finished.capacity())
      return false;
    ++reports.stats.finished_dropped;
  }
  destroy_instance(world.storage, instance);
  return true;
}

inline bool end_if_over(WorldState& world, Instance& instance) {
  return is_spent(world.storage, instance) && !start_again(instance, instance.now) &&
         list_and_destroy(world, instance);
}

bool stands_still(const Instance& instance) { return instance.paused || instance.time_scale == 0; }

// One step of the world.
class WorldStep {
 public:
  // `share` is of the way to their destinations that instances and colliders go.
  WorldStep(WorldState& world, double dt, double share) : world_(world), dt_(dt), share_(share) {}

  void take() {
    for (Hit& earlier : world_.reports.hits.all()) earlier.ago += static_cast<float>(dt_);
    world_.reports.events.begin_step(dt_);
    world_.scenery.colliders.begin_step(share_);
    world_.scenery.winds.begin_step(dt_);
    world_.reports.stats.asleep = world_.reports.stats.catching_up = 0;
    world_.reports.waiting_to_finish = 0;
    review_instances();
    see_to_the_late();
    world_.scratch.awake_count = count_;
    step_instances(world_, awake_.first(count_), dt_, share_);
    finish_instances();
    if (world_.has_fading) fade();
    world_.scenery.colliders.end_step();
    world_.scenery.winds.end_step(dt_);
    world_.elapsed += dt_;
    world_.reports.events.end_step(world_.elapsed);
    age_remains(world_, dt_);
    world_.afterimages.end_step(dt_);
    world_.scratch.forget_ranking();
  }

 private:
  // Lists those that take the step from the front of `awake_`, and the late from its back.
  void review_instances() {
    std::uint32_t ordinal = 0;
    for (vm::Block next = storage_.instances.first_block(); next != vm::Block::None;) {
      world_.scratch.prefetch_instance(storage_.pools, count_, vm::kCacheLine);
      Instance& instance = *storage_.instances.at(next);
      const vm::Block block = std::exchange(next, instance.next);
      instance.ordinal = ordinal++;
      follow_view(world_, instance);
      if (!instance.started) start_instance(world_, instance);
      if (review_sleep(world_, instance, instance.own_seconds(dt_) / share_)) {
        awake_[awake_.size() - ++late_] = block;
      } else {
        enlist(instance, block);
      }
    }
  }

  void see_to_the_late() {
    if (late_ == 0) return;
    const std::span<vm::Block> late = awake_.last(late_);
    sort_by_urgency(storage_, late);
    const std::size_t in_order = count_;
    // The first gains on the clock whatever the budget, so that each gets there in the end.
    double least_steps = 2;
    for (const vm::Block block : late) {
      Instance& instance = *storage_.instances.at(block);
      const double dt = instance.own_seconds(dt_);
      see_to(world_, instance,
             {.ahead = dt / share_, .least = std::exchange(least_steps, 0) * std::max(dt, dt_)});
      enlist(instance, block);
      if (instance.asleep && instance.behind == Behind::No) end_if_over(world_, instance);
    }
    if (count_ != in_order)
      std::ranges::sort(awake_.first(count_), {},
                        [&](vm::Block block) { return storage_.instances.at(block)->ordinal; });
  }

  void enlist(Instance& instance, vm::Block block) {
    if (instance.asleep) return let_time_pass(instance);
    // A step of no length keeps an instance's drawing true to its place and parameters.
    const bool between_ticks = dt_ == 0 && world_.settings.tick != 0;
    if ((!stands_still(instance) && !between_ticks) || instance.moving || instance.params_changed) {
      ++storage_.effect_of(instance).awake;
      awake_[count_++] = block;
    } else if (between_ticks) {
      instance.missed_scene =
          instance.missed_scene || !world_.scenery.colliders.disturbed().empty();
    } else {
      set_step_value(instance, vm::StepValue::Dt, 0);
      instance.missed_scene = true;
    }
  }

  void let_time_pass(Instance& instance) const {
    WorldStats& stats = world_.reports.stats;
    ++(instance.behind == Behind::No ? stats.asleep : stats.catching_up);
    const double dt = instance.own_seconds(dt_);
    instance.now += dt;
    instance.missed_scene = true;
    if (!is_under_way(instance)) return;
    instance.travelled_for += static_cast<float>(dt);
    if (instance.travelled_for == 0) arrive(storage_, instance);
  }

  void finish_instances() {
    std::size_t kept = 0;
    for (std::size_t turn = 0; turn < count_; ++turn) {
      world_.scratch.prefetch_instance(storage_.pools, turn, 2 * vm::kCacheLine);
      if (Instance* coming = storage_.instances.at(awake_[std::min(turn + 6, count_ - 1)]);
          !coming->births_to_come)
        storage_.prefetch_emitters(*coming, 1);
      Instance& instance = *storage_.instances.at(awake_[turn]);
      instance.now = instance.stepped_to;
      instance.missed_scene = false;
      measure_radius(world_, instance, dt_);
      if (!end_if_over(world_, instance)) awake_[kept++] = awake_[turn];
    }
    world_.scratch.awake_count = kept;
  }

  void fade() {
    world_.has_fading = false;
    storage_.for_each_instance([&](Instance& instance) {
      Tinting* const tinting = find_tinting(storage_.pools, instance);
      if (tinting == nullptr || tinting->fade_left == kNever) return;
      tinting->fade_left -= dt_;
      // Under a fixed tick, frames are still to show this step.
      if (tinting->fade_left + world_.settings.tick <= dt_ * kStepSlack) {
        world_.afterimages.forget(instance.id);
        if (list_and_destroy(world_, instance)) return;
      }
      world_.has_fading = true;
    });
  }

  WorldState& world_;
  Storage& storage_ = world_.storage;
  std::span<vm::Block> awake_ = world_.scratch.awake;
  double dt_;
  double share_;
  std::size_t count_ = 0;
  std::size_t late_ = 0;
};

std::uint32_t take_equal_steps(WorldState& world, double dt) {
  const auto steps = static_cast<std::uint32_t>(
      std::max(std::ceil(dt / world.settings.longest_step - kStepSlack), 1.0));
  for (std::uint32_t left = steps; left != 0; --left)
    WorldStep(world, dt / steps, 1.0 / left).take();
  return steps;
}

// What moves while its time stands still gets there at once, as it does with no tick.
std::uint32_t take_ticks(WorldState& world, double dt) {
  if (dt == 0) {
    WorldStep(world, 0, 1).take();
    return 0;
  }
  if (world.has_paused) {
    world.has_paused = false;
    world.storage.for_each_instance([&](Instance& instance) {
      if (!stands_still(instance)) return;
      world.has_paused = true;
      if (!instance.asleep && instance.moving) arrive(world.storage, instance);
    });
  }
  // The game's objects get to their destinations at the end of all the time in hand.
  const double tick = world.settings.tick;
  std::uint32_t steps = 0;
  for (world.pending += dt; world.pending >= tick * (1 - kStepSlack); ++steps) {
    WorldStep(world, tick, world.pending <= tick * (1 + kStepSlack) ? 1 : tick / world.pending)
        .take();
    world.pending = std::max(world.pending - tick, 0.0);
  }
  return steps;
}

}  // namespace

UpdateReport update_world(WorldState& world, double dt) {
  const double taken = std::min(dt, world.settings.longest_update);
  UpdateReport report = {{}, 0, dt - taken};
  world.reports.stats.time_dropped += report.dropped;
  for (Worker& worker : world.workers.all()) worker.advanced = 0;
  world.reports.finished.clear();
  world.reports.hits.clear();
  world.reports.events.begin_update();
  world.afterimages.begin_update();
  report.steps =
      world.settings.tick == 0 ? take_equal_steps(world, taken) : take_ticks(world, taken);
  world.catch_up_left = world.settings.catch_up_budget;
  return report;
}

}  // namespace mote
