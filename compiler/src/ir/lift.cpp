#include "compiler/src/ir/lift.hpp"

#include <map>

namespace mote::compiler {
namespace {

Code lift_stream(const vm::Program& program, std::span<const vm::Instruction> stream) {
  Code code;
  std::map<Value, Value> written;  // the temp that each place holds
  for (const vm::Instruction& instruction : stream) {
    Values inputs;
    for (const vm::Operand operand : std::span(instruction.operands, instruction.input_count)) {
      const Value place = {operand.bank, operand.index};
      if (place.is_constant()) {
        inputs.push_back(constant(program.constants[operand.index]));
      } else {
        inputs.push_back(written.contains(place) ? written.at(place) : place);
      }
    }
    const vm::Operand* output = instruction.outputs();
    for (const Value temp : code.append(instruction.op, std::move(inputs), {})) {
      written[{output->bank, output->index}] = temp;
      ++output;
    }
  }
  for (const auto& [place, temp] : written) {
    if (!place.is_temp()) code.stores.push_back({place, temp});
  }
  return code;
}

}  // namespace

Module lift(const vm::Program& program) {
  Module module = {.name = std::string(program.name),
                   .duration = program.duration,
                   .loop = program.loop,
                   .prewarm = program.prewarm};
  for (const vm::Param& param : program.all_params)
    module.params.push_back({std::string(param.name), param});
  for (const vm::Curve& curve : program.curves) {
    module.curves.push_back(
        {curve.interpolation, curve.width, {curve.keys.begin(), curve.keys.end()}});
  }
  for (const vm::Table& table : program.tables) {
    module.tables.emplace_back(table.floats.begin(), table.floats.end());
  }
  for (const vm::Emitter& emitter : program.emitters) {
    EmitterIr& ir = module.emitters.emplace_back(
        EmitterIr{.name = std::string(emitter.name),
                  .local = emitter.local,
                  .capacity = emitter.capacity,
                  .level = emitter.level,
                  .linger = emitter.linger,
                  .uniforms = emitter.uniforms,
                  .counters = emitter.counters,
                  .inherited = emitter.inherited,
                  .channels = {emitter.channels.begin(), emitter.channels.end()}});
    for (const vm::Inlet& inlet : emitter.inlets)
      ir.inlets.push_back({std::string(inlet.name), inlet.first, inlet.width});
    for (const Stream stream : vm::kStreams)
      ir[stream] = lift_stream(program, emitter.stream(stream));
  }
  return module;
}

}  // namespace mote::compiler
