#include "compiler/src/analysis/ranges.hpp"

#include <fmt/format.h>

#include <numeric>

#include "vm/src/program/given.hpp"

namespace mote::compiler {
namespace {

void merge(std::map<Value, Interval>& slots, Value slot, const Interval& range) {
  const auto [entry, is_new] = slots.try_emplace(slot, range);
  if (!is_new) entry->second = hull(entry->second, range);
}

// Every value that depends on a name holds a copy, so a very long one is cut short.
std::string quoted_culprit(std::string_view name) { return fmt::format("'{:.64}'", name); }

}  // namespace

Ranges::Ranges(const Module& module, float unknown_limit)
    : module_(module), unknown_(unknown_limit), emitters_(module.emitters.size()) {
  add_params();
  std::vector<std::size_t> order(module.emitters.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t each) { return module.emitters[each].level; });
  for (const std::size_t index : order) seed_inherited(index);
  // A range takes a round to cross each Attribute in a chain. A small effect can afford them all.
  constexpr std::size_t kAffordableOps = 500'000;
  constexpr std::size_t kFewestRounds = 6;
  std::size_t ops = 1;
  for (const EmitterIr& emitter : module.emitters)
    ops += emitter[Stream::Update].instructions.size();
  for (const std::size_t index : order)
    analyse(index, std::max(kAffordableOps / ops, kFewestRounds));
}

void Ranges::add_params() {
  for (const auto& [name, layout] : module_.params) {
    for (std::size_t i = 0; i < layout.width; ++i) {
      Interval range = {std::isinf(layout.min[i]) ? -unknown_ : layout.min[i],
                        std::isinf(layout.max[i]) ? unknown_ : layout.max[i]};
      if (!range.finite()) {
        range.culprit = fmt::format("Param {}, which has no {}", quoted_culprit(name),
                                    std::isinf(range.high) ? "max" : "min");
      }
      params_.push_back(hull(range, {layout.value[i], layout.value[i]}));
    }
  }
}

// A child that comes no later than its parent may inherit anything, and one that also gives birth
// by itself may inherit zeros.
void Ranges::seed_inherited(std::size_t index) {
  const EmitterIr& emitter = module_.emitters[index];
  const auto seed = [&](std::size_t child, const Interval& range) {
    for (std::uint32_t i = 0; i < module_.emitters[child].inherited; ++i) {
      merge(emitters_[child].slots, inherited_value(i), range);
    }
  };
  if (emitter.counters != 0 || !emitter.inlets.empty()) seed(index, {0, 0});
  for (const InletIr& inlet : emitter.inlets) {
    const bool is_attribute = !inlet.name.starts_with(vm::kGivenMark);
    const Interval given = {-unknown_, unknown_,
                            is_attribute ? quoted_culprit(inlet.name) + ", which the game may give"
                                         : "a birth from the game"};
    for (std::uint32_t i = 0; i < inlet.width + (is_attribute ? 1 : 0); ++i) {
      const bool is_flag = is_attribute ? i == inlet.width : inlet.width == 1;
      merge(emitters_[index].slots, inherited_value(inlet.first + i),
            is_flag ? Interval{0, 1} : given);
    }
  }
  for_each_emit(emitter, [&](Stream, const Instruction& emit) {
    if (module_.emitters[emit_target(emit)].level > emitter.level) return;
    seed(emit_target(emit), {-kInfinity, kInfinity, "a value inherited round a cycle"});
  });
}

