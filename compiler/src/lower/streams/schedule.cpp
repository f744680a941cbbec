#include "compiler/src/lower/streams/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/src/input/names.hpp"

namespace mote::compiler {
namespace {

// Times are floats, so a burst that is due at the very end may seem a hair before it.
float just_before(float end) { return end * (1 - 0x1p-21F); }

Value seconds(double time) { return constant(static_cast<float>(time)); }

Value delayed(const Clock& clock, Builder& builder, Value time) {
  return builder(Op::Add, builder(Op::Max, time, constant(0)), constant(clock.delay));
}

bool has_pause(const SpawnTimes& times) { return times.pause != constant(kInfinity); }

}  // namespace

bool says_forever(std::string_view word, const Scope& scope) {
  if (word.ends_with(';')) word = trim(word.substr(0, word.size() - 1));
  const Declared* argument = scope.find_local(word);
  if (argument == nullptr)
    return same_name(word, "forever") && !scope.outermost().names.contains(word);
  // A default is read in the template's own scope, where it could name itself.
  const std::string_view value = trim(argument->value.value);
  const bool is_default = argument->scope->find_local(word) == argument;
  const Scope& outer = is_default ? *argument->scope->parent : *argument->scope;
  return argument->kind == Declared::Kind::Argument && says_forever(value, outer);
}

Value cycles_operand(Environment& environment, const Node& node) {
  return says_forever(node.word("cycles"), *node.scope)
             ? constant(kInfinity)
             : attribute_operands(environment, node, "cycles")[0];
}

void check_interval(Environment& environment, const Node& burst, const BurstTimes& times) {
  const float interval = environment.builder.known(times.interval).value_or(1);
  if (interval >= vm::kMinBurstInterval || (interval == 0 && times.cycles != constant(kInfinity)))
    return;
  environment.effect.diagnostics.error(
      burst.text("interval").location,
      fmt::format("Burst interval: the least is {} s; for a steady stream use Spawn",
                  vm::kMinBurstInterval));
}

std::optional<std::vector<SpawnTimes>> schedule(const Clock& clock, Builder& builder,
                                                const SpawnTimes& own) {
  if (!clock.loops()) {
    if (clock.delay == 0) return std::vector{own};
    if (has_pause(own))
      return std::vector{
          SpawnTimes{builder(Op::Add, own.start, constant(clock.delay)), own.duration, own.pause}};
    const Value missed = builder(Op::Min, own.start, constant(0));
    return std::vector{SpawnTimes{delayed(clock, builder, own.start),
                                  builder(Op::Add, own.duration, missed), own.pause}};
  }
  const std::optional<float> first = builder.known(own.start);
  const std::optional<float> duration = builder.known(own.duration);
  const std::optional<float> pause = builder.known(own.pause);
  if (!first || !duration || !pause) return std::nullopt;
  const double cycle = std::max(*duration + std::max(*pause, 0.0F), vm::kMinBurstInterval);
  std::vector<SpawnTimes> stretches;
  std::size_t cycles = 0;
  for (double start = *first; start < just_before(clock.round_end); start += cycle) {
    if (++cycles > vm::kMaxCounters / 2) return std::nullopt;
    const double from = std::max(start, 0.0);
    const double length = std::min<double>(start + *duration, clock.round_end) - from;
    if (!(length > 0)) continue;
    // A pause that was rounded would make the rounds drift.
    const float rest = clock.period - static_cast<float>(length);
    stretches.push_back(
        {seconds(clock.delay + from), constant(clock.period - rest), constant(rest)});
  }
  return stretches;
}

std::optional<std::vector<BurstTimes>> schedule(const Clock& clock, Builder& builder,
                                                const BurstTimes& own) {
  if (!clock.loops()) {
    if (clock.delay == 0) return std::vector{own};
    return std::vector{BurstTimes{delayed(clock, builder, own.time), own.cycles, own.interval}};
  }
  const std::optional<float> first = builder.known(own.time);
  const std::optional<float> cycles = builder.known(own.cycles);
  const std::optional<float> interval = builder.known(own.interval);
  if (!first || !cycles || !interval) return std::nullopt;
  std::vector<BurstTimes> bursts;
  for (double time = std::max(*first, 0.0F);
       time < just_before(clock.round_end) && static_cast<float>(bursts.size() + 1) <= *cycles;
       time += *interval) {
    if (bursts.size() == vm::kMaxCounters) return std::nullopt;
    bursts.push_back({seconds(clock.delay + time), constant(kInfinity), constant(clock.period)});
  }
  return bursts;
}

void cut_short(const Clock& clock, Builder& builder, SpawnTimes& times, Value& rate) {
  if (clock.end == kInfinity) return;
  const Value end = constant(clock.end);
  if (!has_pause(times)) {
    times.duration = builder(Op::Min, times.duration, builder(Op::Sub, end, times.start));
    return;
  }
  // Only the op knows when each cycle starts, so it is the rate that falls to 0.
  rate =
      builder(Op::Select, builder(Op::Less, input_value(vm::Input::Time), end), rate, constant(0));
  const Value step_start =
      builder(Op::Sub, step_value(vm::StepValue::Time), step_value(vm::StepValue::Dt));
  const Value goes_on = builder(Op::Less, step_start, end);
  times.duration = builder(Op::Select, goes_on, times.duration, constant(0));
  times.pause = builder(Op::Select, goes_on, times.pause, constant(kInfinity));
}

void cut_short(const Clock& clock, Builder& builder, BurstTimes& times, Value next, Value& count) {
  if (clock.end == kInfinity) return;
  const std::optional<float> first = builder.known(times.time);
  const std::optional<float> interval = builder.known(times.interval);
  if (first && interval && *interval > 0) {
    const double fitting =
        std::ceil((double{just_before(clock.end)} - std::max(*first, 0.0F)) / *interval);
    times.cycles =
        builder(Op::Min, times.cycles, constant(static_cast<float>(std::max(fitting, 0.0))));
    return;
  }
  const Value in_time = builder(Op::Less, next, constant(just_before(clock.end)));
  count = builder(Op::Select, in_time, count, constant(0));
  times.cycles = builder(Op::Select, in_time, times.cycles, constant(0));
}

}  // namespace mote::compiler
