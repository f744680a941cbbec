// The tick stream: Spawn, Burst and Receive.

#include <fmt/format.h>

#include "compiler/src/lower/context/emitter.hpp"
#include "compiler/src/lower/context/instance.hpp"
#include "compiler/src/lower/streams/schedule.hpp"
#include "compiler/src/lower/values/functions.hpp"
#include "vm/src/program/firing.hpp"

namespace mote::compiler {
namespace {

// How far the emitter's shape reaches from its centre, if that is the same for every particle.
Value shape_radius(const EmitterLowering& emitter, Environment& environment) {
  Builder& builder = environment.builder;
  for (const Node* shape : emitter.source.in_stage(vm::Stage::Shape)) {
    const auto sized = std::ranges::find_if(shape->op->attributes, [](const vm::Attribute& each) {
      return each.role == vm::Role::Reach || each.role == vm::Role::Extents;
    });
    if (sized == shape->op->attributes.end()) continue;
    try {
      const Typed size =
          read_attribute(environment, *shape, sized->name, ValueType::of(sized->type));
      if (sized->role == vm::Role::Reach) return size.parts[0];
      return builder(Op::Mul, lower_length(builder, size.parts), constant(0.5F));
    } catch (const SourceError&) {
      break;  // per particle; any real fault is reported with the init stream
    }
  }
  return constant(1);
}

Value new_counter(EmitterLowering& emitter, const Node& node) {
  if (emitter.ir.counters < vm::kMaxCounters) return immediate(emitter.ir.counters++);
  throw LimitError(node.location, fmt::format("an emitter has at most {} Spawn and Burst ops, and "
                                              "a pause or an `on` counts as one more",
                                              vm::kMaxCounters));
}

// The ops that stand for `node` on the instance's clock. A fault is reported, and gives none.
template <class Times>
std::vector<Times> scheduled(EmitterLowering& emitter, Builder& builder, const Node& node,
                             const Times& own) {
  if (std::optional<std::vector<Times>> ops = schedule(emitter.clock, builder, own)) return *ops;
  emitter.effect.diagnostics.error(
      node.location,
      fmt::format("{0}: its times are not constant, or are too many, for a loop of {1} s inside an "
                  "effect that has no such loop; give that effect duration=\"{1}\" loop=\"true\"",
                  node.name, emitter.clock.period));
  return {};
}

void lower_spawn(EmitterLowering& emitter, Environment& each_round, const Node& node) {
  Builder& builder = each_round.builder;
  const Value births = new_counter(emitter, node);
  InstanceEnvironment each_cell(emitter, builder, input_value(vm::Input::Time),
                                step_value(vm::StepValue::StepKey));
  Given given = {{"rate", attribute_operands(each_cell, node, "rate")}};
  const auto per = static_cast<vm::SpawnPer>(keyword_attribute(emitter.effect, node, "per"));
  if (per == vm::SpawnPer::ScreenArea && !node.has("radius")) {
    given["radius"] =
        each_cell.placement.nest().scaled(builder, {shape_radius(emitter, each_round)});
  }
  if (per == vm::SpawnPer::Meter)
    given["rate"] = each_cell.placement.nest().unscaled(builder, given["rate"]);
  if (per != vm::SpawnPer::ScreenArea && node.has("radius")) {
    emitter.effect.diagnostics.error(node.text("radius").location,
                                     "Spawn radius: this is only for per=\"screenArea\"");
  }
  Value cycles = node.has("pause") || emitter.clock.loops() ? new_counter(emitter, node) : births;
  if (node.has("pause")) {
    if (!node.has("duration")) {
      emitter.effect.diagnostics.error(node.misspelt.value_or(node.text("pause").location),
                                       "Spawn pause: it follows each duration, so give one");
    }
    InstanceEnvironment each_cycle(
        emitter, builder, step_value(vm::StepValue::Time),
        builder(Op::BurstKey, emitter.effect.salt(node.identity), cycles));
    for (const char* name : {"duration", "pause"})
      given[name] = attribute_operands(each_cycle, node, name);
  }
  for (const char* name : {"start", "duration", "pause"}) {
    if (!given.contains(name)) given[name] = attribute_operands(each_round, node, name);
  }
  const Value own_rate = given["rate"][0];
  const SpawnTimes own = {given["start"][0], given["duration"][0], given["pause"][0]};
  std::size_t ops = 0;
  for (SpawnTimes times : scheduled(emitter, builder, node, own)) {
    if (ops++ != 0) cycles = new_counter(emitter, node);
    Value rate = own_rate;
    cut_short(emitter.clock, builder, times, rate);
    given["rate"] = {rate};
    given["start"] = {times.start};
    given["duration"] = {times.duration};
    given["pause"] = {times.pause};
    Fields fields = {{ParticleField::Counter, {births, cycles}}};
    apply_op(each_round, node, fields, given);
  }
}

// `key` has a lane for each of the coming cycles that `counter` counts.
void add_burst(EmitterLowering& emitter, Environment& each_round, const Node& node,
               BurstTimes times, Value counter, Value key) {
  Builder& builder = each_round.builder;
  const Value next = builder(Op::BurstTime, times.time, times.interval, counter);
  InstanceEnvironment for_count(emitter, builder, next, key);
  Value count = attribute_operands(for_count, node, "count")[0];
  cut_short(emitter.clock, builder, times, next, count);
  Fields fields = {{ParticleField::Counter, {counter}}};
  apply_op(each_round, node, fields,
           {{"count", {count}},
            {"time", {times.time}},
            {"cycles", {times.cycles}},
            {"interval", {times.interval}}});
}

float triggered_constant(Lowering& effect, const Node& node, std::string_view name, float least,
                         float most) {
  ConstantWork work(effect);
  const Location location = node.text(name).location;
  const bool is_constant = name != "cycles" || !says_forever(node.word(name), *node.scope);
  const std::optional<float> number =
      is_constant ? work.builder.known(read_attribute(work.environment, node, name, {1}).parts[0])
                  : std::nullopt;
  if (number && *number >= least && *number <= most) return *number;
  throw SourceError(location,
                    fmt::format("with `on`, it must be a constant from {} to {}", least, most));
}

void lower_triggered_burst(EmitterLowering& emitter, Builder& builder, const Node& node) {
  Lowering& effect = emitter.effect;
  std::size_t trigger = vm::Firing::kStop;
  effect.diagnostics.attempt(node.context("on"), [&] {
    trigger = find_trigger(effect, *node.scope, node.word("on"), node.text("on").location);
  });
  if (trigger != vm::Firing::kStop) emitter.takes_places = true;
  const Value births = new_counter(emitter, node);
  const Value salt = effect.salt(node.identity);
  InstanceEnvironment each_cycle(emitter, builder, step_value(vm::StepValue::Time),
                                 builder(Op::BurstKey, salt, births));
  Values inputs = attribute_operands(each_cycle, node, "count");
  constexpr float kLatest = 3600;  // seconds
  for (const auto& each :
       {std::pair("time", kLatest), {"cycles", vm::kMaxTriggeredCycles}, {"interval", kLatest}}) {
    inputs.push_back(constant(0));
    effect.diagnostics.attempt(node.context(each.first), [&] {
      inputs.back() = constant(triggered_constant(effect, node, each.first, 0, each.second));
    });
  }
  builder.location = node.location;
  builder.emit(Op::TriggeredBurst,
               join({inputs, {immediate(trigger), salt, births, new_counter(emitter, node)}}));
}

void lower_receive(EmitterLowering& emitter, Builder& builder, const Node& node) {
  if (&node != emitter.source.first(Op::Receive))
    emitter.effect.diagnostics.error(node.location, "an emitter has at most one Receive");
  emitter.takes_places = true;
  builder.location = node.location;
  builder.emit(Op::Receive, {});
}

void lower_burst(EmitterLowering& emitter, Environment& each_round, const Node& node) {
  Builder& builder = each_round.builder;
  Value counter = new_counter(emitter, node);
  Value key = builder(Op::BurstKey, emitter.effect.salt(node.identity), counter);
  InstanceEnvironment for_interval(emitter, builder, step_value(vm::StepValue::Time), key);
  BurstTimes own = {.time = attribute_operands(each_round, node, "time")[0],
                    .interval = attribute_operands(for_interval, node, "interval")[0]};
  own.cycles = cycles_operand(each_round, node);
  check_interval(each_round, node, own);
  Node each = node;
  std::size_t ops = 0;
  for (const BurstTimes& times : scheduled(emitter, builder, node, own)) {
    if (ops++ != 0) {
      each.identity = fmt::format("{}#{}", node.identity, ops);  // for random draws of its own
      counter = new_counter(emitter, node);
      key = builder(Op::BurstKey, emitter.effect.salt(each.identity), counter);
    }
    add_burst(emitter, each_round, each, times, counter, key);
  }
}

}  // namespace

void lower_tick(EmitterLowering& emitter) {
  if (emitter.firing() != 0) return;  // its births are those of each firing's timeline
  Builder builder(emitter.effect.module, emitter.ir[Stream::Tick]);
  // A schedule that was drawn afresh each step would never hold still.
  InstanceEnvironment each_round(emitter, builder, step_value(vm::StepValue::Time),
                                 step_value(vm::StepValue::RoundKey));
  if (emitter.ir.local && !each_round.placement.nest().is_constant()) {
    emitter.effect.diagnostics.error(
        emitter.ir.location,
        fmt::format("Emitter '{}' is local, so the Plays that lead to it need a constant position, "
                    "rotation and scale",
                    emitter.ir.name));
  }
  for (const Node* node : emitter.source.in_stage(vm::Stage::Births)) {
    if (node->is(Op::Receive) || node->has("on")) {
      (node->is(Op::Receive) ? lower_receive : lower_triggered_burst)(emitter, builder, *node);
    } else {
      (node->is(Op::Spawn) ? lower_spawn : lower_burst)(emitter, each_round, *node);
    }
  }
}

}  // namespace mote::compiler
