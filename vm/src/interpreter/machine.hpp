// What a kernel sees: the lanes of one page, and the places where its effects go.
//
// A value is either a row with a float for each lane, or one float that all lanes share. Channels
// are rows, and constants are shared, as is any value that all the members agree on. A register is
// shared whenever the instruction that wrote it had only shared inputs, and that instruction then
// ran once rather than for every lane. So one update stream serves both the living, who share `dt`,
// and the newborn.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "mote/particle.hpp"
#include "vm/src/base/bounds.hpp"
#include "vm/src/base/counting.hpp"
#include "vm/src/interpreter/births.hpp"
#include "vm/src/interpreter/draw_target.hpp"
#include "vm/src/interpreter/lane_mask.hpp"
#include "vm/src/interpreter/lookahead.hpp"
#include "vm/src/interpreter/member.hpp"
#include "vm/src/interpreter/outside.hpp"
#include "vm/src/program/program.hpp"

namespace mote::vm {

// An operand's floats.
struct Lanes {
  const float* data;
  bool varies;

  float operator[](std::size_t lane) const { return data[varies ? lane : 0]; }
};

class PageWalk;
struct Machine;
struct CollisionScene;
struct FoundParents;
struct Space;
struct Surfaces;

// What lies outside the instances whose particles are being updated. Only collisions, which are for
// one instance at a time, read the first two flags.
struct Surroundings {
  const CollisionScene* scene = nullptr;
  bool catching_up = false;  // after sleep: the scene holds still, and may have changed anywhere
  bool reports_hits = false;
  bool tells = false;  // Events are logged
  // If set, sees each member's lanes once they have been updated and their dead are marked. It may
  // mark more of them, which it must count itself.
  void (*inspect)(const void* user, Machine& machine, const Member& member,
                  const Bounds& bounds) = nullptr;
  const void* user = nullptr;
  // If set, the flashes that die unseen are logged. No frame has shown what was born in this step,
  // or this many of its length before it.
  std::optional<float> unseen_steps;
};

// The emitter and the instances that a stream runs for.
struct Binding {
  const Program* program = nullptr;
  std::uint16_t emitter = 0;
  std::span<Member> members;         // their lanes follow each other, and none has none
  Ticking* ticking = nullptr;        // one for each member, in the tick stream
  ParticleCounts* counts = nullptr;  // one for each of the program's emitters
  BirthLog* log = nullptr;
  Outside outside;
};

struct DeadLanes {
  LaneMask lanes{};  // no bit is set from the machine's `count` on
  // Those that neither emit nor report hits: the non-finite, and the dead of earlier substeps.
  LaneMask silent{};
  bool any = false;
};

// What Bounds ops have seen.
struct RunningBounds {
  static constexpr std::size_t kReachAxis = 3;

  // Of a lone member, lane by lane: x, y, z and the reach.
  struct alignas(kCacheLine) {
    std::array<std::array<float, kRowAlign>, 4> low, high;
  } spread;
  Extremes* extremes = nullptr;  // of each of several
};

// What the update stream knows of the way that particles have come, and of what they may meet.
struct ContactState {
  const Surroundings* surroundings = nullptr;
  Rows previous;  // the position at the start of the step, if anything needs it
  Surfaces* surfaces = nullptr;
  std::size_t surface_count = 0;
};

struct DrawState {
  const DrawTarget* target = nullptr;
  PageWalk* walk = nullptr;  // null unless more pages may follow
  Shown* shown = nullptr;    // one for each member
  // Rows of their placements: the offset, and the scale. Lane `lane & placement_mask` is a lane's.
  Rows placements;
  std::size_t placement_mask = 0;
  bool looks_back = false;   // the rows are as of an earlier moment; see kSteppedAgeInput
  bool has_remains = false;  // some member's are; see kGoneInput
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

  Binding binding;
  DeadLanes dead;
  RunningBounds bounds;
  ContactState contact;
  FoundParents* parents = nullptr;  // once an emitter follows
  DrawState drawing;
  Lookahead ahead;

  void bind_rows(Rows rows, std::uint32_t lanes) {
    bank(Bank::Channel).first = rows.first;
    bank(Bank::Channel).stride = rows.stride;
    count = lanes;
    ahead.clear(rows.first);
    if (binding.members.size() != 1) return;
    binding.members[0].first = 0;
    binding.members[0].count = static_cast<std::uint16_t>(lanes);
  }

  [[nodiscard]] const Emitter& code() const { return binding.program->emitters[binding.emitter]; }
  [[nodiscard]] bool alone() const { return binding.members.size() == 1; }
  // Of the one member.
  [[nodiscard]] const Space& space() const { return *binding.members[0].space; }

  BankView& bank(Bank which) { return banks[static_cast<std::size_t>(which)]; }
  [[nodiscard]] const BankView& bank(Bank which) const {
    return banks[static_cast<std::size_t>(which)];
  }
  // The rows that are bound.
  [[nodiscard]] Rows channels() const {
    return {bank(Bank::Channel).first, bank(Bank::Channel).stride};
  }
  [[nodiscard]] float step_value(StepValue which) const {
    return binding.members[0].step[static_cast<std::size_t>(which)];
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
      dead.lanes[word] |= lanes[word];
      any |= lanes[word];
    }
    dead.any = dead.any || any != 0;
  }

  // Logs a batch, or counts its births as dropped and returns null.
  HWY_INLINE Batch* log_births(const Batch& batch, const Member& member) {
    Batch* logged = binding.log->append(batch, member);
    if (logged == nullptr)
      count_dropped(binding.counts[batch.target], DropCause::BirthLog, batch.count);
    return logged;
  }
};

}  // namespace mote::vm
