#include <cmath>
#include <map>
#include <set>

#include "compiler/src/passes/passes.hpp"

namespace mote::compiler {
namespace {

// The instructions whose results last beyond a substep. The rest matter only in the last one, and
// stay fit to be hoisted or sunk. Surfaces are swept as they move over the whole step.
std::vector<bool> lasting_instructions(const Code& code) {
  std::set<Value> read;
  for_each_use(code, [&](Value value) { read.insert(value); });
  std::vector<bool> lasting(code.instructions.size());
  const auto mark = [&](Value value) {
    if (value.is_temp()) lasting[code.producer(value)] = true;
  };
  for (const Store& store : code.stores) {
    if (read.contains(store.slot)) mark(store.value);
  }
  for (std::size_t index = lasting.size(); index-- > 0;) {
    const Instruction& each = code.instructions[index];
    // They, and all that they need, come first.
    if (each.info().stage == vm::Stage::Collide) {
      std::fill_n(lasting.begin(), index + 1, false);
      break;
    }
    if (each.has_effect() && each.op != Op::Bounds && each.op != Op::KillNonFinite)
      lasting[index] = true;
    if (lasting[index]) std::ranges::for_each(each.inputs, mark);
  }
  return lasting;
}

class SubstepValues {
 public:
  explicit SubstepValues(const Module& module) : module_(module) {}

  Values rewrite(Code& out, const Instruction& instruction) {
    out_ = &out;
    location_ = instruction.location;
    Values inputs = instruction.inputs;
    // It counts back from the end of the step by itself, across the start of a round too.
    if (instruction.op == Op::Since) {
      inputs.back() = emit(Op::Add, {inputs.back(), after_});
      return out.append(instruction.op, std::move(inputs), location_);
    }
    for (Value& input : inputs) {
      if (input.bank != Bank::Step) continue;
      if (!found_.contains(input)) found_[input] = at_substep(input);
      input = found_[input];
    }
    if (vm::is_emit(instruction.op) || instruction.op == Op::Event ||
        instruction.op == Op::Collide) {
      Value& remaining = inputs[instruction.input_index("remaining")];
      remaining = remaining == dt_ ? remaining_ : emit(Op::Add, {remaining, after_});
    }
    return out.append(instruction.op, std::move(inputs), location_);
  }

  // First in the stream, so that nothing comes between Integrate and Collide, which run as one
  // kernel.
  void begin(Code& out, Location location) {
    remaining_ = out.append(Op::Add, {dt_, after_}, location)[0];
  }

 private:
  Value emit(Op op, Values inputs) { return out_->append(op, std::move(inputs), location_)[0]; }

  Value time_at_substep(Value time) {
    if (!module_.loop) return emit(Op::Earlier, {time, after_});
    const Value earlier = emit(Op::Sub, {time, after_});
    const Value wraps = emit(Op::LessEqual, {earlier, constant(-1e-6F)});
    const Value wrapped = emit(Op::Add, {earlier, constant(module_.duration)});
    return emit(Op::Select, {wraps, wrapped, earlier});
  }

  Value at_substep(Value value) {
    using vm::StepValue;
    const auto is_among = [&](StepValue first, StepValue last) {
      return value >= step_value(first) && value <= step_value(last);
    };
    // Its rate of change is this many floats further on.
    const auto taken_back = [&](std::size_t offset) {
      return emit(Op::Sub,
                  {value, emit(Op::Mul, {in_bank(Bank::Step, value.index, offset), after_})});
    };
    if (value == step_value(StepValue::Time)) return time_at_substep(value);
    if (value == step_value(StepValue::StepKey))
      return emit(Op::Select, {after_, emit(Op::Hash, {value, after_}), value});
    if (is_among(StepValue::TurnX, StepValue::TurnW)) return taken_back(4);
    const bool is_attach_point =
        value.index >= vm::kStepValues && (value.index - vm::kStepValues) % vm::kAttachValues < 3;
    return is_attach_point || is_among(StepValue::OriginX, StepValue::OriginZ) ? taken_back(3)
                                                                               : value;
  }

  const Module& module_;
  const Value after_ = input_value(vm::Input::After);
  const Value dt_ = input_value(vm::Input::Dt);
  Value remaining_;  // from the start of the substep to the end of the step
  std::map<Value, Value> found_;
  Code* out_ = nullptr;
  Location location_;
};

}  // namespace

void follow_substeps(Module& module) {
  for (EmitterIr& emitter : module.emitters) {
    if (std::isinf(emitter.longest_step)) continue;
    Code& code = emitter[Stream::Update];
    const std::vector<bool> lasting = lasting_instructions(code);
    SubstepValues values(module);
    std::size_t index = 0;
    rewrite(code, [&](Code& out, const Instruction& each) {
      if (index == 0) values.begin(out, each.location);
      return lasting[index++] ? values.rewrite(out, each)
                              : out.append(each.op, each.inputs, each.location);
    });
    count_ops(module, code.instructions.size() - lasting.size(), emitter.location);
  }
}

}  // namespace mote::compiler