Interval Ranges::of(std::size_t emitter, Stream stream, Value value) const {
  const auto not_negative = [&](const char* culprit) { return Interval{0, unknown_, culprit}; };
  const auto anything = [&](const char* culprit) { return Interval{-unknown_, unknown_, culprit}; };
  const auto time = [&] {
    return module_.loop ? Interval{0, module_.duration} : not_negative("'time'");
  };
  constexpr float kLongestStep = 3600;  // seconds; the most that a world can be set to
  const Interval dt = {0, kLongestStep};
  switch (value.bank) {
    case Bank::Constant:
      if (std::isnan(value.number())) return {-kInfinity, kInfinity, "a NaN"};
      return {value.number(), value.number()};
    case Bank::Param: return params_[value.index];
    case Bank::Register:
      return emitters_[emitter].temps[static_cast<std::size_t>(stream)][value.index];
    case Bank::Step:
      if (value == step_value(vm::StepValue::Time)) return time();
      if (value == step_value(vm::StepValue::Dt)) return dt;
      if (value == step_value(vm::StepValue::ViewDistance)) return anything("'viewDistance'");
      return anything("the instance's motion");
    default: break;
  }
  if (value == input_value(vm::Input::Dt) || value == input_value(vm::Input::After)) return dt;
  if (value == input_value(vm::Input::Time)) {
    // No rate counts past the duration, though the middle of its last cell may lie there.
    const bool ends = stream == Stream::Tick && std::isfinite(module_.duration);
    return ends ? Interval{0, module_.duration + 0.01F} : time();
  }
  if (value.bank == Bank::Input && !is_inherited(value)) {
    return not_negative("'id'");
  }
  const auto found = emitters_[emitter].slots.find(value);
  return found != emitters_[emitter].slots.end() ? found->second : Interval{0, 0};
}

void Ranges::run(std::size_t emitter, Stream stream) {
  const Code& code = module_.emitters[emitter][stream];
  std::vector<Interval>& temps = emitters_[emitter].temps[static_cast<std::size_t>(stream)];
  temps.resize(code.temps);
  std::vector<Interval> inputs;
  for (const Instruction& instruction : code.instructions) {
    if (vm::output_count(instruction.info()) == 0) continue;
    if (instruction.op == Op::ParentValue) {
      const Value channel = in_bank(Bank::Channel, instruction.input("channel")[0].index);
      temps[instruction.first_temp] =
          hull(of(emitter, stream, instruction.input("last")[0]),
               of(instruction.input("emitter")[0].index, stream, channel));
      continue;
    }
    inputs.clear();
    for (const Value input : instruction.inputs) inputs.push_back(of(emitter, stream, input));
    std::ranges::move(output_ranges(module_, instruction, inputs, unknown_),
                      temps.begin() + instruction.first_temp);
  }
}

bool Ranges::merge_stores(std::size_t emitter, Stream stream, Growth growth) {
  const EmitterIr& ir = module_.emitters[emitter];
  std::map<Value, Interval>& slots = emitters_[emitter].slots;
  bool grew = false;
  for (const Store& store : ir[stream].stores) {
    Interval range = of(emitter, stream, store.value);
    const auto old = slots.find(store.slot);
    if (old != slots.end() && range.within(old->second.low, old->second.high)) continue;
    grew = true;
    if (growth == Growth::Widened && old != slots.end()) {
      if (range.low < old->second.low) range.low = range.low >= 0 ? 0 : -kInfinity;
      if (range.high > old->second.high) range.high = kInfinity;
      range.culprit = quoted_culprit(ir.channels[store.slot.index]);
    }
    merge(slots, store.slot, range);
  }
  return grew;
}

void Ranges::hand_down(std::size_t emitter) {
  for_each_emit(module_.emitters[emitter], [&](Stream stream, const Instruction& emit) {
    const std::span<const Value> ends = emit.input("inherited");
    std::map<Value, Interval>& child_slots = emitters_[emit_target(emit)].slots;
    for (std::size_t i = 0; i < ends.size(); ++i)
      merge(child_slots, inherited_value(i / 2), of(emitter, stream, ends[i]));
  });
}

void Ranges::give_up_on_changing_channels(std::size_t emitter) {
  const EmitterIr& ir = module_.emitters[emitter];
  for (const Store& store : ir[Stream::Update].stores) {
    emitters_[emitter].slots[store.slot] = {-kInfinity, kInfinity,
                                            quoted_culprit(ir.channels[store.slot.index])};
  }
}

void Ranges::analyse(std::size_t emitter, std::size_t most_rounds) {
  for (const Stream stream : {Stream::Setup, Stream::Tick, Stream::Init}) {
    run(emitter, stream);
    merge_stores(emitter, stream, Growth::Exact);
  }
  constexpr std::size_t kExactRounds = 2;
  for (std::size_t round = 0;; ++round) {
    if (round == most_rounds) give_up_on_changing_channels(emitter);
    run(emitter, Stream::Update);
    const Growth growth = round < kExactRounds ? Growth::Exact : Growth::Widened;
    if (!merge_stores(emitter, Stream::Update, growth)) break;
  }
  run(emitter, Stream::Draw);
  hand_down(emitter);
}

}  // namespace mote::compiler
