#include "runtime/src/time/sleep.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/src/step/step.hpp"
#include "runtime/src/storage/cohorts.hpp"
#include "runtime/src/storage/poses.hpp"

namespace mote {
namespace {

// Seconds.
constexpr double kDozeInterval = 1;
constexpr double kLongestReplay = 30;
constexpr double kShortestReplayStep = 1.0 / 30;
constexpr double kLongestWatch = 5;  // before a measured radius is trusted
constexpr double kRadiusMemory = 30;

constexpr int kMostReplaySteps = 16;

// Particles that enter a hidden room in different steps cannot share a clock. Once there are this
// many such cohorts, they are brought up to date and merged.
constexpr std::size_t kMostCohorts = 16;

bool sleeps_outdoors(const WorldState& world) {
  return world.settings.sleep.out_of_view || world.settings.sleep.beyond != kEndless;
}

bool in_sight(const WorldState& world, Instance& instance) {
  if (world.scenery.views.count == 0) {
    instance.view_distance = 0;
    return true;
  }
  const glm::dvec3 center = instance.poses()[0].destination.position;
  instance.view_distance = static_cast<float>(world.scenery.views.distance(center));
  const SleepSettings& sleep = world.settings.sleep;
  if (!sleeps_outdoors(world)) return true;
  const float radius = instance.radius > 0 ? instance.radius : 1.25F * instance.seen_radius;
  if (instance.view_distance - radius > world.scenery.coordinates.own_length(sleep.beyond))
    return false;
  if (!sleep.out_of_view || world.scenery.views.see_sphere(center, radius)) return true;
  const bool watched =
      instance.seen_radius > 0 &&
      instance.now >=
          std::min<double>(world.storage.effect_of(instance).program.linger, kLongestWatch);
  return instance.radius == 0 && !watched;
}

struct Lag {
  double earliest_awake;  // the time of the part that is furthest behind
  double earliest_asleep;
  std::size_t cohorts = 0;
};

Lag set_flags(WorldState& world, Instance& instance) {
  const vm::Program& program = world.storage.effect_of(instance).program;
  instance.source_awake = instance.in_sight && world.scenery.views.seen.has(instance.room);
  bool any_awake = false;
  Lag lag = {instance.now, instance.now};
  world.storage.for_each_cohort(instance, [&](const EmitterState& emitter, Cohort& cohort) {
    const vm::Emitter& code = program.emitters[emitter.index];
    if (code.whole && cohort.place.room != instance.room) {
      const Tally tally(world.storage, cohort);
      cohort.place = {instance.room};
    }
    cohort.awake = instance.in_sight &&
                   is_seen(world.scenery.rooms, world.scenery.views.seen, instance, code, cohort);
    if (cohort.pages.live == 0) return;
    any_awake = any_awake || cohort.awake;
    instance.source_awake = instance.source_awake || (cohort.awake && code.whole);
    double& earliest = cohort.awake ? lag.earliest_awake : lag.earliest_asleep;
    earliest = std::min(earliest, cohort.time);
    if (!cohort.awake && cohort.time > instance.gathered_at) ++lag.cohorts;
  });
  double& earliest = instance.source_awake ? lag.earliest_awake : lag.earliest_asleep;
  earliest = std::min(earliest, instance.source_time);
  instance.asleep = !any_awake && !instance.source_awake;
  return lag;
}

// Returns the time from which anything is left to replay.
double trim(WorldState& world, Instance& instance) {
  const double linger = world.storage.effect_of(instance).program.linger;
  if (!(linger <= kLongestReplay)) return 0;
  const double horizon = instance.now - linger - kShortestReplayStep;
  world.storage.for_each_cohort(instance, [&](EmitterState& emitter, Cohort& cohort) {
    if (cohort.time >= horizon) return;
    clear_cohort(world.storage, emitter, cohort);
    cohort.time = horizon;
  });
  if (instance.source_time < horizon) {
    replay(world, instance,
           {instance.source_time, horizon - instance.source_time, horizon, Stride::Source::Skips,
            Stride::Cohorts::None},
           1);
  }
  return horizon;
}

void replay_from(WorldState& world, Instance& instance, double from, bool with_source,
                 Stride::Cohorts cohorts, int most_steps) {
  const double lag = instance.now - from;
  if (!(lag > 0)) return;
  const auto steps =
      static_cast<int>(std::clamp<double>(std::ceil(lag / kShortestReplayStep), 1, most_steps));
  replay(world, instance,
         {from, lag, instance.now, with_source ? Stride::Source::Gives : Stride::Source::Idle,
          cohorts},
         steps);
}

void doze(WorldState& world, Instance& instance, double earliest) {
  if (world.storage.effect_of(instance).program.linger <= kLongestReplay) {
    trim(world, instance);
  } else {
    replay_from(world, instance, earliest, !instance.source_awake, Stride::Cohorts::Asleep, 1);
  }
}

}  // namespace

bool is_seen(const Rooms& all, const RoomSet& rooms, Instance& instance, const vm::Emitter& code,
             const Cohort& cohort) {
  if (all.sees(rooms, cohort.place)) return true;
  if (!code.whole || cohort.pages.live == 0) return false;
  const Reach reach = world_reach(instance, code, cohort);
  return all.sees(rooms, reach.box.grown(reach.margin));
}

bool review_sleep(WorldState& world, Instance& instance) {
  const bool was_in_sight = std::exchange(instance.in_sight, in_sight(world, instance));
  const bool same_views = std::exchange(instance.views_revision, world.scenery.views.revision) ==
                              world.scenery.views.revision &&
                          was_in_sight == instance.in_sight;
  if (same_views && instance.in_sight && world.scenery.rooms.count() == 0) return false;
  const bool doze_is_due = instance.now >= instance.next_doze;
  const RoomId room = instance.room;
  if (instance.asleep && instance.moving &&
      (!same_views || instance.poses()[0].at != instance.poses()[0].destination))
    arrive(world.storage, instance);
  if (instance.asleep && same_views && instance.room == room && !doze_is_due) return false;

  const Lag lag = set_flags(world, instance);
  if (lag.earliest_awake < instance.now) {
    const double from = std::max(lag.earliest_awake, trim(world, instance));
    replay_from(world, instance, from, instance.source_awake, Stride::Cohorts::Awake,
                kMostReplaySteps);
  }
  if (doze_is_due) {
    // Out of step with the others, so that they do not all come due in one frame.
    instance.next_doze = instance.now + kDozeInterval * (0.5 + (instance.key & 0xFF) / 512.0);
    if (lag.earliest_asleep < instance.now) doze(world, instance, lag.earliest_asleep);
  }
  if (lag.cohorts >= kMostCohorts) {
    replay_from(world, instance, std::max(lag.earliest_asleep, trim(world, instance)), false,
                Stride::Cohorts::Asleep, 1);
    instance.gathered_at = instance.now;
  }
  // A replay may have brought particles into view.
  if (doze_is_due || lag.cohorts >= kMostCohorts) set_flags(world, instance);
  return true;
}

void measure_radius(WorldState& world, Instance& instance, double dt) {
  if (!sleeps_outdoors(world) || instance.radius > 0) return;
  double radius = instance.seen_radius * std::max(1 - dt / kRadiusMemory, 0.0);
  const glm::dvec3 center = instance.poses()[0].at.position;
  world.storage.for_each_cohort(instance, [&](const EmitterState& emitter, const Cohort& cohort) {
    if (cohort.pages.live == 0) return;
    const Reach reach = world_reach(
        instance, world.storage.effect_of(instance).program.emitters[emitter.index], cohort);
    radius = std::max(radius, glm::length(glm::max(glm::abs(reach.box.low - center),
                                                   glm::abs(reach.box.high - center))) +
                                  reach.margin);
  });
  instance.seen_radius = static_cast<float>(radius);
}

}  // namespace mote
