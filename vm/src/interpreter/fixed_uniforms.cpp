#include "vm/src/interpreter/fixed_uniforms.hpp"

#include <algorithm>
#include <array>

#include "vm/src/interpreter/evaluate.hpp"

namespace mote::vm {
namespace {

// The program's own storage holds them.
std::span<Operand> operands_of(const Instruction& instruction) {
  return {const_cast<Operand*>(instruction.operands),
          instruction.input_count + output_count(op_info(instruction.op))};
}

class Folder {
 public:
  Folder(Program& program, std::span<float> pool) : program_(program), pool_(pool) {}

  void fold(Emitter& emitter) {
    emitter.uniform_places = program_.storage.make<Operand>(emitter.uniforms);
    if (program_.storage.failed()) return;
    places_ = emitter.uniform_places;
    for (std::size_t index = 0; index < places_.size(); ++index)
      places_[index] = {Bank::Uniform, static_cast<std::uint16_t>(index)};
    for (std::size_t index = 0; index < emitter.registers; ++index)
      registers_[index] = {Bank::Register, static_cast<std::uint16_t>(index)};
    find_changing(emitter);
    for (Instruction& instruction : emitter.streams[static_cast<std::size_t>(Stream::Setup)])
      fold(instruction);

    for (Operand& place : places_) {
      if (place.bank == Bank::Uniform)
        place.index = static_cast<std::uint16_t>(emitter.kept_uniforms++);
    }
    for (const std::span<Instruction> stream : emitter.streams) {
      for (const Instruction& instruction : stream) {
        for (Operand& operand : operands_of(instruction)) {
          if (operand.bank == Bank::Uniform) operand = places_[operand.index];
        }
      }
    }
  }

 private:
  // Those that are written again, or read before they are written. The compiler makes none.
  void find_changing(const Emitter& emitter) {
    std::array<bool, kMaxUniforms> used{};
    changing_ = {};
    for (const Stream stream : {Stream::Setup, Stream::Tick}) {
      for (const Instruction& instruction : emitter.stream(stream)) {
        for (const Operand& operand : operands_of(instruction)) {
          if (operand.bank != Bank::Uniform) continue;
          if (used[operand.index] && &operand >= instruction.outputs())
            changing_[operand.index] = true;
          used[operand.index] = true;
        }
      }
    }
  }

  Operand* place_of(Operand operand) {
    if (operand.bank == Bank::Uniform) return &places_[operand.index];
    return operand.bank == Bank::Register ? &registers_[operand.index] : nullptr;
  }

  void fold(Instruction& instruction) {
    const std::span<Operand> inputs = operands_of(instruction).first(instruction.input_count);
    const std::span<Operand> outputs = operands_of(instruction).subspan(instruction.input_count);
    const std::size_t first = program_.constants.size();
    bool fixed = first + outputs.size() <= pool_.size();
    for (Operand& input : inputs) {
      if (const Operand* place = place_of(input)) input = *place;
      fixed = fixed && (input.bank == Bank::Constant || input.bank == Bank::Immediate);
    }
    for (const Operand output : outputs) {
      *place_of(output) = output;
      fixed = fixed && !(output.bank == Bank::Uniform && changing_[output.index]);
    }
    if (!fixed) return;
    evaluator_.run(program_, instruction.op, inputs, pool_.subspan(first, outputs.size()));
    program_.constants = pool_.first(first + outputs.size());
    for (std::size_t i = 0; i < outputs.size(); ++i)
      *place_of(outputs[i]) = {Bank::Constant, static_cast<std::uint16_t>(first + i)};
    instruction.serves = 0;
  }

  Program& program_;
  std::span<float> pool_;  // the program's constants, and room for more
  Evaluator evaluator_;
  std::span<Operand> places_;
  std::array<Operand, kMaxRegisters> registers_;  // each itself, or the constant that it holds
  std::array<bool, kMaxUniforms> changing_{};
};

}  // namespace

void fold_fixed_uniforms(Program& program) {
  std::size_t most = program.constants.size();
  for (const Emitter& emitter : program.emitters) {
    for (const Instruction& instruction : emitter.stream(Stream::Setup))
      most += output_count(op_info(instruction.op));
  }
  const std::span<float> pool =
      program.storage.make<float>(std::min<std::size_t>(most, kMaxPoolEntries));
  if (program.storage.failed()) return;
  std::ranges::copy(program.constants, pool.begin());
  program.constants = pool.first(program.constants.size());
  Folder folder(program, pool);
  for (Emitter& emitter : program.emitters) folder.fold(emitter);
}

}  // namespace mote::vm
