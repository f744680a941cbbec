#include <set>

#include "compiler/src/ir/transplant.hpp"
#include "compiler/src/passes/passes.hpp"

namespace mote::compiler {

// Every particle is updated before it is first drawn, and parameters and step values stay as they
// are until the next step. So drawing can repeat any part of the update that used only those, the
// channels that did not change, and the new values of the channels that did. A trail that
// lingers is drawn after later steps too, so there it can rely on the channels alone.
void sink_draw_work(EmitterIr& emitter) {
  const Code& update = emitter[Stream::Update];
  std::set<Value> read_by_update;
  for_each_use(update, [&](Value value) { read_by_update.insert(value); });
  std::set<Value> changed;
  std::map<Value, Value> kept_in;  // a temp of the update, and the channel that must keep it anyway
  for (const Store& store : update.stores) {
    changed.insert(store.slot);
    if (read_by_update.contains(store.slot) && store.value.is_temp())
      kept_in[store.value] = store.slot;
  }

  const bool lingers =
      std::ranges::any_of(emitter[Stream::Draw].instructions, [](const Instruction& each) {
        return each.op == Op::Trail && each.input("lingers")[0] != constant(0);
      });

  Code preamble;
  const Transplant from_update(update, preamble, [&](Value value) -> std::optional<Value> {
    if (const auto kept = kept_in.find(value); kept != kept_in.end()) return kept->second;
    const bool gone = value.is_temp() || value.bank == Bank::Input || changed.contains(value) ||
                      (lingers && (value.bank == Bank::Param || value.bank == Bank::Step ||
                                   value.bank == Bank::Uniform));
    return gone ? std::nullopt : std::optional(value);
  });
  std::map<Value, Value> sunk;
  for (const Store& store : update.stores) {
    const std::optional<Value> value = from_update(store.value);
    // The runtime reads the position too, to draw between steps and to move the anchor.
    const bool is_position = emitter.channels[store.slot.index].starts_with("position.");
    if (value && !read_by_update.contains(store.slot) && !is_position) sunk[store.slot] = *value;
  }
  replace_channels(emitter[Stream::Draw], std::move(preamble), sunk);
}

}  // namespace mote::compiler
