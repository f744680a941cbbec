// Light, which hands out the lights that shine.
#include <glm/common.hpp>

#include "vm/src/kernel_table.hpp"
#include "vm/src/kernels/scalar_reader.hpp"

namespace mote::vm {
namespace {

void light(Machine& machine, const Instruction& instruction) {
  OperandCursor cursor(machine, instruction);
  const VectorLanes<4> colors = cursor.vector<4>();
  const Lanes intensities = cursor.real();
  const Lanes radii = cursor.real();
  const VectorLanes<3> positions = cursor.vector();
  const DrawTarget& target = *machine.target;
  for (std::size_t lane = 0; lane < machine.count; ++lane) {
    const glm::vec4 color = colors[lane];
    const glm::vec3 position = drawn_position(target, positions[lane]);
    const float intensity = intensities[lane] * held(color.a, 0, 1);
    const float all = intensity + radii[lane] + glm::dot(position + glm::vec3(color), glm::vec3(1));
    if (intensity > 0 && radii[lane] > 0 && std::isfinite(all)) {
      target.light(target.user, {floats(position), radii[lane] * target.scale,
                                 floats(glm::max(glm::vec3(color), 0.0F)), intensity});
    }
  }
}

}  // namespace

void add_light_kernel(KernelTable& table) { table[Op::Light] = light; }

}  // namespace mote::vm
