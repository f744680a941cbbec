// Ribbon and Trail: strips through where particles are, and through where each has been.
#include <glm/common.hpp>

#include "vm/src/kernel_table.hpp"
#include "vm/src/kernels/strip_style.hpp"

namespace mote::vm {
namespace {

// The strip goes on from page to page, and whoever owns the writer ends it.
void ribbon(Machine& machine, const Instruction& instruction) {
  OperandCursor cursor(machine, instruction);
  const StripStyle style(cursor);
  const Lanes strands = cursor.real();
  const PaintReader paints(machine, cursor);
  const VectorLanes<3> positions = cursor.vector();
  const Lanes along = cursor.real();

  StripWriter& strips = *machine.target->strips;
  for (std::size_t lane = 0; lane < machine.count; ++lane) {
    if (strands[lane] != strips.strand) strips.end();
    strips.strand = strands[lane];
    strips.add({positions[lane], style.width(lane), style.u(lane, along[lane]), paints[lane]});
  }
}

// From the head back through the samples of TrailPoint. The last is drawn in, so that the tail
// moves as smoothly as the head.
void trail(Machine& machine, const Instruction& instruction) {
  OperandCursor cursor(machine, instruction);
  const StripStyle style(cursor);
  const float duration = cursor.real()[0];
  const Lanes tapers = cursor.real();
  const VectorLanes<4> tail_colors = cursor.vector<4>();
  const PaintReader paints(machine, cursor);
  const VectorLanes<3> positions = cursor.vector();
  const Lanes ages = cursor.real();
  const Operand* points = cursor.rest();
  const auto slots = static_cast<std::uint32_t>((instruction.outputs() - points) / 3);
  const float interval = duration / static_cast<float>(slots - 1);

  StripWriter& strips = *machine.target->strips;

  for (std::size_t lane = 0; lane < machine.count; ++lane) {
    const float age = ages[lane];
    const float span = std::min(age, duration);
    if (!(span > 0)) continue;
    const glm::vec4 head_color = paints.color(lane);
    const glm::vec4 color_change = head_color * tail_colors[lane] - head_color;
    Paint paint = paints[lane];
    const auto add = [&](const glm::vec3& position, float share) {
      paint.color = PaintReader::halves(head_color + color_change * share);
      strips.add(
          {position, style.width(lane) * (1 - tapers[lane] * share), style.u(lane, share), paint});
    };
    glm::vec3 later = positions[lane];
    float later_by = 0;  // seconds behind the head
    add(later, 0);
    const auto newest = static_cast<std::uint32_t>(held(age / interval, 0, 0x1p30F));
    std::uint32_t slot = newest % slots;
    for (std::uint32_t back = 0; back < slots && back <= newest && later_by < span; ++back) {
      const Operand* point = points + 3 * std::size_t{slot};
      slot = (slot == 0 ? slots : slot) - 1;
      glm::vec3 position(machine.read(point[0])[lane], machine.read(point[1])[lane],
                         machine.read(point[2])[lane]);
      const float behind = age - static_cast<float>(newest - back) * interval;
      if (behind <= 0) continue;
      if (behind > span)
        position = glm::mix(later, position, (span - later_by) / (behind - later_by));
      later = position;
      later_by = std::min(behind, span);
      add(position, later_by / span);
    }
    strips.end();
  }
}

}  // namespace

void add_ribbon_kernels(KernelTable& table) {
  table[Op::Ribbon] = ribbon;
  table[Op::Trail] = trail;
}

}  // namespace mote::vm
