#include "vm/src/program/drawing.hpp"

#include <algorithm>

#include "vm/src/base/counting.hpp"
#include "vm/src/program/mesh_order.hpp"

namespace mote::vm {

BeamShape beam_shape(float segments, float sheets, float forks) {
  const auto held = [](float number, std::uint32_t least, std::uint32_t most) {
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(to_count(number), least, most));
  };
  const std::uint32_t pieces = held(segments, 1, kMaxBeamSegments);
  return {pieces, held(sheets, 1, kMaxBeamSheets), held(forks, 0, kMaxBeamForks), (pieces + 2) / 3};
}

Drawing describe_drawing(const Program& program, const Instruction& op) {
  const OpInfo& info = op_info(op.op);
  const auto index = [&](std::string_view name) {
    return op.operands[input_offset(info, name)].index;
  };
  Drawing drawing = {.look = &program.looks[index("look")]};
  drawing.values = drawing.look->program.values;
  const auto add_strips = [&](std::uint32_t count, std::uint32_t segments) {
    drawing.records_each += count * segments;
    drawing.vertices_each += count * 2 * (segments + 1);
  };
  if (op.op == Op::Billboard && index("plain") != 0 && drawing.look->program.empty())
    drawing.kind = RecordKind::Billboard;
  if (op.op == Op::Decal) drawing.kind = RecordKind::Decal;
  if (op.op == Op::Mesh) {
    drawing.kind = RecordKind::Mesh;
    drawing.mesh = std::as_bytes(program.tables[index("mesh")].floats);
    drawing.mesh_colored = index("colored") != 0;
    drawing.hides_itself = !commutes(drawing.look->blend(), drawing.look->function) &&
                           hides_itself({reinterpret_cast<const MeshTriangle*>(drawing.mesh.data()),
                                         drawing.mesh_vertices() / 3},
                                        drawing.look->two_sided);
  }
  if (op.op != Op::Ribbon && op.op != Op::Trail && op.op != Op::Beam) return drawing;

  drawing.kind = RecordKind::Strip;
  drawing.records_each = 0;
  if (op.op == Op::Ribbon) {
    drawing.records_each = 1;
    drawing.vertices_each = 2;
  } else if (op.op == Op::Trail) {
    add_strips(1, (op.input_count - input_count(info) - drawing.values) / 3);
  } else {
    const BeamShape shape =
        beam_shape(program.constants[index("segments")], program.constants[index("sheets")],
                   program.constants[index("forks")]);
    add_strips(shape.sheets, shape.segments);
    add_strips(shape.sheets * shape.forks, shape.fork_segments + 1);  // with its root
  }
  return drawing;
}

}  // namespace mote::vm
