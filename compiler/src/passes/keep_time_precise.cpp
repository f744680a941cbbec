#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "compiler/src/passes/passes.hpp"
#include "compiler/src/passes/periodic.hpp"

namespace mote::compiler {
namespace {

const Value kTime = step_value(vm::StepValue::Time);

// `rate` × the time at the step's end + `rest`.
struct Line {
  Value rate;
  Value rest;
};

class Reducer {
 public:
  Values rewrite(Code& out, const Instruction& instruction) {
    out_ = &out;
    location_ = instruction.location;
    Values inputs = instruction.inputs;
    for_each_periodic_input(instruction, [&](std::size_t index, Value period) {
      if (!line(period)) reduce(inputs[index], period);
    });
    Values outputs = out.append(instruction.op, inputs, location_);
    if (const std::optional<Line> result = follow(instruction.op, inputs))
      lines_[outputs[0]] = *result;
    if (rounds_time(instruction.op, inputs)) rounded_.insert(outputs[0]);
    return outputs;
  }

 private:
  Value emit(Op op, Values inputs) { return out_->append(op, std::move(inputs), location_)[0]; }

  std::optional<Line> line(Value value) {
    if (value == kTime) return Line{constant(1), constant(0)};
    if (value == input_value(vm::Input::Time))
      return Line{constant(1), emit(Op::Neg, {input_value(vm::Input::Dt)})};
    const auto found = lines_.find(value);
    return found != lines_.end() ? std::optional(found->second) : std::nullopt;
  }

  void reduce(Value& value, Value period) {
    const std::optional<Line> own = line(value);
    if (!own) return reduce_rounded(value, period);
    value = emit(Op::Cycle, {own->rate, period, kTime, step_value(vm::StepValue::TimeLow)});
    if (own->rest != constant(0)) value = emit(Op::Add, {value, own->rest});
  }

  [[nodiscard]] bool is_sign(Value value) const {
    return value.is_temp() && out_->instructions[out_->producer(value)].op == Op::Sign;
  }

  // Whether it is a step from a line to a whole number, as in `floor`, `ceil`, `round` and `trunc`.
  [[nodiscard]] bool rounds_time(Op op, const Values& in) const {
    if (op == Op::Mul) return is_sign(in[0]) && rounded_.contains(in[1]);
    if (op == Op::Neg) return rounded_.contains(in[0]);
    return (op == Op::Floor || op == Op::Round || op == Op::Abs) &&
           (in[0] == kTime || in[0] == input_value(vm::Input::Time) || lines_.contains(in[0]) ||
            rounded_.contains(in[0]));
  }

  void reduce_rounded(Value& value, Value period) {
    if (!rounded_.contains(value) || !period.is_constant() ||
        period.number() != std::floor(period.number()))
      return;
    const Op op = out_->instructions[out_->producer(value)].op;
    Values in = out_->instructions[out_->producer(value)].inputs;
    if (op == Op::Abs) in.insert(in.begin(), emit(Op::Sign, in));
    reduce(in.back(), op == Op::Round ? constant(2 * period.number()) : period);
    value = emit(op == Op::Abs ? Op::Mul : op, in);
  }

  std::optional<Line> follow(Op op, const Values& in) {
    if (op != Op::Add && op != Op::Sub && op != Op::Mul && op != Op::Div && op != Op::Neg &&
        op != Op::Earlier)
      return std::nullopt;
    const std::optional<Line> a = line(in[0]);
    const std::optional<Line> b = line(in.back());
    if (!a && !b) return std::nullopt;
    switch (op) {
      case Op::Neg: return Line{emit(op, {a->rate}), emit(op, {a->rest})};
      case Op::Earlier:
        if (!a || a->rest == constant(0)) return Line{constant(1), emit(Op::Neg, {in[1]})};
        return Line{constant(1), emit(Op::Sub, {a->rest, in[1]})};
      case Op::Add:
      case Op::Sub: {
        const Line left = a.value_or(Line{constant(0), in[0]});
        const Line right = b.value_or(Line{constant(0), in[1]});
        return Line{emit(op, {left.rate, right.rate}), emit(op, {left.rest, right.rest})};
      }
      default:
        if (b && (a || op == Op::Div)) return std::nullopt;
        const Line scaled = a ? *a : *b;
        const Value factor = in[a ? 1 : 0];
        return Line{emit(op, {scaled.rate, factor}),
                    scaled.rest == constant(0) ? scaled.rest : emit(op, {scaled.rest, factor})};
    }
  }

  std::map<Value, Line> lines_;
  std::set<Value> rounded_;
  Code* out_ = nullptr;
  Location location_;
};

}  // namespace

void keep_time_precise(Module& module) {
  if (module.loop) return;  // its time stays small
  for (EmitterIr& emitter : module.emitters) {
    for (Code& code : emitter.streams) {
      const std::size_t before = code.instructions.size();
      Reducer reducer;
      rewrite(code, [&](Code& out, const Instruction& instruction) {
        return reducer.rewrite(out, instruction);
      });
      count_ops(module, code.instructions.size() - before, emitter.location);
    }
  }
}

}  // namespace mote::compiler
