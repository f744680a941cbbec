// How the kernels that draw one particle at a time read their operands.
#pragma once

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec4.hpp>

#include "vm/src/interpreter/machine.hpp"

namespace mote::vm {

template <glm::length_t Width>
struct VectorLanes {
  std::array<Lanes, Width> parts;

  glm::vec<Width, float> operator[](std::size_t lane) const {
    glm::vec<Width, float> value;
    for (glm::length_t i = 0; i < Width; ++i) value[i] = parts[i][lane];
    return value;
  }
};

// Hands out an instruction's operands in order.
class OperandCursor {
 public:
  OperandCursor(const Machine& machine, const Instruction& instruction)
      : machine_(machine), next_(instruction.operands) {}

  Lanes real() { return machine_.read(*next_++); }
  std::uint16_t immediate() { return next_++->index; }
  template <glm::length_t Width = 3>
  VectorLanes<Width> vector() {
    VectorLanes<Width> lanes{};
    for (Lanes& part : lanes.parts) part = real();
    return lanes;
  }
  [[nodiscard]] const Operand* rest() const { return next_; }

 private:
  const Machine& machine_;
  const Operand* next_;
};

// NaN gives `low`.
inline float held(float value, float low, float high) {
  return value > low ? std::min(value, high) : low;
}

inline glm::vec3 unit_or(const glm::vec3& vector, const glm::vec3& fallback) {
  const float squared = glm::dot(vector, vector);
  return squared > 1e-30F && squared < 1e38F ? vector / std::sqrt(squared) : fallback;
}

inline std::array<float, 3> floats(const glm::vec3& vector) {
  return {vector.x, vector.y, vector.z};
}

inline float drawn_scale(const Machine& machine, std::size_t lane) {
  return machine.drawing.placements.row(3)[lane & machine.drawing.placement_mask];
}

inline glm::vec3 drawn_position(const Machine& machine, std::size_t lane, const glm::vec3& stored) {
  const Rows offset = machine.drawing.placements.from(lane & machine.drawing.placement_mask);
  return stored * drawn_scale(machine, lane) +
         glm::vec3(*offset.row(0), *offset.row(1), *offset.row(2));
}

}  // namespace mote::vm
