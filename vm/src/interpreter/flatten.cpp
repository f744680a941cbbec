#include "vm/src/interpreter/flatten.hpp"

#include <glm/gtc/quaternion.hpp>

#include "vm/src/base/space.hpp"

namespace mote::vm {
namespace {

// In the axes that the member's particles are stored in.
struct Plane {
  glm::vec3 normal;
  float height = 0;
};

Plane plane_of(const Member& member, bool local, const glm::vec3& axis) {
  const auto at = [&](StepValue value) { return member.step[static_cast<std::size_t>(value)]; };
  if (!local) {
    const glm::vec3 origin(at(StepValue::OriginX), at(StepValue::OriginY), at(StepValue::OriginZ));
    return {member.space->stored_direction(axis), glm::dot(axis, origin)};
  }
  const glm::quat turn(at(StepValue::TurnW), at(StepValue::TurnX), at(StepValue::TurnY),
                       at(StepValue::TurnZ));
  glm::vec3 own = glm::conjugate(glm::normalize(turn)) * axis;
  if (member.space->mirrored) own.x = -own.x;
  return {member.space->stored_direction(own)};
}

// A part that is not stored counts as 0.
void project(const Rows& rows, const Member& member, const std::array<std::uint8_t, 3>& channels,
             const Plane& plane) {
  std::array<float*, 3> parts{};
  for (glm::length_t axis = 0; axis < 3; ++axis) {
    if (channels[axis] == KnownChannels::kNone || plane.normal[axis] == 0) continue;
    parts[axis] = rows.row(channels[axis]) + member.first;
    if (std::abs(plane.normal[axis]) != 1) continue;
    // Exactly, so that they all have one depth.
    std::fill_n(parts[axis], member.count, plane.height * plane.normal[axis] + 0.0F);
    return;
  }
  for (std::size_t lane = 0; lane < member.count; ++lane) {
    float above = -plane.height;
    for (glm::length_t axis = 0; axis < 3; ++axis)
      above += parts[axis] != nullptr ? parts[axis][lane] * plane.normal[axis] : 0;
    for (glm::length_t axis = 0; axis < 3; ++axis) {
      if (parts[axis] != nullptr) parts[axis][lane] -= above * plane.normal[axis];
    }
  }
}

}  // namespace

void flatten(Machine& machine, bool newborn) {
  const Emitter& code = machine.code();
  if (!code.known.position) return;
  const Rows rows = machine.channels();
  for (const Member& member : machine.binding.members) {
    const Plane plane = plane_of(member, code.local, machine.binding.outside.flat_axis);
    const auto project_point = [&](std::size_t x) {
      const auto channel = [&](std::size_t axis) { return static_cast<std::uint8_t>(x + axis); };
      project(rows, member, {channel(0), channel(1), channel(2)}, plane);
    };
    project_point(0);
    project(rows, member, code.known.velocity, {plane.normal});
    for (std::size_t point = 0; newborn && point < code.known.trail_points; ++point)
      project_point(code.known.first_trail + 3 * point);
  }
}

}  // namespace mote::vm
