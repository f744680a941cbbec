// The tick stream's ops, which decide when an emitter's own births happen. Clocks are doubles.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "vm/src/kernel_table.hpp"
#include "vm/src/random.hpp"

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

double time_slack(double time) { return std::min(1e-9 + time * kFloatSlack, 1e-4); }

void log_own_births(Machine& machine, Operand salt, Counter& counter, std::uint64_t count,
                    double first_time, double spacing) {
  if (count == 0) return;
  machine.log_births({.count = count,
                      .left = std::max(machine.tick->step_end - first_time, 0.0),
                      .spacing = spacing,
                      .clock = static_cast<float>(first_time),
                      .source = derive_key(machine.key, salt.index),
                      .ordinal = counter.births,
                      .target = machine.emitter});
  counter.births += static_cast<std::uint32_t>(count);
}

void spawn_between(Machine& machine, Operand salt, Counter& counter, double rate, double from,
                   double to) {
  if (!(rate > 0 && to > from)) return;
  rate = std::min(rate, 1e30);
  const double total = counter.progress + rate * (to - from);
  const double slack = std::min((counter.births + total + 1) * kFloatSlack, 0.01);
  const double whole = floor_of(total + slack);
  const double first_time = std::min(from + (1 - counter.progress) / rate, to);
  counter.progress = total - whole;
  log_own_births(machine, salt, counter, to_count(whole), first_time, 1 / rate);
}

// What turns `rate` into births a second.
double rate_scale(const Tick& tick, SpawnPer per, double radius) {
  if (per == SpawnPer::Second) return 1;
  if (per == SpawnPer::Meter) return tick.speed;
  const double share = std::numbers::pi * radius * radius * tick.screen_share;
  return share < 1 ? share : 1;
}

// Cycles with no gap follow each other at once, but not without end.
constexpr auto kMostCycles = static_cast<std::uint32_t>(kMaxTickSeconds / kMinBurstInterval) + 8;

Counter& cycle_counter(Machine& machine, Operand slot) {
  Counter& counter = machine.counters[slot.index];
  if (counter.round != machine.tick->round) {
    counter.round = machine.tick->round;
    counter.fired = 0;
  }
  return counter;
}

// The part of the tick that lies between `start` and `end`.
void spawn_within(Machine& machine, const Operand* operands, double start, double end) {
  const Tick& tick = *machine.tick;
  const Lanes rate = machine.read(operands[SpawnAt::kRate]);
  const double scale =
      tick.detail * rate_scale(tick, static_cast<SpawnPer>(operands[SpawnAt::kPer].index),
                               machine.read(operands[SpawnAt::kRadius])[0]);
  const Operand salt = operands[SpawnAt::kSalt];
  Counter& counter = machine.counters[operands[SpawnAt::kCounter].index];
  if (tick.to < end && start < end) machine.births_to_come = true;

  const double from = std::max(tick.from, start);
  const double to = std::min(tick.to, end);
  const double first_cell = rate.varies ? floor_of(tick.from * kCellsPerSecond) : 0;
  // Cells of equal rate are taken together, so that a rate gives the same bits whether or not the
  // optimiser has found that it is shared.
  double run_from = from;
  for (std::uint32_t cell = 1; rate.varies && cell < machine.count; ++cell) {
    if (rate[cell] == rate[cell - 1]) continue;
    const double edge = std::min((first_cell + cell) / kCellsPerSecond, to);
    spawn_between(machine, salt, counter, rate[cell - 1] * scale, run_from, edge);
    run_from = std::max(run_from, edge);
  }
  spawn_between(machine, salt, counter, rate[machine.count - 1] * scale, run_from, to);
}

