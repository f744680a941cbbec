#include "compiler/src/analysis/moment.hpp"

namespace mote::compiler {

Moment::Moment(const Module& module, const Ranges& ranges, std::size_t emitter, float t,
               Draws draws)
    : module_(module), ranges_(ranges), emitter_(emitter), t_(t), draws_(draws) {
  for (const auto& [name, layout] : module.params) {
    for (std::size_t i = 0; i < layout.width; ++i)
      slots_[in_bank(Bank::Param, layout.first, i)] = {layout.value[i], layout.value[i]};
  }
  const EmitterIr& ir = module.emitters[emitter];
  run(Stream::Setup);
  run(Stream::Init);
  for (const Store& store : ir[Stream::Update].stores) {
    if (store.value != store.slot) slots_.erase(store.slot);
  }
  run(Stream::Update);
  const std::optional<Value> age = ir.channel("age");
  const std::optional<Value> life = ir.channel("life");
  if (const Interval whole = life ? of(Stream::Draw, *life) : Interval();
      age && life && whole.finite())
    slots_[*age] = {t * whole.low, t * whole.high};
  run(Stream::Draw);
}

Interval Moment::of(Stream stream, Value value) const {
  if (value.is_temp()) return temps_[static_cast<std::size_t>(stream)][value.index];
  const auto found = slots_.find(value);
  return found != slots_.end() ? found->second : ranges_.of(emitter_, stream, value);
}

void Moment::run(Stream stream) {
  const Code& code = module_.emitters[emitter_][stream];
  std::vector<Interval>& temps = temps_[static_cast<std::size_t>(stream)];
  temps.resize(code.temps);
  std::vector<Interval> inputs;
  for (const Instruction& op : code.instructions) {
    if (vm::output_count(op.info()) == 0) continue;
    inputs.clear();
    for (const Value input : op.inputs) inputs.push_back(of(stream, input));
    if (op.op == Op::LifeFraction && stream != Stream::Init) {
      temps[op.first_temp] = {t_, t_};
    } else if (op.op == Op::Random) {
      temps[op.first_temp] = inputs[draws_ == Draws::Low ? 0 : 1];
    } else if (op.op == Op::ParentValue) {
      temps[op.first_temp] = ranges_.of(emitter_, stream, op.outputs()[0]);
    } else {
      std::ranges::move(output_ranges(module_, op, inputs, kInfinity),
                        temps.begin() + op.first_temp);
    }
  }
  std::vector<Interval> stored;
  for (const Store& store : code.stores) stored.push_back(of(stream, store.value));
  for (std::size_t i = 0; i < stored.size(); ++i) slots_[code.stores[i].slot] = stored[i];
}

}  // namespace mote::compiler
