#include <cmath>
#include <map>

#include "compiler/src/passes/passes.hpp"

namespace mote::compiler {
namespace {

// Seconds. Up to this, an age at 60 steps a second is out by under 0.023%.
constexpr float kLongestPlainLife = 128;
constexpr float kShortestEpoch = 16;

// Whole births that are taken from an Emit's integral.
constexpr float kEmittedSpan = 4096;

// A trail's ring of points must come round in it.
float epoch_length(const Code& update) {
  const auto point = std::ranges::find(update.instructions, Op::TrailPoint, &Instruction::op);
  if (point == update.instructions.end()) return kShortestEpoch;
  const float round = point->input("slots")[0].number() * point->input("interval")[0].number();
  return round * std::ceil(kShortestEpoch / round);
}

// The age is `epochs` × their length + the age channel, which once it has passed one epoch stays
// below two. Kernels that take an age for a trail, a streak or a beam get the channel alone.
class AgeSplitter {
 public:
  AgeSplitter(EmitterIr& emitter, Value age)
      : emitter_(emitter),
        age_(age),
        epochs_(emitter.add_channel(std::string(kEpochsChannel), constant(0))),
        length_(constant(epoch_length(emitter[Stream::Update]))) {}

  void split() {
    for (const Stream stream : {Stream::Update, Stream::Draw}) {
      wholes_.clear();
      rewrite(emitter_[stream], [&](Code& out, const Instruction& each) {
        out_ = &out;
        location_ = each.location;
        return rewritten(each);
      });
    }
    out_ = &emitter_[Stream::Update];
    for (Store& store : out_->stores) {
      const std::string& name = emitter_.channels[store.slot.index];
      store.value = store.slot == age_ ? kept_age_ : whole(store.value);
      if (name == "emitted") store.value = wrapped(store.value, kEmittedSpan);
      if (store.slot == emitter_.channel("rotation") && !is_read(store.value))
        store.value = wrapped(store.value, vm::kRotationSpan);
    }
    out_->stores.push_back({epochs_, kept_epochs_});
  }

 private:
  Value emit(Op op, Values inputs) { return out_->append(op, std::move(inputs), location_)[0]; }

  // The particle's whole age if `value` is a part of it, or else `value`.
  Value whole(Value value) {
    if (value == age_ && !wholes_.contains(age_))
      wholes_[age_] = emit(Op::MulAdd, {epochs_, length_, age_});
    const auto found = wholes_.find(value);
    return found != wholes_.end() ? found->second : value;
  }

  [[nodiscard]] bool is_read(Value value) const {
    return std::ranges::any_of(out_->instructions, [&](const Instruction& each) {
      return std::ranges::count(each.inputs, value) != 0;
    });
  }

  Value wrapped(Value value, float span) {
    const Value is_small = emit(Op::Less, {emit(Op::Abs, {value}), constant(span)});
    return emit(Op::Select, {is_small, value, emit(Op::Mod, {value, constant(span)})});
  }

  Values rewritten(const Instruction& instruction) {
    Values inputs = instruction.inputs;
    for (Value& input : inputs) input = whole(input);
    const auto give = [&](std::string_view name, Value value) {
      inputs[instruction.input_index(name)] = value;
    };
    switch (instruction.op) {
      case Op::Integrate:
      case Op::Trail:
      case Op::Streak:
      case Op::Beam: give("age", age_); break;
      case Op::TrailPoint:
        give("ageBefore", age_);
        give("age", aged_);
        break;
      case Op::Emit:
        if (emit_moment(instruction) == vm::EmitOn::Alive &&
            instruction.input("emittedBefore")[0].is_temp()) {
          // Its rate is fixed, and its integral is the rate times the age.
          const Value rate = instruction.input("rate")[0];
          const Value earlier = emit(Op::Remainder, {emit(Op::Mul, {rate, length_}),
                                                     constant(kEmittedSpan), epochs_, constant(0)});
          give("emittedBefore", emit(Op::MulAdd, {age_, rate, earlier}));
          give("emitted", emit(Op::MulAdd, {aged_, rate, earlier}));
        }
        break;
      default: break;
    }
    Values outputs = out_->append(instruction.op, std::move(inputs), location_);
    if (instruction.op == Op::Integrate) carry(outputs.back());
    return outputs;
  }

  void carry(Value aged) {
    aged_ = aged;
    const Value passed = emit(Op::Floor, {emit(Op::Div, {aged, length_})});
    const Value carried = emit(Op::Max, {emit(Op::Sub, {passed, constant(1)}), constant(0)});
    kept_age_ = emit(Op::Sub, {aged, emit(Op::Mul, {carried, length_})});
    kept_epochs_ = emit(Op::Add, {epochs_, carried});
    wholes_[aged] = emit(Op::MulAdd, {kept_epochs_, length_, kept_age_});
  }

  EmitterIr& emitter_;
  Value age_;
  Value epochs_;
  Value length_;
  Value aged_;  // the age channel after Integrate; and then after whole epochs are carried
  Value kept_age_;
  Value kept_epochs_;
  std::map<Value, Value> wholes_;
  Code* out_ = nullptr;
  Location location_;
};

}  // namespace

void keep_age_precise(Module& module) {
  for (EmitterIr& emitter : module.emitters) {
    const std::optional<Value> age = emitter.channel("age");
    if (!age || emitter.longest_life <= kLongestPlainLife) continue;
    AgeSplitter(emitter, *age).split();
  }
}

}  // namespace mote::compiler
