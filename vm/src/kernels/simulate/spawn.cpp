// The tick stream's ops, which decide when an emitter's own births happen. Clocks are doubles.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "vm/src/base/random.hpp"
#include "vm/src/base/space.hpp"
#include "vm/src/kernels/simd/checked.hpp"
#include "vm/src/program/firing.hpp"
#include "vm/src/program/given.hpp"

namespace mote::vm {
namespace {

// Where their operands are.
struct SpawnAt {
  static constexpr std::size_t kRate = 0, kStart = 1, kDuration = 2, kPer = 3, kRadius = 4,
                               kPause = 5, kSalt = 6, kCounter = 7, kCycles = 8;
};
struct BurstAt {
  static constexpr std::size_t kCount = 0, kTime = 1, kCycles = 2, kInterval = 3, kSalt = 4,
                               kCounter = 5;
};

// Attributes are floats, so 0.005 s at 1,000 a second comes to a hair under 5. This much relative
// slack lets such a product reach its whole number.
constexpr double kFloatSlack = 0x1p-22;

// Cycles with no gap follow each other at once, but not without end.
constexpr auto kMostCycles = static_cast<std::uint32_t>(kMaxTickSeconds / kMinBurstInterval) + 8;

double time_slack(double time) { return std::min(1e-9 + time * kFloatSlack, 1e-4); }

double gap(float interval) { return interval > 0 ? std::max(interval, kMinBurstInterval) : 0; }

// A tick whose births are skipped may be of any length. Once it has taken some cycles one by one,
// this many more like the last are passed over, from the one at `next` on.
double cycles_to_pass(const Tick& tick, std::uint32_t cycle, double next, double period,
                      double end) {
  if (cycle != kTickLanes || !(tick.to - tick.from > 2 * kMaxTickSeconds && period > 0)) return 0;
  return std::max(floor_of((std::min(tick.to, end) - next) / period), 0.0);
}

// One member's tick. An operand has a lane for each cell of the rate grid, or for each coming
// cycle, so that every cycle has its own time and its own random draws at any frame rate.
struct Source {
  Machine& machine;
  const Member& member;
  Ticking& ticking;
  const Tick& tick = *ticking.tick;

  // Past the last lane, the last serves.
  [[nodiscard]] float at(Lanes values, std::uint32_t lane = 0) const {
    return values[member.first + std::min(lane, member.count - 1U)];
  }

  [[nodiscard]] std::uint32_t key() const { return derive_key(member.key, machine.code().key); }

  [[nodiscard]] Counter& cycle_counter(Operand slot) const {
    Counter& counter = member.counters[slot.index];
    if (counter.round != tick.round) {
      counter.round = tick.round;
      counter.fired = 0;
    }
    return counter;
  }

  [[nodiscard]] double next_cycle_time(const Counter& counter, Lanes first_time) const {
    const double time = counter.fired == 0 ? at(first_time) : counter.progress;
    return time > tick.from ? time : tick.from;
  }

  // Each cycle's key is derived from this and its number.
  [[nodiscard]] std::uint32_t round_key(Operand salt, const Counter& counter) const {
    return derive_key(derive_key(~key(), salt.index), counter.round);
  }

  // Returns the batch, or null if there is none.
  Batch* log(Operand salt, Counter& counter, std::uint64_t count, double first_time, double spacing,
             std::uint32_t inherited = 0) const {
    if (count == 0) return nullptr;
    Batch* const logged = machine.log_births({.count = count,
                                              .left = std::max(tick.step_end - first_time, 0.0),
                                              .spacing = spacing,
                                              .clock = static_cast<float>(first_time),
                                              .source = derive_key(key(), salt.index),
                                              .ordinal = counter.births,
                                              .target = machine.binding.emitter,
                                              .inherited = static_cast<std::uint16_t>(inherited)},
                                             member);
    counter.births += static_cast<std::uint32_t>(count);
    add_saturating(ticking.births, count);
    return logged;
  }
};

template <class Visit>
void for_each_source(Machine& machine, Visit visit) {
  Ticking* ticking = machine.binding.ticking;
  for (const Member& member : machine.binding.members) visit(Source{machine, member, *ticking++});
}

class Spawner {
 public:
  Spawner(const Machine& machine, const Operand* operands)
      : operands_(operands),
        rates_(machine.read(operands[SpawnAt::kRate])),
        starts_(machine.read(operands[SpawnAt::kStart])),
        durations_(machine.read(operands[SpawnAt::kDuration])),
        radii_(machine.read(operands[SpawnAt::kRadius])),
        pauses_(machine.read(operands[SpawnAt::kPause])),
        per_(static_cast<SpawnPer>(operands[SpawnAt::kPer].index)),
        last_end_(machine.binding.program->duration) {}

