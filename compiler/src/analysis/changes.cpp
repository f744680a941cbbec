#include "compiler/src/analysis/changes.hpp"

#include <cmath>

namespace mote::compiler {
namespace {

constexpr Change kPosition = {.by_position = 1, .varies = true};
constexpr Change kVelocity = {.by_velocity = 1, .varies = true};
constexpr Change kClock = {.by_time = 1, .varies = true};
constexpr Change kStepLength = {.size = kUsualStep, .brief = true};

Change scaled(Change change, float factor) {
  for (float* slope : {&change.by_position, &change.by_velocity, &change.by_time})
    *slope = *slope != 0 ? *slope * factor : 0;
  return change;
}

Change sum(const Change& a, const Change& b) {
  Change result = either(a, b);
  result.by_position = a.by_position + b.by_position;
  result.by_velocity = a.by_velocity + b.by_velocity;
  result.by_time = a.by_time + b.by_time;
  return result;
}

Change product(const Change& a, const Change& b) {
  Change result = sum(scaled(a, b.size), scaled(b, a.size));
  result.size = a.size * b.size;
  result.curved = result.curved || (a.varies && b.varies);
  result.rough = result.rough || (a.moves() && (b.moves() || b.open)) || (b.moves() && a.open);
  return result;
}

Change bent(Change change) {
  change.curved = change.varies;
  return change;
}

// Something that goes through `radians` of a wave for each unit of its input.
Change wave(const Change& input, float radians, float size) {
  Change result = bent(scaled(input, radians * size));
  result.size = size;
  result.pace = std::max(input.pace, input.by_time * radians);
  result.rough = input.rough || input.moves() || (input.open && input.varies);
  return result;
}

Change test_of(Change change) {
  change = scaled(change, 0);
  change.size = 1;
  change.rough = change.varies;
  change.is_test = true;
  return change;
}

}  // namespace

Change either(const Change& a, const Change& b) {
  return {.size = std::max(a.size, b.size),
          .by_position = std::max(a.by_position, b.by_position),
          .by_velocity = std::max(a.by_velocity, b.by_velocity),
          .by_time = std::max(a.by_time, b.by_time),
          .pace = std::max(a.pace, b.pace),
          .varies = a.varies || b.varies,
          .curved = a.curved || b.curved,
          .rough = a.rough || b.rough,
          .open = a.open || b.open,
          .remembers = a.remembers || b.remembers,
          .brief = a.brief || b.brief};
}

Changes::Changes(const Module& module, const Ranges& typical, std::size_t emitter)
    : module_(module),
      typical_(typical),
      emitter_(emitter),
      code_(module.emitters[emitter][Stream::Update]) {
  for (const auto& [name, layout] : module.params) {
    for (std::size_t i = 0; i < layout.width; ++i) {
      if (std::isinf(layout.min[i]) || std::isinf(layout.max[i]))
        open_params_.insert(in_bank(Bank::Param, layout.first, i));
    }
  }
  find_states();
  temps_.reserve(code_.temps);
  for (const Instruction& instruction : code_.instructions) {
    for (const Value output : instruction.outputs()) {
      Change change = of_output(instruction, output.index - instruction.first_temp);
      if (const auto state = states_.find(output); state != states_.end()) {
        const bool remembers = change.remembers && state->second.moves();
        change = state->second;
        change.remembers = remembers;
      } else if (!change.varies && !change.brief) {
        change.size = typical_size(output);
      }
      temps_.push_back(change);
    }
  }
}

void Changes::find_states() {
  const auto mark = [&](std::span<const Value> values, const Change& state) {
    for (const Value value : values) states_[value] = state;
  };
  states_ = {{step_value(vm::StepValue::Time), kClock},
             {step_value(vm::StepValue::Dt), kStepLength},
             {input_value(vm::Input::Dt), kStepLength},
             {step_value(vm::StepValue::StepKey), {.varies = true, .rough = true}}};
  Values set;
  for (const Instruction& each : code_.instructions) {
    if (each.op == Op::Set) set.push_back(each.outputs()[0]);
    if (each.op != Op::Integrate && each.op != Op::LimitSpeed && each.op != Op::Collide) continue;
    const Values outputs = each.outputs();
    mark(each.input("position"), kPosition);
    mark(std::span(outputs).first(3), kPosition);
    mark(std::span(outputs).subspan(3, 3), kVelocity);
    if (each.op != Op::Integrate) continue;
    mark(each.input("velocity"), kVelocity);
    mark(each.input("dt"), kStepLength);
    mark(each.input("age"), kClock);
    states_[outputs.back()] = kClock;
  }
  const std::set<Value> by_set = code_.dependents(0, set);
  for (const Store& store : code_.stores) {
    changing_.insert(store.slot);
    if (by_set.contains(store.value)) assigned_.insert(store.slot);
    const auto state = states_.find(store.slot);
    if (state != states_.end() && state->second.by_velocity == 0 && store.value.is_temp())
      states_[store.value] = state->second;
  }
}

float Changes::typical_size(Value value) const {
  const Interval range = typical_.of(emitter_, Stream::Update, value);
  return range.finite() ? std::max(-range.low, range.high) : 1;
}

Change Changes::of_input(Value value) const {
  const auto state = states_.find(value);
  Change change = state != states_.end() ? state->second : Change{.size = typical_size(value)};
  if (state == states_.end() && changing_.contains(value)) change.varies = change.rough = true;
  change.remembers = assigned_.contains(value);
  change.open = open_params_.contains(value);
  return change;
}

Change Changes::of(Value value) const {
  if (value.bank == Bank::Immediate) return {.size = 0};
  return value.is_temp() ? temps_[value.index] : of_input(value);
}

Change Changes::of(const Instruction& instruction, std::string_view input) const {
  Change all = {.size = 0};
  for (const Value value : instruction.input(input)) all = either(all, of(value));
  return all;
}

Change Changes::of_curve(const Instruction& instruction, Change input) const {
  const vm::Curve curve = module_.curves[instruction.inputs[0].index].view();
  float gap = curve.interpolation == vm::Interpolation::Step ? 0 : kInfinity;
  for (std::size_t key = 1; key < curve.key_count(); ++key)
    gap = std::min(gap, curve.input(key) - curve.input(key - 1));
  if (gap == 0) input.rough = input.varies;
  return wave(input, gap > 0 ? 2 / gap : 1, typical_size(instruction.outputs()[0]));
}

Change Changes::of_output(const Instruction& instruction, std::size_t output) const {
  const auto in = [&](std::size_t index) { return of(instruction.inputs[index]); };
  const auto all = [&] {
    Change result = {.size = 0};
    for (const Value input : instruction.inputs) result = either(result, of(input));
    return result;
  };
  switch (instruction.op) {
    case Op::Set:
    case Op::Neg: return in(0);
    case Op::Add:
    case Op::Sub:
    case Op::Earlier: return sum(in(0), in(1));
    case Op::Mul: return product(in(0), in(1));
    case Op::MulAdd: return sum(product(in(0), in(1)), in(2));
    case Op::Div: {
      Change inverse = scaled(in(1), 0);
      const bool is_known = !inverse.varies && inverse.size > 0;
      inverse.size = 1 / (is_known ? inverse.size : std::max(inverse.size, 1.0F));
      inverse.curved = inverse.rough = inverse.varies;
      return product(in(0), inverse);
    }
    case Op::Mix: return sum(either(in(0), in(1)), scaled(in(2), in(0).size + in(1).size));
    case Op::Random: {
      Change result = either(in(0), in(1));
      if (in(2).varies) result.varies = result.rough = result.curved = true;
      return result;
    }
    case Op::Sqrt: {
      const float root = std::sqrt(in(0).size);
      Change result = bent(scaled(in(0), root > 0 ? 0.5F / root : 0));
      result.size = root;
      return result;
    }
    case Op::Max:
      if (in(0).is_test && in(1).is_test) return test_of(all());
      [[fallthrough]];
    case Op::Min:
    case Op::Abs: return bent(all());
    case Op::Less:
    case Op::LessEqual: return test_of(all());
    case Op::Select: {
      Change result = either(either(in(1), in(2)), test_of(in(0)));
      result.size = std::max(in(1).size, in(2).size);
      return in(0).varies ? bent(result) : result;
    }
    case Op::Sin:
    case Op::Cos: return wave(in(0), 1, 1);
    case Op::Noise: return wave(all(), 3, 1);
    case Op::Curve:
    case Op::Gradient: return of_curve(instruction, in(1));
    case Op::LifeFraction: {
      const float life = typical_.of(emitter_, Stream::Update, instruction.inputs[1]).low;
      Change result = scaled(all(), 1 / std::max(life, kUsualStep));
      result.size = 1;
      return result;
    }
    case Op::Wind: return {};  // it is the same over most of the world
    case Op::ParentValue:
    case Op::Pace: return {.varies = true, .rough = true};  // what they keep does not build up
    case Op::ToWorld:
    case Op::ToInstance: return in(output);
    case Op::Turn:
    case Op::TurnBack: return of(instruction, "vector");
    default: {
      Change result = bent(all());
      result.size = 1;
      result.rough = result.varies;
      return result;
    }
  }
}

}  // namespace mote::compiler
