// An instance's part in one run of a stream.
//
// A stream runs for up to kMaxMembers instances of an emitter at once. Each has a stretch of the
// lanes, and a value of the instance in which they differ becomes a row. All pointers are borrowed.
#pragma once

#include <array>
#include <cstdint>

#include "vm/src/base/bounds.hpp"
#include "vm/src/storage/pages.hpp"

namespace mote::vm {

struct Firing;
struct Space;

// The progress of one Spawn or Burst in one instance.
struct Counter {
  double progress = 0;       // Spawn: the integral's remainder. Burst: when the next cycle fires
  std::uint32_t births = 0;  // so far; wraps
  std::uint32_t fired = 0;   // Burst: cycles in this round
  std::uint32_t round = 0;   // Burst: the round of the loop that `fired` counts
};
static_assert(sizeof(Counter) <= kCounterBytes);

struct Member {
  const float* params;
  const float* step;  // step_floats
  float* uniforms;
  Counter* counters;
  const Space* space;
  std::uint64_t rank;  // of what it logs; see Batch
  Block instance;
  std::uint32_t key;    // the instance's random key
  std::uint32_t place;  // where its particles belong, for Surroundings::inspect
  std::uint16_t first;  // its lanes, which the interpreter sets
  std::uint16_t count;
};

// A rate that changes with time is sampled in the middle of each cell of a fixed grid, one cell to
// a lane, so that its integral is the same at any frame rate.
inline constexpr double kCellsPerSecond = 240;
inline constexpr double kMaxTickSeconds = 0.25;
inline constexpr std::uint32_t kTickLanes = 64;
static_assert(kMaxTickSeconds * kCellsPerSecond + 2 <= kTickLanes);

// A stretch of an instance's time that lies inside one round and is at most kMaxTickSeconds long,
// unless its births are skipped.
struct Tick {
  double from = 0;
  double to = 0;
  double step_end = 0;  // on the same clock; past `to` if more ticks follow in this step
  std::uint32_t round = 0;
  bool spawning = true;  // false once the instance is stopped
  double detail = 1;     // the share of its births that the instance gives
};

// Those of an instance that are due by the end of a tick, oldest first.
struct DueFirings {
  std::span<const Firing> list;
  double end = 0;  // of the tick, in seconds that the instance has played
};

// Each of the rest is what one stage needs of a member besides, and what it gives back.

struct Ticking {
  const Tick* tick;
  double speed;         // of the instance, m/s
  double screen_share;  // of the screen that a square metre at the instance covers

  std::uint64_t births = 0;             // logged
  bool births_to_come = false;          // some Spawn or Burst is not over
  const DueFirings* firings = nullptr;  // null if the source sits the tick out
};

// One instance's particles in a shared page.
struct Tenant {
  std::uint16_t first;
  std::uint16_t count;
  std::uint16_t room;  // lanes that it would like for births; afterwards all that it has
  bool moves;          // it takes the step, and so is a member
  float dt;
  Bounds* bounds;  // to be set if it moves
};

// The camera is at the origin, and a stored position p is drawn at p × `scale` + `offset`.
struct Placement {
  std::array<float, 3> offset{};
  float scale = 1;
  float lag = 0;  // seconds before the end of the latest step
  // They are dead, and only their trails are drawn. A row after their channels has the seconds from
  // each death to the end of that step.
  bool remains = false;
};

struct Shown {
  Placement placement;
  Rows rows;  // from its first particle on
  std::uint32_t count = 0;

  std::uint32_t segments = 0;  // of strips, written
};

}  // namespace mote::vm
