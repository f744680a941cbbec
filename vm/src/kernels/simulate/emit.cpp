// Emit, which logs the children of each particle to which something has happened.

#include <algorithm>
#include <bit>
#include <cmath>

#include "vm/src/base/random.hpp"
#include "vm/src/kernels/simd/checked.hpp"

namespace mote::vm {
namespace {

class Emission {
 public:
  Emission(Machine& machine, const Instruction& instruction)
      : machine_(machine),
        target_(instruction.operands[1].index),
        count_(machine.read(instruction.operands[2])),
        rate_(machine.read(instruction.operands[3])),
        max_depth_(machine.read(instruction.operands[4])[0]),
        depth_(machine.read(instruction.operands[5])),
        key_(machine.read(instruction.operands[6])),
        salt_(instruction.operands[7].index),
        remaining_(machine.read(instruction.operands[8])),
        dt_(machine.read(instruction.operands[9])),
        emitted_before_(machine.read(instruction.operands[10])),
        emitted_(machine.read(instruction.operands[11])),
        inherited_(instruction.operands + kFixedOperands),
        inherited_count_(
            static_cast<std::uint16_t>((instruction.input_count - kFixedOperands) / 2)) {}

  [[nodiscard]] bool too_deep(std::uint32_t lane) const { return depth_[lane] >= max_depth_; }

  [[nodiscard]] bool none_at_once() const { return !count_.varies && !(count_[0] > 0); }

  // All of a particle's children at the end of its step.
  void at_once(const Member& member, std::uint32_t lane) const {
    if (!(count_[lane] > 0)) return;
    Batch batch = batch_from(lane);
    batch.count = to_count(double{count_[lane]} + random_fraction(batch.source, 0));
    batch.left = seconds(remaining_[lane] - dt_[lane]);
    Batch* logged = batch.count == 0 ? nullptr : machine_.log_births(batch, member);
    if (logged == nullptr) return;
    for (std::size_t i = 0; i < inherited_count_; ++i) logged->first_values()[i] = at_end(i, lane);
  }

  // A child for each whole number that the integral of the rate has passed in this step.
  void along_the_way(const Member& member, std::uint32_t lane) const {
    const double before = emitted_before_[lane];
    const std::uint64_t born_before = whole_births(before);
    const std::uint64_t born_after = whole_births(emitted_[lane]);
    if (born_after <= born_before) return;
    const double dt = seconds(dt_[lane]);
    Batch batch = batch_from(lane);
    batch.count = born_after - born_before;
    batch.ordinal = static_cast<std::uint32_t>(born_before);
    batch.spacing = seconds(1.0 / rate_[lane]);
    const double elapsed =
        std::min(seconds((static_cast<double>(born_before) + 1 - before) * batch.spacing), dt);
    batch.elapsed = static_cast<float>(elapsed);
    batch.left = seconds(remaining_[lane] - elapsed);
    batch.bequest = Bequest::Sloped;
    Batch* logged = machine_.log_births(batch, member);
    if (logged == nullptr) return;
    for (std::size_t i = 0; i < inherited_count_; ++i) {
      const float first = machine_.read(inherited_[2 * i])[lane];
      logged->first_values()[i] = first;
      logged->slopes()[i] = dt > 0 ? (at_end(i, lane) - first) / dt_[lane] : 0;
    }
  }

 private:
  static constexpr std::size_t kFixedOperands = 12;

  // Never negative, infinite or NaN, whatever the operands held.
  static double seconds(double time) { return time > 0 ? std::min(time, 1e9) : 0; }

  // With slack, so that a life of 0.7 s at 10 a second gives 7.
  static std::uint64_t whole_births(double integral) { return to_count(integral * (1 + 0x1p-22)); }

  [[nodiscard]] Batch batch_from(std::uint32_t lane) const {
    return {.clock = -1,
            .source = derive_key(std::bit_cast<std::uint32_t>(key_[lane]), salt_),
            .target = target_,
            .inherited = inherited_count_,
            .salt = static_cast<std::uint16_t>(salt_)};
  }

  [[nodiscard]] float at_end(std::size_t value, std::uint32_t lane) const {
    return machine_.read(inherited_[2 * value + 1])[lane];
  }

  Machine& machine_;
  std::uint16_t target_;
  Lanes count_;
  Lanes rate_;
  float max_depth_;
  Lanes depth_;
  Lanes key_;
  std::uint32_t salt_;
  Lanes remaining_;
  Lanes dt_;
  Lanes emitted_before_;
  Lanes emitted_;
  const Operand* inherited_;
  std::uint16_t inherited_count_;
};

void emit(Machine& machine, const Instruction& instruction) {
  const auto on = static_cast<EmitOn>(instruction.operands[0].index);
  if (on == EmitOn::Death && !machine.dead.any) return;
  const Emission emission(machine, instruction);
  if (on == EmitOn::Collide && emission.none_at_once()) return;
  const Member* member = machine.binding.members.data();
  for (std::uint32_t lane = 0; lane < machine.count; ++lane) {
    if (lane == member->first + member->count) ++member;
    if (on == EmitOn::Death && !has_lane(machine.dead.lanes, lane)) continue;
    if (on != EmitOn::Birth && has_lane(machine.dead.silent, lane)) continue;
    if (emission.too_deep(lane)) continue;
    if (on == EmitOn::Alive) {
      emission.along_the_way(*member, lane);
    } else {
      emission.at_once(*member, lane);
    }
  }
}

}  // namespace

void add_emit_kernel(KernelTable& table) {
  enter<Op::Emit>(
      table, emit,
      "on emitter count rate maxDepth depth key salt remaining dt emittedBefore emitted inherited");
}

}  // namespace mote::vm
