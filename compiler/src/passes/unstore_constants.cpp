#include "compiler/src/ir/transplant.hpp"
#include "compiler/src/passes/passes.hpp"

namespace mote::compiler {

// A birth value that read a parameter, the time or the transform stays stored, since those change.
void unstore_constants(EmitterIr& emitter) {
  Code preamble;
  const Transplant from_init(emitter[Stream::Init], preamble, [](Value) { return std::nullopt; });
  std::map<Value, Value> constants;
  for (const Store& store : emitter[Stream::Init].stores) {
    if (const std::optional<Value> value = from_init(store.value)) constants[store.slot] = *value;
  }
  for (const Store& store : emitter[Stream::Update].stores) constants.erase(store.slot);
  for (const Stream stream : {Stream::Update, Stream::Draw}) {
    replace_channels(emitter[stream], preamble, constants);
  }
}

}  // namespace mote::compiler
