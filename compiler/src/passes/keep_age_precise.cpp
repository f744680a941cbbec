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
  const auto point = std::ranges::find_if(update.instructions, [](const Instruction& each) {
    return each.op == Op::TrailPoint || each.op == Op::BentTrailPoint;
  });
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
    for (const Stream stream : {Stream::Draw, Stream::Update}) {
      wholes_.clear();
      const Code original = emitter_[stream];
      rewrite(emitter_[stream], [&](Code& out, const Instruction& each) {
        out_ = &out;
        location_ = each.location;
        if (stream == Stream::Update && out.instructions.empty()) begin_update(original);
        return rewritten(each);
      });
    }
    out_ = &emitter_[Stream::Update];
    for (Store& store : out_->stores) {
      const std::string& name = emitter_.channels[store.slot.index];
      store.value = store.slot == age_ ? aged_ : whole(store.value);
      if (name == "emitted") store.value = wrapped(store.value, kEmittedSpan);
      if (store.slot == emitter_.channel("rotation") && !is_read(store.value))
        store.value = wrapped(store.value, vm::kRotationSpan);
    }
    out_->stores.push_back({epochs_, counted_});
  }

 private:
  Value emit(Op op, Values inputs) { return out_->append(op, std::move(inputs), location_)[0]; }

  // The particle's whole age if `value` is a part of it, or else `value`.
  Value whole(Value value) {
    if (value != age_ && value != aged_) return value;
    if (!wholes_.contains(value)) wholes_[value] = emit(Op::MulAdd, {counted_, length_, value});
    return wholes_[value];
  }

  // Nothing may come between Integrate and KillAge, which then run as one kernel.
  void begin_update(const Code& original) {
    counted_ = emit(Op::Epochs, {length_, epochs_, age_});
    for (const Instruction& each : original.instructions) {
      if (each.op == Op::KillAge && !each.inputs[0].is_temp())
        lives_left_[each.inputs[0]] =
            emit(Op::MulAdd, {counted_, constant(-length_.number()), each.inputs[0]});
    }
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
    if (instruction.op == Op::KillAge && inputs[1] == aged_ && lives_left_.contains(inputs[0]))
      return out_->append(Op::KillAge, {lives_left_[inputs[0]], aged_}, location_);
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
      case Op::BentTrailPoint:
        give("ageBefore", age_);
        give("age", aged_);
        break;
      case Op::TimedEmit:
        give("ageBefore", age_);
        give("epoch", emit(Op::Mul, {counted_, length_}));
        break;
      case Op::Emit:
        if (emit_moment(instruction) == vm::EmitOn::Alive &&
            instruction.input("emittedBefore")[0].is_temp()) {
          // Its rate is fixed, and its integral is the rate times the age.
          const Value rate = instruction.input("rate")[0];
          const Value earlier =
              emit(Op::Remainder,
                   {emit(Op::Mul, {rate, length_}), constant(kEmittedSpan), counted_, constant(0)});
          give("emittedBefore", emit(Op::MulAdd, {age_, rate, earlier}));
          give("emitted", emit(Op::MulAdd, {aged_, rate, earlier}));
        }
        break;
      default: break;
    }
    Values outputs = out_->append(instruction.op, std::move(inputs), location_);
    if (instruction.op == Op::Integrate) aged_ = outputs.back();
    return outputs;
  }

  EmitterIr& emitter_;
  Value age_;
  Value epochs_;
  Value length_;
  Value counted_ = epochs_;  // the epochs, as the stream sees them
  Value aged_ = age_;        // the age channel after Integrate
  std::map<Value, Value>
      lives_left_;  // for each life that is known before that: what is left after the epochs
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
