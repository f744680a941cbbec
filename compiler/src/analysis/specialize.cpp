#include "compiler/src/analysis/specialize.hpp"

#include <limits>

#include "compiler/src/analysis/ranges.hpp"

namespace mote::compiler {
namespace {

void mark_plain(const Ranges& ranges, std::size_t emitter, Instruction& billboard) {
  bool plain = ranges.of(emitter, Stream::Draw, billboard, "rotation").within(0, 0);
  for (std::size_t channel = 0; channel < 4; ++channel) {
    constexpr float kRounding = 0.0005F;  // still rounds to a byte
    plain = plain && ranges.of(emitter, Stream::Draw, billboard, "color", channel)
                         .within(-kRounding, 1 + kRounding);
  }
  billboard.inputs[billboard.input_index("plain")] = immediate(plain);
}

}  // namespace

void specialize(Module& module) {
  const Ranges ranges(module, std::numeric_limits<float>::infinity());
  // Checking a value means computing it in the update stream too. That is not worth it for one that
  // could overflow only from an absurd position or parameter.
  const Ranges sane_ranges(module, 1e6F);
  for (std::size_t emitter = 0; emitter < module.emitters.size(); ++emitter) {
    for (Instruction& instruction : module.emitters[emitter][Stream::Draw].instructions) {
      if (instruction.op == Op::Billboard) mark_plain(ranges, emitter, instruction);
    }
    for (Instruction& instruction : module.emitters[emitter][Stream::Update].instructions) {
      if (instruction.op != Op::KillNonFinite) continue;
      constexpr int kMotionValues = 6;  // position and velocity are always checked
      const auto finite = [&](Value value) {
        return sane_ranges.of(emitter, Stream::Update, value).finite();
      };
      Values& values = instruction.inputs;
      values.erase(std::remove_if(values.begin() + kMotionValues, values.end(), finite),
                   values.end());
    }
  }
}

}  // namespace mote::compiler
