#include "compiler/src/ir/transplant.hpp"
#include "compiler/src/passes/passes.hpp"

namespace mote::compiler {
namespace {

// Has `target` compute what it can of `code`, and `code` read the results as uniforms.
void hoist(EmitterIr& emitter, Code& code, Stream target) {
  Code& earlier = emitter[target];
  const Transplant hoisted(code, earlier, [&](Value value) -> std::optional<Value> {
    const bool per_step = value.bank == Bank::Step || value.bank == Bank::Uniform;
    const bool known = value.bank == Bank::Param || (per_step && target == Stream::Tick);
    return known ? std::optional(value) : std::nullopt;
  });
  std::map<Value, Value> slots;
  for (const Store& store : earlier.stores) slots.emplace(store.value, store.slot);
  const auto read_uniform = [&](Value& value) {
    const std::optional<Value> result = value.is_temp() ? hoisted(value) : std::nullopt;
    if (!result) return;
    if (const auto stored = slots.find(*result); stored != slots.end()) {
      value = stored->second;
    } else if (emitter.uniforms < vm::kMaxUniforms) {  // with none left, the work stays where it is
      value = in_bank(Bank::Uniform, emitter.uniforms++);
      earlier.stores.push_back({value, *result});
      slots[*result] = value;
    }
  };
  for (Instruction& instruction : code.instructions) {
    const bool moved = !instruction.has_effect() && hoisted(instruction.outputs()[0]);
    if (!moved) std::ranges::for_each(instruction.inputs, read_uniform);
  }
  for (Store& store : code.stores) read_uniform(store.value);
  remove_dead_ops(code);
}

}  // namespace

void hoist_uniform_work(EmitterIr& emitter) {
  hoist(emitter, emitter[Stream::Tick], Stream::Setup);
  for (const Stream target : {Stream::Setup, Stream::Tick}) {
    for (const Stream stream : {Stream::Init, Stream::Update, Stream::Draw}) {
      hoist(emitter, emitter[stream], target);
    }
  }
}

}  // namespace mote::compiler