// With a pause, that and the duration have a lane for each coming cycle, as a Burst's operands do.
void spawn(Machine& machine, const Instruction& instruction) {
  const Tick& tick = *machine.tick;
  if (!tick.spawning) return;
  const Operand* operands = instruction.operands;
  const Lanes duration = machine.read(operands[SpawnAt::kDuration]);
  const Lanes pause = machine.read(operands[SpawnAt::kPause]);
  const double last_end = machine.program->duration;
  Counter& cycles = cycle_counter(machine, operands[SpawnAt::kCycles]);
  double start = cycles.fired == 0 ? machine.read(operands[SpawnAt::kStart])[0] : cycles.progress;
  for (std::uint32_t cycle = 0; cycle < kMostCycles; ++cycle) {
    const std::uint32_t lane = std::min(cycle, machine.count - 1);
    const double end = start + duration[lane];
    spawn_within(machine, operands, start, std::min(end, last_end));
    const double next = std::max(end + std::max(pause[lane], 0.0F), start + kMinBurstInterval);
    if (!(next < last_end)) return;
    machine.births_to_come = true;
    if (next > tick.to) return;
    start = cycles.progress = next;
    ++cycles.fired;
  }
}

// A Burst's operands have a lane for each coming cycle, so that every cycle has its own time and
// its own random draws at any frame rate.

double next_cycle_time(const Machine& machine, const Counter& counter, Lanes first_time) {
  const double time = counter.fired == 0 ? first_time[0] : counter.progress;
  return time > machine.tick->from ? time : machine.tick->from;
}

double gap(float interval) { return interval > 0 ? std::max(interval, kMinBurstInterval) : 0; }

std::uint32_t cycle_key(const Machine& machine, Operand salt, const Counter& counter,
                        std::uint32_t cycles_ahead) {
  const std::uint32_t round_key = derive_key(derive_key(~machine.key, salt.index), counter.round);
  return derive_key(round_key, counter.fired + cycles_ahead);
}

void burst_key(Machine& machine, const Instruction& instruction) {
  const Counter& counter = cycle_counter(machine, instruction.operands[1]);
  float* keys = machine.write_row(*instruction.outputs());
  for (std::uint32_t lane = 0; lane < machine.count; ++lane) {
    keys[lane] = std::bit_cast<float>(cycle_key(machine, instruction.operands[0], counter, lane));
  }
}

void burst_time(Machine& machine, const Instruction& instruction) {
  const Counter& counter = cycle_counter(machine, instruction.operands[2]);
  double time = next_cycle_time(machine, counter, machine.read(instruction.operands[0]));
  const Lanes interval = machine.read(instruction.operands[1]);
  std::array<float, kTickLanes> times{};
  for (std::uint32_t lane = 0; lane < machine.count; ++lane) {
    times[lane] = static_cast<float>(time);
    time += gap(interval[lane]);
  }
  std::copy_n(times.begin(), machine.count, machine.write_row(*instruction.outputs()));
}

// A lone flash or ring stays for as long as anything does.
double thinned(double count, double detail) {
  return detail > 0 ? std::max(count * detail, std::min(count, 1.0)) : 0;
}

void burst(Machine& machine, const Instruction& instruction) {
  const Tick& tick = *machine.tick;
  if (!tick.spawning) return;
  const Operand* operands = instruction.operands;
  const Lanes count = machine.read(operands[BurstAt::kCount]);
  const double cycles = std::floor(machine.read(operands[BurstAt::kCycles])[0]);
  const Lanes interval = machine.read(operands[BurstAt::kInterval]);
  Counter& counter = cycle_counter(machine, operands[BurstAt::kCounter]);
  double time = next_cycle_time(machine, counter, machine.read(operands[BurstAt::kTime]));
  for (std::uint32_t cycle = 0; counter.fired < cycles; ++cycle) {
    if (time + time_slack(time) >= machine.program->duration) return;
    if (time - time_slack(time) > tick.to || cycle == kMostCycles) {
      machine.births_to_come = true;
      return;
    }
    const std::uint32_t lane = std::min(cycle, machine.count - 1);
    const float rounding =
        random_fraction(cycle_key(machine, operands[BurstAt::kSalt], counter, 0), 0);
    log_own_births(machine, operands[BurstAt::kSalt], counter,
                   to_count(thinned(count[lane], tick.detail) + rounding), std::min(time, tick.to),
                   0);
    time += gap(interval[lane]);
    counter.progress = time;
    ++counter.fired;
  }
}

}  // namespace

void add_spawn_kernels(KernelTable& table) {
  table[Op::Spawn] = spawn;
  table[Op::Burst] = burst;
  table[Op::BurstKey] = burst_key;
  table[Op::BurstTime] = burst_time;
}

}  // namespace mote::vm