  void spawn(const Source& source) const {
    const Tick& tick = source.tick;
    if (!tick.spawning) return;
    Counter& cycles = source.cycle_counter(operands_[SpawnAt::kCycles]);
    double start = cycles.fired == 0 ? source.at(starts_) : cycles.progress;
    for (std::uint32_t cycle = 0; cycle < kMostCycles; ++cycle) {
      const double end = start + source.at(durations_, cycle);
      spawn_within(source, start, std::min(end, last_end_));
      const double next =
          std::max(end + std::max(source.at(pauses_, cycle), 0.0F), start + kMinBurstInterval);
      if (!(next < last_end_)) return;
      source.ticking.births_to_come = true;
      if (next > tick.to) return;
      ++cycles.fired;
      const double passed = cycles_to_pass(tick, cycle, next, next - start, last_end_);
      if (passed > 0) {
        cycles.fired += static_cast<std::uint32_t>(to_count(passed));
        spawn_between(source, source.at(rates_, cycle) * tick.detail * rate_scale(source), 0,
                      passed * (end - start));
      }
      start = cycles.progress = next + passed * (next - start);
    }
  }

 private:
  // What turns `rate` into births a second.
  [[nodiscard]] double rate_scale(const Source& source) const {
    if (per_ == SpawnPer::Second) return 1;
    if (per_ == SpawnPer::Meter) return source.ticking.speed;
    const double radius = source.at(radii_);
    const double share = std::numbers::pi * radius * radius * source.ticking.screen_share;
    return share < 1 ? share : 1;
  }

  // The part of the tick that lies between `start` and `end`.
  void spawn_within(const Source& source, double start, double end) const {
    const Tick& tick = source.tick;
    const double scale = tick.detail * rate_scale(source);
    if (tick.to < end && start < end) source.ticking.births_to_come = true;

    const double to = std::min(tick.to, end);
    double from = std::max(tick.from, start);
    float rate = source.at(rates_);
    // Cells of equal rate are taken together, so that a rate gives the same bits whether or not the
    // optimiser has found that it is shared.
    const std::uint32_t cells = rates_.varies ? source.member.count : 1;
    const double first_cell = cells > 1 ? floor_of(tick.from * kCellsPerSecond) : 0;
    for (std::uint32_t cell = 1; cell < cells; ++cell) {
      const float next_rate = rates_.data[source.member.first + cell];
      if (next_rate == rate) continue;
      const double edge = std::min((first_cell + cell) / kCellsPerSecond, to);
      spawn_between(source, rate * scale, from, edge);
      from = std::max(from, edge);
      rate = next_rate;
    }
    spawn_between(source, rate * scale, from, to);
  }

  void spawn_between(const Source& source, double rate, double from, double to) const {
    if (!(rate > 0 && to > from)) return;
    Counter& counter = source.member.counters[operands_[SpawnAt::kCounter].index];
    rate = std::min(rate, 1e30);
    const double before = counter.progress;
    const double total = counter.progress = before + rate * (to - from);
    if (total >= 0 && total < 0.98) return;  // whatever the slack
    const double slack = std::min((counter.births + total + 1) * kFloatSlack, 0.01);
    const double whole = floor_of(total + slack);
    counter.progress = total - whole;
    source.log(operands_[SpawnAt::kSalt], counter, to_count(whole),
               std::min(from + (1 - before) / rate, to), 1 / rate);
  }

