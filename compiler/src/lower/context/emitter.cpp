#include "compiler/src/lower/context/emitter.hpp"

#include <fmt/format.h>

namespace mote::compiler {

EmitterLowering::EmitterLowering(Lowering& lowering, std::size_t index)
    : effect(lowering),
      source(lowering.document.emitters[index]),
      ir(lowering.module.emitters[index]),
      init(lowering.module, ir[Stream::Init]),
      has_life(source.has(Op::KillAge)) {}

Values EmitterLowering::add_channels(const std::string& name, const Values& value) {
  const std::string_view letters = name == "color" ? "rgba" : "xyzw";
  Values channels;
  for (std::size_t i = 0; i < value.size(); ++i) {
    channels.push_back(in_bank(Bank::Channel, ir.channels.size()));
    ir.channels.push_back(value.size() == 1 ? name : fmt::format("{}.{}", name, letters[i]));
    ir[Stream::Init].stores.push_back({channels.back(), value[i]});
  }
  return channels;
}

}  // namespace mote::compiler
