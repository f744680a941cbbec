// Emit and TimedEmit, which log the children of each particle to which something has happened.

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "vm/src/base/random.hpp"
#include "vm/src/kernels/simd/checked.hpp"

namespace mote::vm {
namespace {

// Never negative, infinite or NaN, whatever the operands held.
double seconds(double time) { return time > 0 ? std::min(time, 1e9) : 0; }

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

class TimedEmission {
 public:
  // How far a parent has come. The counts wrap where a float stops holding them.
  struct Progress {
    float due, due_low, fired, made;
  };

  TimedEmission(Machine& machine, const Instruction& instruction)
      : machine_(machine),
        operands_(instruction.operands),
        inherited_count_(static_cast<std::uint16_t>((instruction.input_count - kInherited) / 2)) {
    for (const std::size_t at :
         {kCount, kCount + 1, kInterval, kInterval + 1, kCycles, kMaxDepth, kEpoch, kDue, kDueLow,
          kFired, kMade, kDepth, kKey, kRemaining, kDt, kAgeBefore})
      in_[at] = machine.read(operands_[at]);
  }

  [[nodiscard]] Progress progress(std::uint32_t lane) const {
    return {in_[kDue][lane], in_[kDueLow][lane], in_[kFired][lane], in_[kMade][lane]};
  }

  [[nodiscard]] bool is_due(std::uint32_t lane) const {
    return in_[kFired][lane] + 1 <= in_[kCycles][lane] && first_due(lane) <= latest(lane) &&
           in_[kDepth][lane] < in_[kMaxDepth][lane];
  }

  // Logs the cycles that are due, with a batch for each moment.
  [[nodiscard]] Progress fire(const Member& member, std::uint32_t lane) const {
    const std::uint32_t salt = operands_[kSalt].index;
    const std::uint32_t source = derive_key(std::bit_cast<std::uint32_t>(in_[kKey][lane]), salt);
    const double cycles = in_[kCycles][lane];
    const double least_gap = cycles > kMaxCyclesAtOnce ? kMinEmitInterval : 0;
    const double end = latest(lane);
    double due = first_due(lane);
    std::uint64_t fired = to_count(in_[kFired][lane]) % kSpan;
    std::uint64_t made = to_count(in_[kMade][lane]) % kSpan;
    Batch batch = {.clock = -1,
                   .source = source,
                   .target = operands_[kEmitter].index,
                   .inherited = inherited_count_,
                   .salt = static_cast<std::uint16_t>(salt)};
    const auto flush = [&] {
      batch.ordinal = static_cast<std::uint32_t>(made);
      log(batch, member, lane);
      made = (made + std::exchange(batch.count, 0) % kSpan) % kSpan;
    };
    // Any more wait for the next step.
    const std::uint64_t last = std::min(to_count(cycles), fired + kMaxCyclesAtOnce);
    for (; fired < last && due <= end; ++fired) {
      const auto elapsed =
          static_cast<float>(std::min(seconds(due - age_before(lane)), seconds(in_[kDt][lane])));
      if (elapsed != batch.elapsed) flush();
      batch.elapsed = elapsed;
      const std::uint32_t key = derive_key(~source, static_cast<std::uint32_t>(fired));
      add_saturating(batch.count, to_count(drawn(kCount, lane, key) + random_fraction(key, 0)));
      due += std::max(seconds(drawn(kInterval, lane, key)), least_gap);
    }
    flush();
    const auto high = static_cast<float>(due);
    return {high, static_cast<float>(due - high), static_cast<float>(fired % kSpan),
            static_cast<float>(made)};
  }

 private:
  static constexpr std::size_t kEmitter = 0, kCount = 1, kInterval = 3, kCycles = 5, kMaxDepth = 6,
                               kEpoch = 7, kDue = 8, kDueLow = 9, kFired = 10, kMade = 11,
                               kDepth = 12, kKey = 13, kSalt = 14, kRemaining = 15, kDt = 16,
                               kAgeBefore = 17, kInherited = 18;
  static constexpr std::uint64_t kSpan = 1U << 24;

  [[nodiscard]] double first_due(std::uint32_t lane) const {
    return double{in_[kDue][lane]} + in_[kDueLow][lane];
  }
  [[nodiscard]] double age_before(std::uint32_t lane) const {
    return double{in_[kEpoch][lane]} + in_[kAgeBefore][lane];
  }
  // An age is a float sum, so a cycle that is due at the very end of a step or a life may seem a
  // hair after it.
  [[nodiscard]] double latest(std::uint32_t lane) const {
    const double age = age_before(lane) + seconds(in_[kDt][lane]);
    return age + std::min(age * (1 - kFullLife), 1e-4);
  }

  [[nodiscard]] double drawn(std::size_t ends, std::uint32_t lane, std::uint32_t key) const {
    const double first = in_[ends][lane];
    const double last = in_[ends + 1][lane];
    const float share = random_fraction(key, use_bits(0, static_cast<std::uint32_t>(ends)));
    return first == last ? first : first + (last - first) * share;
  }

  void log(Batch batch, const Member& member, std::uint32_t lane) const {
    if (batch.count == 0) return;
    batch.left = seconds(double{in_[kRemaining][lane]} - batch.elapsed);
    Batch* logged = machine_.log_births(batch, member);
    if (logged == nullptr) return;
    const float share = batch.elapsed > 0 ? batch.elapsed / in_[kDt][lane] : 0;
    for (std::size_t i = 0; i < inherited_count_; ++i) {
      const float first = machine_.read(operands_[kInherited + 2 * i])[lane];
      const float last = machine_.read(operands_[kInherited + 2 * i + 1])[lane];
      const bool holds = std::bit_cast<std::uint32_t>(first) == std::bit_cast<std::uint32_t>(last);
      logged->first_values()[i] = holds ? first : first + (last - first) * share;
    }
  }

  Machine& machine_;
  const Operand* operands_;
  std::uint16_t inherited_count_;
  std::array<Lanes, kInherited> in_{};  // but for the immediates
};

void timed_emit(Machine& machine, const Instruction& instruction) {
  const TimedEmission emission(machine, instruction);
  std::array<TimedEmission::Progress, kMaxPageLanes> after;  // the outputs may lie on the inputs
  const Member* member = machine.binding.members.data();
  for (std::uint32_t lane = 0; lane < machine.count; ++lane) {
    if (lane == member->first + member->count) ++member;
    const bool fires = emission.is_due(lane) && !has_lane(machine.dead.silent, lane);
    after[lane] = fires ? emission.fire(*member, lane) : emission.progress(lane);
  }
  const Operand* output = instruction.outputs();
  using Progress = TimedEmission::Progress;
  for (const auto part : {&Progress::due, &Progress::due_low, &Progress::fired, &Progress::made}) {
    float* row = machine.write_row(*output++);
    for (std::uint32_t lane = 0; lane < machine.count; ++lane) row[lane] = after[lane].*part;
  }
}

}  // namespace

void add_emit_kernel(KernelTable& table) {
  enter<Op::Emit>(
      table, emit,
      "on emitter count rate maxDepth depth key salt remaining dt emittedBefore emitted inherited");
  enter<Op::TimedEmit>(table, timed_emit,
                       "emitter count:2 interval:2 cycles maxDepth epoch due dueLow fired made "
                       "depth key salt remaining dt ageBefore inherited -> result:4");
}

}  // namespace mote::vm