  const Operand* operands_;
  Lanes rates_, starts_, durations_, radii_, pauses_;
  SpawnPer per_;
  double last_end_;
};

void spawn(Machine& machine, const Instruction& instruction) {
  const Spawner spawner(machine, instruction.operands);
  for_each_source(machine, [&](const Source& source) { spawner.spawn(source); });
}

void burst_key(Machine& machine, const Instruction& instruction) {
  float* keys = machine.write_row(*instruction.outputs());
  for_each_source(machine, [&](const Source& source) {
    const Counter& counter = source.cycle_counter(instruction.operands[1]);
    const std::uint32_t round_key = source.round_key(instruction.operands[0], counter);
    for (std::uint32_t cycle = 0; cycle < source.member.count; ++cycle)
      *keys++ = std::bit_cast<float>(derive_key(round_key, counter.fired + cycle));
  });
}

// The result may share its row with an input.
void burst_time(Machine& machine, const Instruction& instruction) {
  const Lanes first_times = machine.read(instruction.operands[0]);
  const Lanes intervals = machine.read(instruction.operands[1]);
  std::array<float, kMaxPageLanes> times;
  for_each_source(machine, [&](const Source& source) {
    double time =
        source.next_cycle_time(source.cycle_counter(instruction.operands[2]), first_times);
    for (std::uint32_t cycle = 0; cycle < source.member.count; ++cycle) {
      times[source.member.first + cycle] = static_cast<float>(time);
      time += gap(source.at(intervals, cycle));
    }
  });
  std::copy_n(times.begin(), machine.count, machine.write_row(*instruction.outputs()));
}

// A lone flash or ring stays for as long as anything does.
double thinned(double count, double detail) {
  return detail > 0 ? std::max(count * detail, std::min(count, 1.0)) : 0;
}

void burst(Machine& machine, const Instruction& instruction) {
  const Operand* operands = instruction.operands;
  const Lanes counts = machine.read(operands[BurstAt::kCount]);
  const Lanes first_times = machine.read(operands[BurstAt::kTime]);
  const Lanes all_cycles = machine.read(operands[BurstAt::kCycles]);
  const Lanes intervals = machine.read(operands[BurstAt::kInterval]);
  const Operand salt = operands[BurstAt::kSalt];
  for_each_source(machine, [&](const Source& source) {
    const Tick& tick = source.tick;
    if (!tick.spawning) return;
    const double cycles = floor_of(source.at(all_cycles));
    Counter& counter = source.cycle_counter(operands[BurstAt::kCounter]);
    double time = source.next_cycle_time(counter, first_times);
    for (std::uint32_t cycle = 0; counter.fired < cycles; ++cycle) {
      if (time + time_slack(time) >= machine.binding.program->duration) return;
      if (time - time_slack(time) > tick.to || cycle == kMostCycles) {
        source.ticking.births_to_come = true;
        return;
      }
      const float rounding =
          random_fraction(derive_key(source.round_key(salt, counter), counter.fired), 0);
      source.log(salt, counter, to_count(thinned(source.at(counts, cycle), tick.detail) + rounding),
                 std::min(time, tick.to), 0);
      const double period = gap(source.at(intervals, cycle));
      time += period;
      const double passed =
          std::min(cycles_to_pass(tick, cycle, time, period, machine.binding.program->duration),
                   cycles - ++counter.fired);
      if (passed > 0) {
        counter.fired += static_cast<std::uint32_t>(to_count(passed));
        source.log(salt, counter, to_count(thinned(source.at(counts, cycle), tick.detail) * passed),
                   tick.to, 0);
        time += passed * period;
      }
      counter.progress = time;
    }
  });
}

// Whether the game can still give the source something to do.
bool waits_for_game(const Source& source) {
  return source.tick.spawning && source.tick.to < source.machine.binding.program->duration;
}

void receive(Machine& machine, const Instruction& /*instruction*/) {
  for_each_source(machine, [](const Source& source) {
    if (waits_for_game(source)) source.ticking.births_to_come = true;
  });
}

// Its second counter has the end of its latest tick, and the serial of the next firing.
class TriggeredBurster {
 public:
  TriggeredBurster(const Machine& machine, const Instruction& instruction)
      : counts_(machine.read(instruction.operands[0])),
        cycles_(cycles_of(*machine.binding.program, instruction)),
        trigger_(instruction.operands[4].index),
        salt_(instruction.operands[5]),
        births_(instruction.operands[6]),
        firings_(instruction.operands[7]) {}

