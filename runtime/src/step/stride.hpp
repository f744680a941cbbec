// What a step is asked to do, and what its phases share.
#pragma once

#include <optional>

#include "runtime/src/scenery/border.hpp"
#include "runtime/src/state/world_state.hpp"

namespace mote {

// Which parts of an instance take a step, and how far. Each goes from its own time to `to`.
struct Stride {
  enum class Source : std::uint8_t { Idle, Gives, Skips };  // one that skips gives no births
  enum class Cohorts : std::uint8_t { None, Awake, Asleep, All };

  double from = 0;
  double dt = 0;
  double to = from + dt;
  Source source = Source::Gives;
  Cohorts cohorts = Cohorts::All;

  // Nothing for a part that has got there already.
  [[nodiscard]] std::optional<double> time_to_go(double time) const {
    if (time == from) return dt;
    return time < to ? std::optional(to - time) : std::nullopt;
  }
  // Nor for a cohort that sits the step out.
  [[nodiscard]] std::optional<double> time_to_go(const Cohort& cohort) const {
    const bool takes_part =
        cohorts == Cohorts::All || cohorts == (cohort.awake ? Cohorts::Awake : Cohorts::Asleep);
    return takes_part ? time_to_go(cohort.time) : std::nullopt;
  }
};

// A step of one instance's past. The scenery holds still in it, and it reports no hits or events.
struct Replay {
  Stride stride;
  double share = 0;           // of the way to their destinations that its poses go
  double shown_at = -kNever;  // births that would leave no trace by then are skipped
  double longest_tick = vm::kMaxTickSeconds;

  // Seconds by which a particle may outlast its emitter's `linger`.
  static constexpr double kLingerSlack = 1.0 / 30;

  [[nodiscard]] bool skips(const vm::Emitter& code) const {
    return stride.source == Stride::Source::Skips ||
           stride.to + code.linger + kLingerSlack < shown_at;
  }
};

struct Step {
  WorldState& world;
  const Replay* replayed = nullptr;
  double dt = 0;     // of the world's seconds
  double share = 0;  // of the way to their destinations that poses go

  [[nodiscard]] Stride stride_of(const Instance& instance) const {
    if (replayed != nullptr) return replayed->stride;
    return {.from = instance.now,
            .dt = instance.own_seconds(dt),
            .source = instance.source_awake ? Stride::Source::Gives : Stride::Source::Idle,
            .cohorts = Stride::Cohorts::Awake};
  }

  // Whether it matters which instance comes first for a budget or a room.
  [[nodiscard]] bool order_shows() const {
    return world.settings.max_particles != kNoLimit || world.scenery.rooms.count() != 0;
  }

  // `instance` is the first member; it is the only one where the emitter collides.
  [[nodiscard]] vm::Surroundings surroundings(const Instance& instance,
                                              const vm::Emitter& code) const {
    return {&world.scenery.colliders.scene(),
            code.collides && (replayed != nullptr || instance.missed_scene),
            code.collides && replayed == nullptr && instance.reports_hits,
            replayed == nullptr,
            world.scenery.rooms.count() != 0 && !code.whole ? inspect_border : nullptr,
            &world.scenery.rooms,
            code.flashes ? unseen_steps() : std::nullopt};
  }

  [[nodiscard]] std::optional<float> unseen_steps() const {
    if (replayed != nullptr) return std::nullopt;
    return dt > 0 ? static_cast<float>(world.afterimages.unseen() / dt) : 0;
  }
};

// Ranks what is logged as if each instance took its whole step in turn, emitter by emitter, and the
// large cohorts followed.
struct LogRank {
  static constexpr std::uint32_t kLastTick = 0x7FFFFF;

  static std::uint64_t of_tick(const Instance& instance, std::uint32_t tick, std::size_t emitter) {
    return std::uint64_t{instance.ordinal} << 32 | tick << 9 | emitter << 1;
  }
  static std::uint64_t of_update(const Instance& instance, std::size_t emitter,
                                 bool large = false) {
    return of_tick(instance, kLastTick, emitter) | 1 | (large ? std::uint64_t{1} << 63 : 0);
  }
};

}  // namespace mote
