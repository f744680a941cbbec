#include "compiler/src/lower/streams/swept_test.hpp"

namespace mote::compiler {
namespace {

constexpr std::size_t kMostComparisons = 6;  // as for a box

// The test, lowered at one point. Each lowering of it has the same instructions in the same order.
struct Sample {
  std::size_t first;
  Value holds;
};

class Sweep {
 public:
  Sweep(ParticleEnvironment& at_end, const Node& node, const ParticleState& start)
      : at_end_(at_end), builder_(at_end.builder), node_(node), start_(start) {}

  Swept lower() {
    const Sample plain = sample(at_end_);
    const EmitterSource& source = at_end_.emitter.source;
    if (source.has(vm::Stage::Wrap) || source.assigns(Op::Set, "position") ||
        !may_be_stepped_over(plain))
      return {plain.holds, plain.holds};

    const Sample start = sample_at(constant(0));
    const std::vector<std::size_t> comparisons = comparisons_of(start, latest_position_);
    const std::array samples = {start, sample_at(constant(0.5F)), sample_at(constant(1))};
    Swept swept = {plain.holds, plain.holds};
    for (const std::size_t offset : comparisons) {
      const Value share = telling_share(samples, offset);
      swept.points.emplace_back(share, sample_at(share).holds);
      swept.holds = builder_(Op::Max, swept.holds, swept.points.back().second);
    }
    return swept;
  }

 private:
  Sample sample(ParticleEnvironment& environment) {
    const std::size_t first = builder_.code().instructions.size();
    return {first, attribute_operands(environment, node_, "test")[0]};
  }

  Sample sample_at(Value share) {
    ParticleState state = at_end_.state;
    for (const ParticleField field : {ParticleField::Age, ParticleField::Position})
      state.fields[field] =
          builder_.each(Op::Mix, {start_.fields.at(field), state.fields[field], {share}});
    latest_position_ = state.fields[ParticleField::Position];
    state.before_end = builder_(Op::Mix, start_.before_end.value_or(constant(0)),
                                state.before_end.value_or(constant(0)), share);
    ParticleEnvironment environment(at_end_.emitter, builder_, state);
    environment.dt = at_end_.dt;
    return sample(environment);
  }

  // In the latest sample: those that go by the position, as offsets from its first instruction.
  [[nodiscard]] std::vector<std::size_t> comparisons_of(Sample sample,
                                                        const Values& position) const {
    const Code& code = builder_.code();
    const std::set<Value> moving = code.dependents(sample.first, position);
    std::vector<std::size_t> found;
    for (std::size_t at = sample.first; at < code.instructions.size(); ++at) {
      const Instruction& each = code.instructions[at];
      if ((each.op == Op::Less || each.op == Op::LessEqual) && moving.contains(each.outputs()[0]) &&
          found.size() < kMostComparisons)
        found.push_back(at - sample.first);
    }
    return found;
  }

  // What lies beyond one plane cannot be.
  [[nodiscard]] bool may_be_stepped_over(Sample plain) const {
    const Code& code = builder_.code();
    const Values& position = at_end_.state.fields.at(ParticleField::Position);
    const std::size_t comparisons = comparisons_of(plain, position).size();
    const std::set<Value> moving = code.dependents(plain.first, position);
    const auto bends = [&](const Instruction& each) {
      const auto moves =
          std::ranges::count_if(each.inputs, [&](Value input) { return moving.contains(input); });
      return each.op == Op::Mul ? moves == 2
                                : (each.op == Op::Abs || each.op == Op::Pow) && moves != 0;
    };
    return comparisons > 1 ||
           (comparisons == 1 &&
            std::ranges::any_of(std::span(code.instructions).subspan(plain.first), bends));
  }

  // A number that is 0 or least where the comparison is decided, and that is a parabola along a
  // straight path if the comparison is of a distance.
  Value measure(Sample sample, std::size_t offset) {
    const Code& code = builder_.code();
    const Values sides = code.instructions[sample.first + offset].inputs;
    for (const Value side : sides) {
      if (!side.is_temp()) continue;
      const Instruction source = code.instructions[code.producer(side)];
      if (source.op == Op::Sqrt) return source.inputs[0];
      if (source.op == Op::Abs) return builder_(Op::Mul, side, side);
    }
    return builder_(Op::Sub, sides[0], sides[1]);
  }

  // The share of the step at the vertex of the measure's parabola, or just past its zero if it is
  // all but straight.
  Value telling_share(const std::array<Sample, 3>& samples, std::size_t offset) {
    const Value first = measure(samples[0], offset);
    const Value middle = measure(samples[1], offset);
    const Value last = measure(samples[2], offset);
    const Value rise = builder_(Op::Sub, last, first);
    const Value sag = builder_(Op::Sub, builder_(Op::Mix, first, last, constant(0.5F)), middle);
    const Value vertex =
        builder_(Op::MulAdd, builder_(Op::Div, rise, sag), constant(-0.125F), constant(0.5F));
    const Value zero = builder_(Op::Sub, constant(1e-3F), builder_(Op::Div, first, rise));
    const Value slight = builder_(Op::Mul, builder_(Op::Abs, rise), constant(0.02F));
    const Value share =
        builder_(Op::Select, builder_(Op::Less, slight, builder_(Op::Abs, sag)), vertex, zero);
    // A NaN gives the end.
    return builder_(Op::Max, builder_(Op::Min, share, constant(1)), constant(0));
  }

  ParticleEnvironment& at_end_;
  Builder& builder_;
  const Node& node_;
  const ParticleState& start_;
  Values latest_position_;  // of `sample_at`
};

}  // namespace

Swept swept_test(ParticleEnvironment& at_end, const Node& node, const ParticleState& start) {
  return Sweep(at_end, node, start).lower();
}

}  // namespace mote::compiler
