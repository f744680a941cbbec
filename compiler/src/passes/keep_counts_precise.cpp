// A value is "counted" if it is a multiple of `id` or of an age's epochs, plus anything.

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "compiler/src/ir/constants.hpp"
#include "compiler/src/passes/passes.hpp"
#include "compiler/src/passes/periodic.hpp"

namespace mote::compiler {
namespace {

// Of an expression that is followed back to its counts. Each level may double the work.
constexpr int kDeepestCount = 8;

const Value kIdInput = input_value(vm::Input::Id);
const Value kIdLowInput = input_value(vm::Input::IdLow);

// For each count, the value that holds what its float lacks.
using Lows = std::map<Value, Value>;

// Those of the update and draw streams.
Lows stored_counts(EmitterIr& emitter) {
  Lows lows;
  if (const std::optional<Value> epochs = emitter.channel(kEpochsChannel))
    lows[*epochs] = constant(0);
  if (const std::optional<Value> id = emitter.channel("id"))
    lows[*id] = emitter.add_channel("id.low", kIdLowInput);
  return lows;
}

// Gives a child that inherits its parent's `id` the rest of it too. Returns each init stream's
// counts.
std::vector<Lows> inherit_counts(Module& module, const std::vector<Lows>& stored) {
  const auto low_of = [&](std::size_t emitter, Value value) {
    if (value == kIdInput) return kIdLowInput;
    return stored[emitter].contains(value) ? stored[emitter].at(value) : constant(0);
  };
  const auto for_each_handover = [&](auto visit) {
    for (std::size_t parent = 0; parent < module.emitters.size(); ++parent) {
      for (Code& code : module.emitters[parent].streams) {
        for (Instruction& each : code.instructions) {
          if (vm::is_emit(each.op)) visit(parent, each);
        }
      }
    }
  };
  std::vector<std::set<std::size_t>> ids(module.emitters.size());
  for_each_handover([&](std::size_t parent, const Instruction& emit) {
    const std::span<const Value> ends = emit.input("inherited");
    for (std::size_t at = 0; at < ends.size(); at += 2) {
      if (low_of(parent, ends[at]) != constant(0)) ids[emit_target(emit)].insert(at / 2);
    }
  });
  for_each_handover([&](std::size_t parent, Instruction& emit) {
    for (const std::size_t index : ids[emit_target(emit)])
      emit.inputs.insert(emit.inputs.end(), 2, low_of(parent, emit.input("inherited")[2 * index]));
  });
  std::vector<Lows> born(module.emitters.size(), {{kIdInput, kIdLowInput}});
  for (std::size_t child = 0; child < born.size(); ++child) {
    for (const std::size_t index : ids[child])
      born[child][inherited_value(index)] = inherited_value(module.emitters[child].inherited++);
  }
  return born;
}

class CountReducer {
 public:
  // `init` is null for the init stream itself, and else has rewritten that.
  CountReducer(Module& module, EmitterIr& emitter, Lows lows, CountReducer* init)
      : module_(module), emitter_(emitter), lows_(std::move(lows)), init_(init) {
    for (const auto& [count, low] : lows_) counted_.insert(count);
    if (init == nullptr) return;
    for (const Store& store : emitter[Stream::Init].stores) {
      if (init->counted_.contains(store.value) &&
          emitter[Stream::Update].stored_in(store.slot) == nullptr)
        counted_.insert(store.slot);
    }
  }

  void reduce(Code& code) {
    const std::optional<Value> epochs = emitter_.channel(kEpochsChannel);
    const Value* const kept = epochs ? code.stored_in(*epochs) : nullptr;
    const Value kept_epochs = kept != nullptr && kept->is_temp() ? *kept : Value();
    rewrite(code, [&](Code& out, const Instruction& each) {
      out_ = &out;
      location_ = each.location;
      Values outputs = out.append(each.op, reduced_inputs(each), location_);
      if (outputs.size() != 1) return outputs;
      if (each.outputs()[0] == kept_epochs) lows_[outputs[0]] = constant(0);
      note(out.instructions.back());
      return outputs;
    });
    out_ = &code;
  }

