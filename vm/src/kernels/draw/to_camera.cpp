// ToCamera, which tells a pixel program where its instance is among the records.

#include "vm/src/kernels/simd/checked.hpp"
#include "vm/src/kernels/simd/scalar_reader.hpp"

namespace mote::vm {
namespace {

void to_camera(Machine& machine, const Instruction& instruction) {
  VectorLanes<3> points = OperandCursor(machine, instruction).vector();
  const glm::vec3 first = points[0];  // since an output may take the place of a shared input
  for (glm::length_t axis = 0; axis < 3; ++axis) {
    if (!points.parts[axis].varies) points.parts[axis].data = &first[axis];
  }
  std::array<float*, 4> rows{};
  for (std::size_t part = 0; part < rows.size(); ++part)
    rows[part] = machine.write_row(instruction.outputs()[part]);
  for (std::size_t lane = 0; lane < pad_row(machine.count); ++lane) {
    const std::size_t own = std::min<std::size_t>(lane, machine.count - 1);
    const glm::vec4 placed(drawn_position(machine, own, points[own]), drawn_scale(machine, own));
    for (glm::length_t part = 0; part < 4; ++part) rows[part][lane] = placed[part];
  }
}

}  // namespace

void add_to_camera_kernel(KernelTable& table) {
  enter<Op::ToCamera>(table, to_camera, "point:3 -> result:4");
}

}  // namespace mote::vm
