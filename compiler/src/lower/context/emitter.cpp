#include "compiler/src/lower/context/emitter.hpp"

#include <fmt/format.h>

namespace mote::compiler {

const Values& ParticleState::own(ParticleField field) const {
  if (!placed) return fields.at(field);
  return value_of(attributes.at(field == ParticleField::Position ? kOwnPosition : kOwnVelocity))
      .parts;
}

EmitterLowering::EmitterLowering(Lowering& lowering, std::size_t index)
    : effect(lowering),
      source(lowering.document.emitters[index]),
      ir(lowering.module.emitters[index]),
      init(lowering.module, ir[Stream::Init]),
      has_life(source.has(Op::KillAge)),
      nest(source.node.nest()) {}

Value EmitterLowering::sibling(const Builder& reader) {
  if (sibling_channel && &reader != &init) return *sibling_channel;
  const Value number = init(Op::Ordinal, input_value(vm::Input::Ordinal));
  if (&reader == &init) return number;
  return *(sibling_channel = ir.add_channel("sibling", number));
}

bool EmitterLowering::is_carried() const {
  return following || std::ranges::any_of(source.ops(Op::Axes),
                                          [](const Node* each) { return each->has("offset"); });
}

bool EmitterLowering::shows_moments() const {
  return std::ranges::any_of(children,
                             [](const Emission& each) { return each.on != vm::EmitOn::Birth; }) ||
         std::ranges::any_of(events,
                             [](const auto& each) { return each.second != vm::EventOn::Birth; });
}

Values EmitterLowering::add_channels(const std::string& name, const Values& value) {
  const std::string_view letters = name == "color" ? "rgba" : "xyzw";
  Values channels;
  for (std::size_t i = 0; i < value.size(); ++i) {
    channels.push_back(ir.add_channel(
        value.size() == 1 ? name : fmt::format("{}.{}", name, letters[i]), value[i]));
  }
  return channels;
}

}  // namespace mote::compiler