 private:
  [[nodiscard]] Value known(Value value) const {
    const auto found = constants_.find(value);
    return found != constants_.end() ? found->second : value;
  }

  [[nodiscard]] std::optional<Value> folded(Op op, Values inputs) const {
    for (Value& input : inputs) input = known(input);
    const std::optional<Values> results = evaluate(module_, op, inputs);
    return results ? std::optional(results->front()) : std::nullopt;
  }

  Value emit(Op op, const Values& inputs) {
    if (const std::optional<Value> result = folded(op, inputs)) return *result;
    count_ops(module_, 1, location_);
    return out_->append(op, inputs, location_)[0];
  }

  Value times(Value value, Value factor) {
    if (known(value) == constant(1)) return known(factor);
    return factor == constant(1) ? value : emit(Op::Mul, {value, factor});
  }

  [[nodiscard]] bool keeps_count(const Instruction& instruction) const {
    const auto is = [&](std::size_t input) { return counted_.contains(instruction.inputs[input]); };
    switch (instruction.op) {
      case Op::Init:
      case Op::Set:
      case Op::Neg:
      case Op::Abs:
      case Op::Round:
      case Op::Floor: return is(0);
      case Op::Add:
      case Op::Sub: return is(0) || is(1);
      case Op::Mul: return is(0) != is(1);
      case Op::MulAdd: return !(is(0) && is(1)) && (is(0) || is(1) || is(2));
      case Op::Div: return is(0) && !is(1);
      case Op::Select: return is(1) || is(2);
      default: return false;
    }
  }

  void note(const Instruction& instruction) {
    const Value result = instruction.outputs()[0];
    if (keeps_count(instruction)) {
      counted_.insert(result);
    } else if (const std::optional<Value> number = folded(instruction.op, instruction.inputs)) {
      constants_[result] = *number;
    }
  }

  // The inputs of the instruction that gave `value`, if it is of this op.
  [[nodiscard]] std::optional<Values> made_by(Value value, Op op) const {
    if (!value.is_temp()) return std::nullopt;
    const Instruction& source = out_->instructions[out_->producer(value)];
    return source.op == op ? std::optional(source.inputs) : std::nullopt;
  }

  // Of a Sub: x − floor(x), and x − floor(x / k) × k.
  void reduce_remainder(Values& inputs) {
    const auto is_floor_of = [&](Value value, std::optional<Value> divisor) {
      const std::optional<Values> whole = made_by(value, Op::Floor);
      if (!whole || !divisor) return whole && whole->front() == inputs[0];
      const std::optional<Values> share = made_by(whole->front(), Op::Div);
      return share && share->front() == inputs[0] && known(share->back()) == *divisor;
    };
    if (is_floor_of(inputs[1], std::nullopt)) {
      inputs[0] = reduced(inputs[0], constant(1), constant(1), 0);
      inputs[1] = emit(Op::Floor, {inputs[0]});
      return;
    }
    const std::optional<Values> factors = made_by(inputs[1], Op::Mul);
    for (std::size_t side = 0; factors && side < 2; ++side) {
      const Value period = known((*factors)[1 - side]);
      if (!is_floor_of((*factors)[side], period)) continue;
      inputs[0] = reduced(inputs[0], constant(1), period, 0);
      inputs[1] = emit(Op::Mul, {emit(Op::Floor, {emit(Op::Div, {inputs[0], period})}), period});
      return;
    }
  }

  Values reduced_inputs(const Instruction& instruction) {
    Values inputs = instruction.inputs;
    for_each_periodic_input(instruction, [&](std::size_t index, Value period) {
      if (!counted_.contains(period))
        inputs[index] = reduced(inputs[index], constant(1), known(period), 0);
    });
    if (instruction.op == Op::Sub && counted_.contains(inputs[1])) reduce_remainder(inputs);
    return inputs;
  }

