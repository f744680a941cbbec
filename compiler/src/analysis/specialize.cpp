#include "compiler/src/analysis/specialize.hpp"

#include "compiler/src/analysis/lasting_headings.hpp"
#include "compiler/src/analysis/ranges.hpp"

namespace mote::compiler {
namespace {

void mark_plain(const Ranges& ranges, std::size_t emitter, Instruction& billboard) {
  const auto is = [&](std::string_view name, float number, std::size_t component = 0) {
    return ranges.of(emitter, Stream::Draw, billboard, name, component).within(number, number);
  };
  bool plain = is("rotation", 0) && is("aspect", 1) && is("pivot", 0) && is("pivot", 0, 1) &&
               is("variant", 0) && is("tile", 0) && is("tile", 0, 2) && is("lit", 0) &&
               is("upright", 0);
  for (std::size_t channel = 0; channel < 4; ++channel) {
    constexpr float kRounding = 0.0005F;  // still rounds to a byte
    plain = plain && ranges.of(emitter, Stream::Draw, billboard, "color", channel)
                         .within(-kRounding, 1 + kRounding);
  }
  billboard.inputs[billboard.input_index("plain")] = immediate(plain);
}

}  // namespace

void specialize(Module& module) {
  const Ranges ranges(module, kInfinity);
  // Checking a value means computing it in the update stream too. That is not worth it for one that
  // could overflow only from an absurd position or parameter.
  const Ranges sane_ranges(module, 1e6F);
  for (std::size_t emitter = 0; emitter < module.emitters.size(); ++emitter) {
    drop_lasting_headings(ranges, emitter, module.emitters[emitter]);
    for (Instruction& instruction : module.emitters[emitter][Stream::Draw].instructions) {
      if (instruction.op == Op::Billboard) mark_plain(ranges, emitter, instruction);
    }
    for (Instruction& instruction : module.emitters[emitter][Stream::Update].instructions) {
      if (instruction.op == Op::Bounds) {
        // A bound on the size saves working the size out in the update stream too.
        const float reach = ranges.of(emitter, Stream::Update, instruction, "reach").high;
        if (std::isfinite(reach)) instruction.inputs[0] = constant(reach * 1.0001F);
      }
      if (instruction.op != Op::KillNonFinite) continue;
      constexpr std::ptrdiff_t kMotionValues = 6;  // position and velocity are always checked
      const auto finite = [&](Value value) {
        return sane_ranges.of(emitter, Stream::Update, value).finite();
      };
      Values& values = instruction.inputs;
      values.erase(std::remove_if(values.begin() + std::min(kMotionValues, std::ssize(values)),
                                  values.end(), finite),
                   values.end());
    }
  }
}

}  // namespace mote::compiler
