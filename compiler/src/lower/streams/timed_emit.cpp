#include "compiler/src/lower/streams/timed_emit.hpp"

#include <fmt/format.h>

#include <utility>

#include "compiler/src/lower/context/particle.hpp"
#include "compiler/src/lower/streams/schedule.hpp"

namespace mote::compiler {
namespace {

// Of an expression that is followed back to its draw. Each level may double the work.
constexpr int kDeepestDraw = 8;

std::optional<Values> find_ends(Builder& builder, Value value, Value key, int depth) {
  if (!value.is_temp() || depth > kDeepestDraw) return std::nullopt;
  const Instruction source = builder.code().instructions[builder.code().producer(value)];
  if (source.op == Op::Random && source.input("key")[0] == key)
    return Values{source.inputs[0], source.inputs[1]};
  if (source.op != Op::Add && source.op != Op::Sub && source.op != Op::Mul && source.op != Op::Div)
    return std::nullopt;
  const std::optional<Values> left = find_ends(builder, source.inputs[0], key, depth + 1);
  const std::optional<Values> right = find_ends(builder, source.inputs[1], key, depth + 1);
  if (left.has_value() == right.has_value() || (right && source.op == Op::Div)) return std::nullopt;
  return builder.each(source.op, {left.value_or(Values{source.inputs[0]}),
                                  right.value_or(Values{source.inputs[1]})});
}

}  // namespace

Values drawn_ends(Builder& builder, Value value, Value key) {
  return find_ends(builder, value, key, 0).value_or(Values{value, value});
}

CycleLowering::CycleLowering(EmitterLowering& parent, std::string identity, const ParentStep& step,
                             Value start)
    : parent_(parent),
      identity_(std::move(identity)),
      step_(step),
      due_(add_channel("due", start)) {}

Value CycleLowering::add_channel(std::string_view name, Value first) {
  return parent_.ir.add_channel(fmt::format("{}.{}", identity_, name), first);
}

ParticleState CycleLowering::when_due() const {
  Builder& builder = step_.builder;
  const Value before = step_.start.fields.at(ParticleField::Age)[0];
  const Value age =
      builder(Op::Min, builder(Op::Max, due_, before), step_.end.fields.at(ParticleField::Age)[0]);
  ParticleState state = step_.middle;
  state.fields[ParticleField::Age] = {age};
  state.before_end = builder(Op::Sub, step_.remaining, builder(Op::Sub, age, before));
  return state;
}

Value CycleLowering::emit(const Cycles& cycles, std::size_t child, const Values& bequest) {
  Builder& builder = step_.builder;
  // A single cycle needs no more than to know that it has fired.
  const bool repeats = builder.known(cycles.cycles).value_or(kInfinity) >= 2;
  const Values progress = {due_, repeats ? add_channel("dueLow", constant(0)) : constant(0),
                           add_channel("fired", constant(0)),
                           repeats ? add_channel("made", constant(0)) : constant(0)};
  const Fields& fields = step_.end.fields;
  const bool is_limited = cycles.max_depth != constant(kInfinity);
  const Values after =
      builder.emit(Op::TimedEmit, join({{immediate(child)},
                                        cycles.count,
                                        cycles.interval,
                                        {cycles.cycles, cycles.max_depth, constant(0)},
                                        progress,
                                        is_limited ? fields.at(ParticleField::Depth) : filled(1, 0),
                                        fields.at(ParticleField::Key),
                                        {parent_.effect.salt(identity_), step_.remaining, step_.dt},
                                        step_.start.fields.at(ParticleField::Age),
                                        bequest}));
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (!progress[i].is_constant() && (repeats || progress[i] != due_))
      builder.code().stores.push_back({progress[i], after[i]});
  }
  return after[2];
}

void lower_timed_emit(EmitterLowering& parent, const Node& node, const ParentStep& step,
                      std::size_t child, const Values& bequest) {
  Builder& builder = step.builder;
  ParticleEnvironment at_birth(parent, parent.init, parent.born);
  CycleLowering lowering(parent, node.identity, step,
                         attribute_operands(at_birth, node, "start")[0]);
  ParticleState state = lowering.when_due();
  ParticleEnvironment environment(parent, builder, state);
  Node for_all = node;  // it is `cycles` that leaves the other variants out
  for_all.variant.reset();
  const auto ends_of = [&](std::string_view name) {
    return drawn_ends(builder, attribute_operands(environment, for_all, name)[0],
                      state.fields.at(ParticleField::Key)[0]);
  };
  Cycles cycles = {ends_of("count"), ends_of("interval"), cycles_operand(environment, node),
                   attribute_operands(environment, node, "maxDepth")[0]};
  if (builder.known(cycles.cycles).value_or(0) > vm::kMaxCyclesAtOnce &&
      std::ranges::all_of(cycles.interval,
                          [&](Value end) { return builder.known(end).value_or(1) <= 0; })) {
    parent.effect.diagnostics.error(
        node.text("interval").location,
        fmt::format("Emit interval: at most {} cycles come at once; give a greater count instead",
                    vm::kMaxCyclesAtOnce));
  }
  cycles.cycles = where_it_acts(environment, node, {cycles.cycles}, {constant(0)})[0];
  builder.location = node.location;
  lowering.emit(cycles, child, bequest);
}

}  // namespace mote::compiler
