#include "vm/src/program/drawing.hpp"

#include <algorithm>

#include "vm/src/base/counting.hpp"

namespace mote::vm {
namespace {

std::uint32_t held_count(float number, std::uint32_t least, std::uint32_t most) {
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(to_count(number), least, most));
}

std::uint16_t operand_index(const Instruction& op, std::string_view name) {
  return op.operands[input_offset(op_info(op.op), name)].index;
}

void describe_strips(const Program& program, const Instruction& op, Drawing& drawing) {
  const auto constant = [&](std::string_view name) {
    return program.constants[operand_index(op, name)];
  };
  const auto add_strips = [&](std::uint32_t count, std::uint32_t segments) {
    drawing.records_each += count * segments;
    drawing.vertices_each += count * 2 * (segments + 1);
  };
  drawing.kind = RecordKind::Strip;
  drawing.records_each = 0;
  if (op.op == Op::Ribbon) {
    drawing.records_each = smooth_pieces(constant("smooth"));
    drawing.vertices_each = 2 * drawing.records_each;
  } else if (op.op == Op::Trail) {
    const TrailShape shape = trail_shape(program, op);
    add_strips(1, (shape.cap + shape.slots + 2 * shape.corners) * shape.pieces);
    drawing.lingers = constant("lingers") != 0;
  } else if (op.op == Op::Ring) {
    add_strips(1, ring_segments(constant("segments")));
  } else {
    const BeamShape shape = beam_shape(constant("segments"), constant("sheets"), constant("forks"));
    add_strips(shape.sheets, shape.segments);
    add_strips(shape.sheets * shape.forks, shape.fork_segments + 1);  // with its root
  }
}

}  // namespace

std::uint32_t smooth_pieces(float smooth) { return held_count(smooth, 1, kMaxSmoothPieces); }

std::uint32_t ring_segments(float segments) { return held_count(segments, 1, kMaxRingSegments); }

TrailShape trail_shape(std::size_t points, std::uint32_t corners, std::uint32_t cap, float smooth) {
  return {(static_cast<std::uint32_t>(points) - 4 * corners) / 3, corners, cap,
          smooth_pieces(smooth)};
}

TrailShape trail_shape(const Program& program, const Instruction& trail) {
  return trail_shape(trail.input_count - input_count(op_info(Op::Trail)) -
                         program.looks[operand_index(trail, "look")].program.values,
                     operand_index(trail, "corners"), operand_index(trail, "cap"),
                     program.constants[operand_index(trail, "smooth")]);
}

BeamShape beam_shape(float segments, float sheets, float forks) {
  const std::uint32_t pieces = held_count(segments, 1, kMaxBeamSegments);
  return {pieces, held_count(sheets, 1, kMaxBeamSheets), held_count(forks, 0, kMaxBeamForks),
          (pieces + 2) / 3};
}

Drawing describe_drawing(const Program& program, const Instruction& op) {
  const auto index = [&](std::string_view name) { return operand_index(op, name); };
  Drawing drawing = {.look = &program.looks[index("look")]};
  drawing.values = drawing.look->program.values;
  if (op.op == Op::Billboard && index("plain") != 0 && drawing.look->program.empty())
    drawing.kind = RecordKind::Billboard;
  if (op.op == Op::Decal) drawing.kind = RecordKind::Decal;
  if (op.op == Op::Mesh) {
    drawing.kind = RecordKind::Mesh;
    drawing.mesh_table = index("mesh");
    drawing.mesh = std::as_bytes(program.tables[drawing.mesh_table].floats);
    drawing.mesh_colored = index("colored") != 0;
  }
  if (draws_strips(op.op)) describe_strips(program, op, drawing);
  return drawing;
}

}  // namespace mote::vm