  void burst(const Source& source) const {
    if (trigger_ != Firing::kStop && waits_for_game(source)) source.ticking.births_to_come = true;
    const DueFirings* const due = source.ticking.firings;
    if (due == nullptr) return;
    Counter& seen = source.member.counters[firings_.index];
    std::uint32_t lane = 0;
    for (const Firing& firing : due->list) {
      if (firing.trigger != trigger_) continue;
      const bool is_new = static_cast<std::int32_t>(firing.serial - seen.fired) >= 0;
      const double first = firing.time + cycles_.first;
      const std::uint32_t end = cycles_by(due->end - first);
      if (end < cycles_.count) source.ticking.births_to_come = true;
      for (std::uint32_t cycle = is_new ? 0 : cycles_by(seen.progress - first); cycle < end;
           ++cycle) {
        const double ago = due->end - (first + cycle * cycles_.interval);
        // A replay may have jumped past it.
        if (ago <= source.tick.to - source.tick.from + kSlack)
          give_births(source, firing, ago, lane++);
      }
    }
    seen.progress = due->end;
    if (!due->list.empty()) seen.fired = due->list.back().serial + 1;
  }

 private:
  static constexpr double kSlack = 1e-6;  // seconds

  // Those that are due so many seconds after the first.
  [[nodiscard]] std::uint32_t cycles_by(double seconds) const {
    if (!(seconds + kSlack >= 0)) return 0;
    if (cycles_.interval == 0) return cycles_.count;
    return static_cast<std::uint32_t>(
        std::min<double>(floor_of((seconds + kSlack) / cycles_.interval) + 1, cycles_.count));
  }

  void give_births(const Source& source, const Firing& firing, double ago,
                   std::uint32_t lane) const {
    const Tick& tick = source.tick;
    const Emitter& code = source.machine.code();
    const Inlet* const position = firing.placed != 0 ? code.inlet(kPositionInlet) : nullptr;
    Counter& counter = source.cycle_counter(births_);
    const float rounding =
        random_fraction(derive_key(source.round_key(salt_, counter), counter.fired++), 0);
    Batch* const logged = source.log(
        salt_, counter, to_count(thinned(source.at(counts_, lane), tick.detail) + rounding),
        std::clamp(tick.to - ago, tick.from, tick.to), 0, position != nullptr ? code.inherited : 0);
    if (logged == nullptr || position == nullptr) return;
    float* const values = logged->first_values();
    std::fill_n(values, code.inherited, 0.0F);
    const glm::vec3 stored = source.member.space->stored_point(firing.position);
    std::copy_n(&stored.x, 3, values + position->first);
    if (const Inlet* const anchored = code.inlet(kAnchoredInlet)) values[anchored->first] = 1;
  }

  Lanes counts_;
  TriggeredCycles cycles_;
  std::uint32_t trigger_;
  Operand salt_, births_, firings_;
};

void triggered_burst(Machine& machine, const Instruction& instruction) {
  const TriggeredBurster burster(machine, instruction);
  for_each_source(machine, [&](const Source& source) { burster.burst(source); });
}

}  // namespace

void add_spawn_kernels(KernelTable& table) {
  enter<Op::Spawn>(table, spawn, "rate start duration per radius pause salt counter counter");
  enter<Op::Burst>(table, burst, "count time cycles interval salt counter");
  enter<Op::TriggeredBurst>(table, triggered_burst,
                            "count time cycles interval topic salt counter counter");
  enter<Op::Receive>(table, receive, "");
  enter<Op::BurstKey>(table, burst_key, "salt counter -> result");
  enter<Op::BurstTime>(table, burst_time, "time interval counter -> result");
}

}  // namespace mote::vm