  // A rate such as 0.1 is taken as the fraction that was written, and not as the float near it.
  Value reduced_count(Value count, Value rate, Value period) {
    for (const double parts : {1, 10, 100, 1000}) {
      const double whole = std::round(rate.number() * parts);
      if (!rate.is_constant() || static_cast<float>(whole / parts) != rate.number()) continue;
      if (parts == 1) break;
      const Value divisor = constant(static_cast<float>(parts));
      return emit(Op::Div, {reduced_count(count, constant(static_cast<float>(whole)),
                                          times(period, divisor)),
                            divisor});
    }
    return emit(Op::Remainder, {rate, period, count, lows_.at(count)});
  }

  // It is worked out at birth, and stored in place of the count.
  Value reduced_channel(Value channel, Value rate, Value period) {
    const auto [entry, is_new] = init_->channels_.try_emplace({channel, rate, period});
    if (is_new) {
      const Value first =
          init_->reduced(*emitter_[Stream::Init].stored_in(channel), rate, period, 0);
      entry->second = emitter_.add_channel(
          fmt::format("{}.phase{}", emitter_.channels[channel.index], init_->channels_.size()),
          first);
    }
    return entry->second;
  }

  // `rate` × `value`, less whole periods.
  Value reduced(Value value, Value rate, Value period, int depth) {
    if (!counted_.contains(value) || depth > kDeepestCount) return times(value, rate);
    if (value.bank == Bank::Channel && rate.is_constant() && period.is_constant() &&
        emitter_[Stream::Update].stored_in(value) == nullptr)
      return reduced_channel(value, rate, period);
    if (lows_.contains(value)) return reduced_count(value, rate, period);
    if (!value.is_temp()) return times(value, rate);

    const Op op = out_->instructions[out_->producer(value)].op;
    const Values in = out_->instructions[out_->producer(value)].inputs;
    const auto part = [&](std::size_t input) {
      return reduced(in[input], rate, period, depth + 1);
    };
    const auto product = [&] {
      const std::size_t count = counted_.contains(in[0]) ? 0 : 1;
      if (made_by(in[1 - count], Op::Sign)) return emit(Op::Mul, {in[1 - count], part(count)});
      return reduced(in[count], times(rate, known(in[1 - count])), period, depth + 1);
    };
    const auto is_whole = [](Value number) {
      return number.is_constant() && number.number() == std::floor(number.number());
    };
    // The parts of a braced list are worked out in order.
    switch (op) {
      case Op::Neg: return emit(op, {part(0)});
      case Op::Abs: return emit(Op::Mul, {emit(Op::Sign, {in[0]}), part(0)});
      case Op::Add:
      case Op::Sub: return emit(op, {part(0), part(1)});
      case Op::Select: return emit(op, {in[0], part(1), part(2)});
      case Op::Mul: return product();
      case Op::MulAdd: return emit(Op::Add, {product(), part(2)});
      case Op::Div:
        return emit(op, {reduced(in[0], rate, times(period, known(in[1])), depth + 1), in[1]});
      case Op::Round:
      case Op::Floor:
        if (!is_whole(rate) || !is_whole(period)) return times(value, rate);
        return times(
            emit(op, {reduced(in[0], constant(1),
                              op == Op::Round ? times(period, constant(2)) : period, depth + 1)}),
            rate);
      default: return part(0);
    }
  }

  Module& module_;
  EmitterIr& emitter_;
  Lows lows_;
  CountReducer* init_;
  std::set<Value> counted_;
  std::map<Value, Value> constants_;
  std::map<std::tuple<Value, Value, Value>, Value> channels_;  // that `reduced_channel` has added
  Code* out_ = nullptr;
  Location location_;
};

}  // namespace

void keep_counts_precise(Module& module) {
  std::vector<Lows> stored;
  stored.reserve(module.emitters.size());
  for (EmitterIr& emitter : module.emitters) stored.push_back(stored_counts(emitter));
  const std::vector<Lows> born = inherit_counts(module, stored);
  for (std::size_t index = 0; index < born.size(); ++index) {
    EmitterIr& emitter = module.emitters[index];
    CountReducer init(module, emitter, born[index], nullptr);
    init.reduce(emitter[Stream::Init]);
    for (const Stream stream : {Stream::Update, Stream::Draw})
      CountReducer(module, emitter, stored[index], &init).reduce(emitter[stream]);
  }
}

}  // namespace mote::compiler
