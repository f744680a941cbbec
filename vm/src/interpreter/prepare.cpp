#include "vm/src/interpreter/prepare.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

#include "vm/src/base/random.hpp"
#include "vm/src/interpreter/fixed_uniforms.hpp"
#include "vm/src/interpreter/member.hpp"
#include "vm/src/program/aged_billboards.hpp"
#include "vm/src/program/footprint.hpp"

namespace mote::vm {
namespace {

std::span<const Operand> inputs(const Instruction& instruction) {
  return {instruction.operands, instruction.input_count};
}

std::span<const Operand> outputs(const Instruction& instruction) {
  return {instruction.outputs(), output_count(op_info(instruction.op))};
}

Operand input_named(const Instruction& instruction, std::string_view name) {
  return instruction.operands[input_offset(op_info(instruction.op), name)];
}

// So that a drawing op pays for no other's operands, nor for Observe's.
void find_purposes(std::span<Instruction> draw) {
  Purposes next = 1;
  for (Instruction& instruction : draw) {
    instruction.serves = instruction.op == Op::Observe ? kObserving : 0;
    if (instruction.draws)
      instruction.serves = std::exchange(next, static_cast<Purposes>(2 * next));
  }
  std::array<Purposes, kMaxRegisters> wanted{};  // for what each register holds
  for (std::size_t left = draw.size(); left != 0; --left) {
    Instruction& instruction = draw[left - 1];
    for (const Operand output : outputs(instruction))
      instruction.serves |= std::exchange(wanted[output.index], Purposes{0});
    for (const Operand input : inputs(instruction)) {
      if (input.bank == Bank::Register) wanted[input.index] |= instruction.serves;
    }
  }
}

template <class T>
std::span<T> stored(Program& program, std::span<const T> items) {
  const std::span<T> copy = program.storage.make<T>(items.size());
  std::copy_n(items.begin(), copy.size(), copy.begin());
  return copy;
}

// The emitter `joins`, so there are few.
void list_member_values(Program& program, Emitter& emitter, Stream stream) {
  std::array<MemberValue, kMaxMemberFloats> read;
  std::array<Operand, kMaxMemberFloats> written;
  MemberValue* read_end = read.data();
  Operand* written_end = written.data();
  const auto is_written = [&](Operand operand) {
    return std::find(written.data(), written_end, operand) != written_end;
  };
  for (const Instruction& instruction : emitter.stream(stream)) {
    if (instruction.serves == 0) continue;
    for (const Operand input : inputs(instruction)) {
      if (input.bank < Bank::Param || input.bank > Bank::Step || is_written(input)) continue;
      MemberValue* value = std::find_if(
          read.data(), read_end, [&](const MemberValue& each) { return each.operand == input; });
      if (value == read_end) *read_end++ = {input};
      value->serves |= instruction.serves;
    }
    for (const Operand output : outputs(instruction)) {
      if (output.bank == Bank::Uniform && !is_written(output)) *written_end++ = output;
    }
  }
  const auto index = static_cast<std::size_t>(stream);
  emitter.member_values[index] = stored<MemberValue>(program, {read.data(), read_end});
  if (stream <= Stream::Tick)
    emitter.written_uniforms[index] = stored<Operand>(program, {written.data(), written_end});
}

// Whether no Spawn or Burst goes by the instance's time or movement for when it starts and ends.
bool ends_for_good(std::span<const Instruction> tick) {
  std::bitset<kMaxUniforms> ticked;
  for (const Instruction& instruction : tick) {
    for (const Operand output : outputs(instruction)) {
      if (output.bank == Bank::Uniform) ticked.set(output.index);
    }
  }
  std::bitset<kMaxRegisters> timed;
  const auto changes = [&](Operand input) {
    return input.bank == Bank::Step || input.bank == Bank::Input ||
           (input.bank == Bank::Uniform && ticked[input.index]) ||
           (input.bank == Bank::Register && timed[input.index]);
  };
  for (const Instruction& instruction : tick) {
    const auto any_changes = [&](std::initializer_list<std::string_view> names) {
      return std::ranges::any_of(
          names, [&](std::string_view name) { return changes(input_named(instruction, name)); });
    };
    if (instruction.op == Op::Receive || instruction.op == Op::TriggeredBurst) return false;
    if (instruction.op == Op::Spawn && any_changes({"start", "duration", "pause"})) return false;
    if (instruction.op == Op::Burst && any_changes({"time", "cycles"})) return false;
    const bool result_changes = instruction.op == Op::BurstTime || instruction.op == Op::Wind ||
                                std::ranges::any_of(inputs(instruction), changes);
    for (const Operand output : outputs(instruction)) {
      if (output.bank == Bank::Register) timed[output.index] = result_changes;
    }
  }
  return true;
}

void prepare_tick(Emitter& emitter) {
  for (const Instruction& instruction : emitter.stream(Stream::Tick)) {
    if (std::ranges::count(inputs(instruction), Bank::Input, &Operand::bank) != 0)
      emitter.reads_cells = true;
    if (emitter.reads_cells || instruction.op == Op::BurstKey || instruction.op == Op::BurstTime)
      emitter.ticks_by_cell = true;
    if (std::ranges::count(outputs(instruction), Bank::Uniform, &Operand::bank) != 0)
      emitter.ticks_only_births = false;
    if (instruction.op != Op::Spawn) continue;
    const auto per = static_cast<SpawnPer>(input_named(instruction, "per").index);
    if (per == SpawnPer::Meter) emitter.reads_speed = true;
    if (per > SpawnPer::Meter) emitter.reads_screen = true;
  }
  emitter.ends_for_good = ends_for_good(emitter.stream(Stream::Tick));
}

bool may_flash(const Emitter& emitter) {
  return emitter.known.age != KnownChannels::kNone &&
         std::ranges::any_of(emitter.stream(Stream::Draw), &Instruction::draws);
}

void prepare_emitter(Program& program, Emitter& emitter, bool interpolates) {
  emitter.key = derive_key(0, emitter.name);
  if (interpolates) emitter.saved_channels = channels_to_save(emitter);
  emitter.lanes = std::max(page_capacity(Grade::Large, emitter.channel_count()), kTickLanes);
  emitter.sets_up = std::ranges::any_of(emitter.stream(Stream::Setup), &Instruction::serves);
  prepare_tick(emitter);
  find_purposes(emitter.streams[static_cast<std::size_t>(Stream::Draw)]);
  prepare_aged_billboards(program, emitter);
  emitter.joins = member_floats(program, emitter) <= kMaxMemberFloats;
  for (const Stream stream : kStreams) {
    if (emitter.joins) list_member_values(program, emitter, stream);
    for (const Instruction& instruction : emitter.stream(stream)) {
      const auto reads = [&](StepValue value) {
        const Operand operand = {Bank::Step, static_cast<std::uint16_t>(value)};
        return std::ranges::count(inputs(instruction), operand) != 0;
      };
      if (instruction.op == Op::Collide || reads(StepValue::StepKey)) program.reads_step_key = true;
      if (reads(StepValue::RoundKey)) program.reads_round_key = true;
      const auto takes = [&](Input input) {
        return std::ranges::count(inputs(instruction), input_operand(input)) != 0;
      };
      if (takes(Input::InstanceKey)) emitter.reads_instance_key = true;
      if (takes(Input::IdLow)) emitter.reads_id_low = true;
      if (instruction.op == Op::Burst || instruction.op == Op::TriggeredBurst ||
          instruction.op == Op::Receive)
        emitter.flashes = may_flash(emitter);
      if (!is_emit(instruction.op)) continue;
      Emitter& child = program.emitters[input_named(instruction, "emitter").index];
      child.child = true;
      if (instruction.op == Op::TimedEmit ||
          static_cast<EmitOn>(input_named(instruction, "on").index) == EmitOn::Alive)
        child.trickles = true;
      if (instruction.op == Op::TimedEmit ||
          static_cast<EmitOn>(input_named(instruction, "on").index) != EmitOn::Alive)
        child.flashes = may_flash(child);
    }
  }
}

}  // namespace

bool prepare(Program& program, bool interpolates) {
  fold_fixed_uniforms(program);
  if (program.storage.failed()) return false;
  for (Emitter& emitter : program.emitters) prepare_emitter(program, emitter, interpolates);
  return !program.storage.failed();
}

}  // namespace mote::vm
