// Event, which logs what the game is to be told, and ShapePoint, which asks what it has given.
#include <cstring>

#include "vm/src/interpreter/kernel_table.hpp"
#include "vm/src/kernels/simd/checked.hpp"
#include "vm/src/kernels/simd/scalar_reader.hpp"

namespace mote::vm {
namespace {

void tell(Machine& machine, const Instruction& instruction) {
  OperandCursor cursor(machine, instruction);
  const auto on = static_cast<EventOn>(cursor.immediate());
  if (!machine.contact.surroundings->tells || (on == EventOn::Death && !machine.dead.any)) return;
  const Lanes values = cursor.real();
  const std::uint32_t topic = cursor.immediate();
  const Lanes happened = cursor.real();
  const Lanes remaining = cursor.real();
  const Lanes dts = cursor.real();
  const Lanes ids = cursor.real();
  const VectorLanes<3> positions = cursor.vector();
  const VectorLanes<3> velocities = cursor.vector();
  const VectorLanes<3> normals = cursor.vector();
  for (const Member& member : machine.binding.members) {
    for (std::uint32_t lane = member.first; lane < member.first + member.count; ++lane) {
      if (happened[lane] == 0 || (on == EventOn::Death && !has_lane(machine.dead.lanes, lane)) ||
          (on != EventOn::Birth && has_lane(machine.dead.silent, lane)))
        continue;
      Batch* const logged =
          machine.binding.log->append({.left = held(remaining[lane] - dts[lane], 0, 1e9F),
                                       .source = topic,
                                       .target = machine.binding.emitter,
                                       .inherited = sizeof(EventValues) / sizeof(float),
                                       .kind = BatchKind::Event},
                                      member);
      if (logged == nullptr) continue;
      const EventValues event = {positions[lane], velocities[lane], normals[lane], values[lane],
                                 ids[lane]};
      std::memcpy(logged->first_values(), &event, sizeof event);
    }
  }
}

void shape_point(Machine& machine, const Instruction& instruction) {
  const Lanes before = machine.read(instruction.operands[0]);
  const Lanes keys = machine.read(instruction.operands[2]);
  ShapeQuery query = {static_cast<std::uint8_t>(instruction.operands[1].index),
                      instruction.operands[3].index,
                      keys,
                      before,
                      {}};
  for (std::size_t output = 0; output < query.rows.size(); ++output)
    query.rows[output] = machine.write_row(instruction.outputs()[output]);
  const Outside& outside = machine.binding.outside;
  for (const Member& member : machine.binding.members)
    outside.find_on_shape(outside.user, member, query);
}

}  // namespace

void add_game_kernels(KernelTable& table) {
  enter<Op::Event>(table, tell,
                   "on value topic happened remaining dt id position:3 velocity:3 normal:3");
  enter<Op::ShapePoint>(table, shape_point,
                        "before topic key salt -> position:3 direction:3 velocity:3 result");
}

}  // namespace mote::vm
