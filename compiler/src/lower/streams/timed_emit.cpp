#include "compiler/src/lower/streams/timed_emit.hpp"

#include <fmt/format.h>

#include "compiler/src/lower/context/particle.hpp"
#include "compiler/src/lower/streams/schedule.hpp"

namespace mote::compiler {
namespace {

// Of an expression that is followed back to its draw. Each level may double the work.
constexpr int kDeepestDraw = 8;

// If `value` goes linearly with one random draw, what it is at the two ends of that.
std::optional<Values> drawn_ends(Builder& builder, Value value, int depth = 0) {
  if (!value.is_temp() || depth > kDeepestDraw) return std::nullopt;
  const Instruction source = builder.code().instructions[builder.code().producer(value)];
  if (source.op == Op::Random) return Values{source.inputs[0], source.inputs[1]};
  if (source.op != Op::Add && source.op != Op::Sub && source.op != Op::Mul && source.op != Op::Div)
    return std::nullopt;
  const std::optional<Values> left = drawn_ends(builder, source.inputs[0], depth + 1);
  const std::optional<Values> right = drawn_ends(builder, source.inputs[1], depth + 1);
  if (left.has_value() == right.has_value() || (right && source.op == Op::Div)) return std::nullopt;
  return builder.each(source.op, {left.value_or(Values{source.inputs[0]}),
                                  right.value_or(Values{source.inputs[1]})});
}

Values ends_of(ParticleEnvironment& environment, const Node& node, std::string_view name) {
  Node for_all = node;  // it is `cycles` that leaves the other variants out
  for_all.variant.reset();
  const Value value = attribute_operands(environment, for_all, name)[0];
  return drawn_ends(environment.builder, value).value_or(Values{value, value});
}

// The parent at the age `due`, if that is in its step. It is where it is halfway through.
ParticleState when_due(const ParentStep& step, Value due) {
  Builder& builder = step.builder;
  const Value before = step.start.fields.at(ParticleField::Age)[0];
  const Value age =
      builder(Op::Min, builder(Op::Max, due, before), step.end.fields.at(ParticleField::Age)[0]);
  ParticleState state = step.middle;
  state.fields[ParticleField::Age] = {age};
  state.before_end = builder(Op::Sub, step.remaining, builder(Op::Sub, age, before));
  return state;
}

}  // namespace

void lower_timed_emit(EmitterLowering& parent, const Node& node, const ParentStep& step,
                      std::size_t child, const Values& bequest) {
  Builder& builder = step.builder;
  const Value salt = parent.effect.salt(node.identity);
  const auto add_channel = [&](std::string_view name, Value first) {
    const std::string_view own =
        std::string_view(node.identity).substr(node.identity.rfind('/') + 1);
    return parent.ir.add_channel(fmt::format("{}.{}", own, name), first);
  };
  ParticleEnvironment at_birth(parent, parent.init, parent.born);
  const Value due = add_channel("due", attribute_operands(at_birth, node, "start")[0]);

  ParticleState state = when_due(step, due);
  ParticleEnvironment environment(parent, builder, state);
  const Value cycles = says_forever(node.word("cycles"), *node.scope)
                           ? constant(kInfinity)
                           : attribute_operands(environment, node, "cycles")[0];
  // A single cycle needs no more than to know that it has fired.
  const bool repeats = builder.known(cycles).value_or(kInfinity) >= 2;
  const Values progress = {due, repeats ? add_channel("dueLow", constant(0)) : constant(0),
                           add_channel("fired", constant(0)),
                           repeats ? add_channel("made", constant(0)) : constant(0)};
  const Values interval = ends_of(environment, node, "interval");
  if (builder.known(cycles).value_or(0) > vm::kMaxCyclesAtOnce &&
      builder.known(interval[0]).value_or(1) <= 0 && builder.known(interval[1]).value_or(1) <= 0) {
    parent.effect.diagnostics.error(
        node.text("interval").location,
        fmt::format("Emit interval: at most {} cycles come at once; give a greater count instead",
                    vm::kMaxCyclesAtOnce));
  }
  const Fields& fields = step.end.fields;
  const Values inputs =
      join({{immediate(child)},
            ends_of(environment, node, "count"),
            interval,
            where_it_acts(environment, node, {cycles}, {constant(0)}),
            attribute_operands(environment, node, "maxDepth"),
            {constant(0)},
            progress,
            node.has("maxDepth") ? fields.at(ParticleField::Depth) : Values{constant(0)},
            fields.at(ParticleField::Key),
            {salt, step.remaining, step.dt},
            step.start.fields.at(ParticleField::Age),
            bequest});
  builder.location = node.location;
  const Values after = builder.emit(Op::TimedEmit, inputs);
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (!progress[i].is_constant() && (repeats || progress[i] != due))
      builder.code().stores.push_back({progress[i], after[i]});
  }
}

}  // namespace mote::compiler
