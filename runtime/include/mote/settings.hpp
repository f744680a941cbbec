// How a world and an instance are set up. Lengths are in the world's units, and times in seconds.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>

#include "mote/allocator.hpp"
#include "mote/axes.hpp"
#include "mote/isa.hpp"
#include "mote/jobs.hpp"
#include "mote/log.hpp"

namespace mote {

inline constexpr float kEndless = std::numeric_limits<float>::infinity();
inline constexpr std::uint64_t kNoLimit = UINT64_MAX;

inline constexpr std::uint32_t kBestQuality = 3;

// When an instance is neither simulated nor drawn, as judged from the views of `set_views`.
struct SleepSettings {
  bool out_of_view = false;  // beside or behind them all
  float beyond = kEndless;   // or this far from them all
};

// The world copies these. What `allocator`, `jobs` and `log` point to must outlive it.
struct WorldSettings {
  // Bytes for instances, emitters and particles, with their bookkeeping. A birth that does not fit
  // is dropped and counted. Loaded effects, scenery and scratch are apart from it.
  std::uint64_t memory_limit = 64 << 20;
  // Takes that memory as it is needed, so `play`, `update` and `restore` may allocate. It is kept
  // until the world is destroyed.
  bool grow_on_demand = false;
  // Scratch bytes, for each thread, for one step's births before they are made: 64 for each Spawn
  // or Burst that fires, and about 80 to 200 for each particle that emits, reports a hit or changes
  // room. What is beyond a stated size is lost. With 0 it grows as a step needs.
  std::size_t birth_log_bytes = 0;
  std::uint64_t seed = 0;  // of the instances that are played without one
  Isa isa = Isa::Best;
  Allocator allocator;
  Axes axes;
  JobSystem jobs;
  LogSink log;

  // If not 0, every step is this long, and frames are drawn between the last two. That stores 12
  // more bytes a particle, or 16 if it rotates.
  double tick = 0;
  double longest_step = 0.1;     // without a tick, a longer `update` is cut into equal steps
  double longest_update = 0.25;  // `update` drops, and reports, any time beyond this

  // Live particles. At this limit or the memory's, births take the place of particles that matter
  // less: see PlayOptions::priority.
  std::uint64_t max_particles = kNoLimit;
  SleepSettings sleep;

  // Meshes included. With 0 there is no limit, and adding one or `restore` may allocate.
  std::uint32_t max_colliders = 0;
  std::uint32_t max_events = 0;  // of each kind, in one `update`; with 0 the lists grow

  // Particle steps that one `update`, with the calls before it, may spend on catching instances up:
  // waking, prewarm, `seek` and `reload`. The nearest go first, and none is drawn before it is
  // done.
  std::uint64_t catch_up_budget = 500'000;
  // For a 2D game: each particle keeps the Z of its instance, and has no velocity along Z.
  bool flat = false;
};

// Spawn and Burst give all their births up to `full` from the nearest view, and fall linearly to
// none at `none`.
struct DetailRange {
  float full = kEndless;
  float none = kEndless;
};

struct PlayOptions {
  glm::dvec3 position{0};
  // Makes the instance's randomness depend on this alone. By default it comes from the world's
  // seed and the number of earlier plays.
  std::optional<std::uint64_t> seed;
  glm::quat rotation = glm::identity<glm::quat>();
  float scale = 1;  // from 0.0001 to 10,000

  std::optional<bool> loop;      // in place of the effect's own; see `set_looping`
  std::optional<float> prewarm;  // likewise; seconds, at most 600

  // When particles or memory run short, it takes from instances of a lower priority, and from those
  // of its own that are asleep or over twice as far from the views.
  std::int32_t priority = 0;
  DetailRange detail;
  // How far from its position it reaches, for sleep. With 0 the world measures that, and so
  // keeps it awake for its first seconds. In a hidden room, it is awake if that reaches a seen one.
  float radius = 0;

  // It goes wherever this view of `set_views` is, as weather does.
  std::optional<std::uint32_t> follow_view;
  bool report_hits = false;  // in `World::hits`
  bool mirrored = false;     // along its own X, before `rotation`
  glm::vec4 tint{1};         // as `set_tint` takes it
  std::uint32_t layers = 1;  // likewise `set_layers`

  // Sets `position`, `rotation`, `scale` and `mirrored` from a game's matrix, which takes the
  // effect to the world. The scale is the length of its X axis, and any shear is left out. A Z axis
  // of 0, as a 2D game may have, counts as the world's. `play` refuses one that is flat otherwise.
  static PlayOptions from_matrix(const glm::dmat4& matrix);
};

}  // namespace mote
