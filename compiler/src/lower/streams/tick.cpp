// The tick stream: Spawn and Burst.

#include <fmt/format.h>

#include "compiler/src/input/names.hpp"
#include "compiler/src/lower/context/emitter.hpp"
#include "compiler/src/lower/context/instance.hpp"
#include "compiler/src/lower/values/functions.hpp"

namespace mote::compiler {
namespace {

// How far the emitter's shape reaches from its centre, if that is the same for every particle.
Value shape_radius(const EmitterLowering& emitter, Environment& environment) {
  Builder& builder = environment.builder;
  for (const Node* shape : emitter.source.in_stage(vm::Stage::Shape)) {
    const auto* sized = std::ranges::find_if(shape->op->attributes, [](const vm::Attribute& each) {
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

void lower_spawn(EmitterLowering& emitter, Environment& each_round, const Node& node,
                 Fields& fields) {
  InstanceEnvironment each_cell(emitter, each_round.builder, input_value(vm::Input::Time),
                                step_value(vm::StepValue::StepKey));
  Given given = {{"rate", attribute_operands(each_cell, node, "rate")}};
  const auto per = static_cast<vm::SpawnPer>(keyword_attribute(emitter.effect, node, "per"));
  if (per == vm::SpawnPer::ScreenArea && !node.has("radius")) {
    given["radius"] = {shape_radius(emitter, each_round)};
  }
  if (per != vm::SpawnPer::ScreenArea && node.has("radius")) {
    emitter.effect.diagnostics.error(node.text("radius").location,
                                     "Spawn radius: this is only for per=\"screenArea\"");
  }
  Values& counters = fields.at(ParticleField::Counter);
  counters.push_back(node.has("pause") ? immediate(emitter.ir.counters++) : counters[0]);
  if (node.has("pause")) {
    if (!node.has("duration")) {
      emitter.effect.diagnostics.error(node.misspelt.value_or(node.text("pause").location),
                                       "Spawn pause: it follows each duration, so give one");
    }
    Builder& builder = each_round.builder;
    InstanceEnvironment each_cycle(
        emitter, builder, step_value(vm::StepValue::Time),
        builder(Op::BurstKey, emitter.effect.salt(node.identity), counters[1]));
    for (const char* name : {"duration", "pause"})
      given[name] = attribute_operands(each_cycle, node, name);
  }
  apply_op(each_round, node, fields, given);
}

// Directly, or through a template's arguments.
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

void lower_burst(EmitterLowering& emitter, Environment& each_round, const Node& node,
                 Fields& fields) {
  Builder& builder = each_round.builder;
  const Value counter = fields.at(ParticleField::Counter)[0];
  const Value key = builder(Op::BurstKey, emitter.effect.salt(node.identity), counter);
  InstanceEnvironment for_interval(emitter, builder, step_value(vm::StepValue::Time), key);
  Given given = {{"time", attribute_operands(each_round, node, "time")},
                 {"interval", attribute_operands(for_interval, node, "interval")}};
  InstanceEnvironment for_count(
      emitter, builder, builder(Op::BurstTime, given["time"][0], given["interval"][0], counter),
      key);
  given["count"] = attribute_operands(for_count, node, "count");

  const bool forever = says_forever(node.word("cycles"), *node.scope);
  if (forever) given["cycles"] = {constant(kInfinity)};
  const float interval = builder.known(given["interval"][0]).value_or(1);
  if (interval < vm::kMinBurstInterval && (forever || interval != 0)) {
    emitter.effect.diagnostics.error(
        node.text("interval").location,
        fmt::format("Burst interval: the least is {} s; for a steady stream use Spawn",
                    vm::kMinBurstInterval));
  }
  apply_op(each_round, node, fields, given);
}

}  // namespace

void lower_tick(EmitterLowering& emitter) {
  Builder builder(emitter.effect.module, emitter.ir[Stream::Tick]);
  // A schedule that was drawn afresh each step would never hold still.
  InstanceEnvironment each_round(emitter, builder, step_value(vm::StepValue::Time),
                                 step_value(vm::StepValue::RoundKey));
  for (const Node* node : emitter.source.in_stage(vm::Stage::Births)) {
    Fields fields = {{ParticleField::Counter, {immediate(emitter.ir.counters++)}}};
    (node->is(Op::Spawn) ? lower_spawn : lower_burst)(emitter, each_round, *node, fields);
    if (emitter.ir.counters > vm::kMaxCounters) {
      throw LimitError(
          node->location,
          fmt::format(
              "an emitter has at most {} Spawn and Burst ops, and a pause counts as one more",
              vm::kMaxCounters));
    }
  }
}

}  // namespace mote::compiler
