#include "compiler/src/analysis/lasting_headings.hpp"

#include "compiler/src/lower/draw/headings.hpp"

namespace mote::compiler {
namespace {

// Drag × seconds. It leaves 2e-9 of a speed, which still has a direction.
constexpr float kMostSlowing = 20;

// Whether an emitter's particles can come to rest. One that a steady force turns round is still for
// an instant, which does not count.
class RestFinder {
 public:
  RestFinder(const Ranges& ranges, std::size_t index, const EmitterIr& emitter)
      : ranges_(ranges), index_(index), emitter_(emitter), update_(emitter[Stream::Update]) {}

  [[nodiscard]] bool can_rest(Value velocity_x) const {
    const Instruction* integrate = nullptr;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto store = std::ranges::find(
          update_.stores, in_bank(Bank::Channel, velocity_x.index, axis), &Store::slot);
      if (store == update_.stores.end()) return true;
      integrate = source_of(store->value);
      while (integrate != nullptr && leaves_moving(*integrate))
        integrate = source_of(integrate->input("velocity")[axis]);
      if (integrate == nullptr || integrate->op != Op::Integrate) return true;
    }
    return !is_pulled(*integrate) && !coasts(*integrate);
  }

 private:
  [[nodiscard]] Interval range(Value value) const {
    return ranges_.of(index_, Stream::Update, value);
  }

  [[nodiscard]] const Instruction* source_of(Value value) const {
    return value.is_temp() ? &update_.instructions[update_.producer(value)] : nullptr;
  }

  [[nodiscard]] bool leaves_moving(const Instruction& op) const {
    if (op.op == Op::LimitSpeed) return range(op.input("speed")[0]).low > 0;
    if (op.op != Op::Collide) return false;
    const std::span<const Value> materials = collide_materials(op);
    for (std::size_t kill = 3; kill < materials.size(); kill += 4) {
      if (!(range(materials[kill]).low > 0)) return false;
    }
    return true;
  }

  // Its forces are windless drag, and fields that always pull one way along some axis.
  [[nodiscard]] bool is_pulled(const Instruction& integrate) const {
    std::array<Interval, 3> pull;
    for (const Instruction* force = source_of(integrate.input("forces")[0]); force != nullptr;
         force = source_of(force->input("forces")[0])) {
      if (force->op != Op::ForceField && force->op != Op::Drag) return false;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Interval part = range(force->input(force->op == Op::Drag ? "wind" : "force")[axis]);
        if (force->op == Op::Drag && !part.within(0, 0)) return false;
        pull[axis] = {pull[axis].low + part.low, pull[axis].high + part.high};
      }
    }
    return std::ranges::any_of(pull,
                               [](const Interval& sum) { return sum.low > 0 || sum.high < 0; });
  }

  // It dies before drag can stop it, and no field can brake it and then let go.
  [[nodiscard]] bool coasts(const Instruction& integrate) const {
    float drag = 0;
    for (const Instruction* op = source_of(integrate.input("drag")[0]); op != nullptr;
         op = source_of(op->input("drag")[0])) {
      if (op->op != Op::Drag) return false;
      drag += range(op->input("amount")[0]).high;
    }
    Values changing;
    for (const Store& store : update_.stores) changing.push_back(store.slot);
    changing.push_back(step_value(vm::StepValue::Time));
    std::set<Value> varying = update_.dependents(0, changing);
    varying.insert(changing.begin(), changing.end());
    const auto brakes = [&](const Instruction& op) {
      return op.op == Op::ForceField && std::ranges::any_of(op.input("force"), [&](Value part) {
               return varying.contains(part);
             });
    };
    return (drag <= 0 || drag * emitter_.longest_life < kMostSlowing) &&
           std::ranges::none_of(update_.instructions, brakes);
  }

  const Ranges& ranges_;
  std::size_t index_;
  const EmitterIr& emitter_;
  const Code& update_;
};

}  // namespace

void drop_lasting_headings(const Ranges& ranges, std::size_t index, EmitterIr& emitter) {
  const Value velocity_x = *emitter.channel("velocity.x");
  std::optional<bool> can_rest;  // once it is asked
  std::vector<Instruction>& code = emitter[Stream::Draw].instructions;
  // A kept heading is three Selects in a row, from the present vector and its channels.
  for (auto x = code.begin(); x != code.end(); ++x) {
    if (x->op != Op::Select || x->inputs[2].bank != Bank::Channel) continue;
    const std::string& channel = emitter.channels[x->inputs[2].index];
    if (!channel.starts_with(kHeadingChannels) || !channel.ends_with(".x")) continue;
    const std::span<Instruction> selects(x, 3);
    bool is_velocity = true;
    for (std::size_t axis = 0; axis < 3; ++axis)
      is_velocity &= selects[axis].inputs[1] == in_bank(Bank::Channel, velocity_x.index, axis);
    if (is_velocity && !can_rest)
      can_rest = RestFinder(ranges, index, emitter).can_rest(velocity_x);
    if (is_velocity ? *can_rest : ranges.of(index, Stream::Draw, x->inputs[0]).low == 0) continue;
    for (Instruction& select : selects) select.inputs[0] = constant(1);
  }
}

}  // namespace mote::compiler
