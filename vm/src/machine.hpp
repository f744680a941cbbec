// What a kernel sees: the lanes of one page, and the places where its effects go.
//
// A value is either a row with a float for each lane, or one float that all lanes share. Channels
// are rows; constants, parameters and uniforms are shared. A register is shared whenever the
// instruction that wrote it had only shared inputs, and that instruction then ran once rather than
// for every lane. So one update stream serves both the living, who share `dt`, and the newborn.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "mote/particle.hpp"
#include "vm/src/births.hpp"
#include "vm/src/bounds.hpp"
#include "vm/src/counting.hpp"
#include "vm/src/draw_target.hpp"
#include "vm/src/lookahead.hpp"
#include "vm/src/pages.hpp"
#include "vm/src/program.hpp"

namespace mote::vm {

// An operand's floats.
struct Lanes {
  const float* data;
  bool varies;

  float operator[](std::size_t lane) const { return data[varies ? lane : 0]; }
};

// The progress of one Spawn or Burst in one instance.
struct Counter {
  double progress = 0;       // Spawn: the integral's remainder. Burst: when the next cycle fires
  std::uint32_t births = 0;  // so far; wraps
  std::uint32_t fired = 0;   // Burst: cycles in this round
  std::uint32_t round = 0;   // Burst: the round of the loop that `fired` counts
};
static_assert(sizeof(Counter) == kCounterBytes);

// A rate that changes with time is sampled in the middle of each cell of a fixed grid, one cell to
// a lane, so that its integral is the same at any frame rate.
inline constexpr double kCellsPerSecond = 240;
inline constexpr double kMaxTickSeconds = 0.25;
inline constexpr std::uint32_t kTickLanes = 64;
static_assert(kMaxTickSeconds * kCellsPerSecond + 2 <= kTickLanes);

// A stretch of an instance's time that lies inside one round and is at most kMaxTickSeconds long.
struct Tick {
  double from = 0;
  double to = 0;
  double step_end = 0;  // on the same clock; past `to` if more ticks follow in this step
  std::uint32_t round = 0;
  bool spawning = true;     // false once the instance is stopped
  double speed = 0;         // of the instance, m/s
  double screen_share = 0;  // of the screen that a square metre at the instance covers
  double detail = 1;        // the share of its births that the instance gives
};

// One bit for each lane of a page.
using LaneMask = std::array<std::uint16_t, kMaxPageLanes / kRowAlign>;

inline bool has_lane(const LaneMask& mask, std::uint32_t lane) {
  return (mask[lane / kRowAlign] >> lane % kRowAlign & 1) != 0;
}

inline void add_lane(LaneMask& mask, std::uint32_t lane) {
  mask[lane / kRowAlign] |= static_cast<std::uint16_t>(1U << lane % kRowAlign);
}

class PageWalk;
struct Machine;
struct Scene;
struct Space;
struct Surfaces;

// What lies outside the instance whose pages are being updated.
struct Surroundings {
  const Scene* scene = nullptr;
  bool catching_up = false;  // after sleep: the scene holds still, and may have changed anywhere
  bool reports_hits = false;
  // If set, sees each page once it has been updated and its dead are marked. It may mark more
  // lanes, which it must count itself, and returns how many.
  std::uint32_t (*inspect)(void* user, Machine& machine, const Bounds& page) = nullptr;
  void* user = nullptr;
};

struct Machine {
  struct BankView {
    float* first = nullptr;
    std::uint32_t stride = 1;
    std::uint32_t flag_stride = 0;   // 1 if each index has a flag of its own
    std::uint8_t* varies = nullptr;  // the flags
  };
  std::array<BankView, kFloatBanks> banks;
  std::uint32_t count = 0;  // lanes in use. Kernels may compute up to `pad_row(count)`.

  const Program* program = nullptr;
  std::uint16_t emitter = 0;
  std::uint32_t key = 0;  // the emitter instance's random key
  Counter* counters = nullptr;
  ParticleCounts* counts = nullptr;  // one for each of the program's emitters
  BirthLog* log = nullptr;

  const Tick* tick = nullptr;
  bool births_to_come = false;  // set by a Spawn or Burst that is not over

  LaneMask dead{};        // no bit is set from `count` on
  LaneMask non_finite{};  // those of the dead that have no place to emit from
  bool any_dead = false;

  // What Bounds ops have seen, lane by lane: x, y, z and the reach.
  static constexpr std::size_t kReachAxis = 3;
  struct alignas(kCacheLine) {
    std::array<std::array<float, kRowAlign>, 4> low, high;
  } spread;

  const Space* space = nullptr;
  const Surroundings* surroundings = nullptr;
  Rows previous;  // the position at the start of the step, if anything needs it
  Surfaces* surfaces = nullptr;
  std::size_t surface_count = 0;

  const DrawTarget* target = nullptr;
  PageWalk* walk = nullptr;

  Lookahead ahead;

  void bind_rows(Rows rows, std::uint32_t lanes) {
    bank(Bank::Channel).first = rows.first;
    bank(Bank::Channel).stride = rows.stride;
    count = lanes;
    ahead.clear(rows.first);
  }

  BankView& bank(Bank which) { return banks[static_cast<std::size_t>(which)]; }
  [[nodiscard]] const BankView& bank(Bank which) const {
    return banks[static_cast<std::size_t>(which)];
  }
  // The rows that are bound.
  [[nodiscard]] Rows channels() const {
    return {bank(Bank::Channel).first, bank(Bank::Channel).stride};
  }
  [[nodiscard]] float step_value(StepValue which) const {
    return bank(Bank::Step).first[static_cast<std::size_t>(which)];
  }

  [[nodiscard]] float* address(Operand operand) const {
    const BankView& view = bank(operand.bank);
    return view.first + std::size_t{operand.index} * view.stride;
  }
  [[nodiscard]] std::uint8_t& flag(Operand operand) const {
    const BankView& view = bank(operand.bank);
    return view.varies[std::size_t{operand.index} * view.flag_stride];
  }
  [[nodiscard]] Lanes read(Operand operand) const { return {address(operand), flag(operand) != 0}; }

  // The row to write a varying result to. Read the inputs first: an output may be one of them.
  float* write_row(Operand operand) {
    flag(operand) = 1;
    return address(operand);
  }

  // Writes a result that all lanes share.
  void write_shared(Operand operand, float value) {
    if (operand.bank == Bank::Channel) {
      std::fill_n(address(operand), pad_row(count), value);
    } else {
      *address(operand) = value;
      flag(operand) = 0;
    }
  }

  // Adds to the dead. Only the words of `lanes` that cover `count` need be set.
  void kill(LaneMask& lanes) {
    const std::uint32_t words = pad_row(count) / kRowAlign;
    lanes[words - 1] &= static_cast<std::uint16_t>(0xFFFF >> (pad_row(count) - count));
    std::uint16_t any = 0;
    for (std::uint32_t word = 0; word < words; ++word) {
      dead[word] |= lanes[word];
      any |= lanes[word];
    }
    any_dead = any_dead || any != 0;
  }

  // Logs a batch, or counts its births as dropped and returns null.
  Batch* log_births(const Batch& batch) {
    Batch* logged = log->append(batch);
    if (logged == nullptr) count_dropped(counts[batch.target], DropCause::BirthLog, batch.count);
    return logged;
  }
};

}  // namespace mote::vm
