// The collision ops, which list their surfaces for Collide.
#include "vm/src/collision/surfaces.hpp"
#include "vm/src/kernels/simd/checked.hpp"
#include "vm/src/kernels/simd/scalar_reader.hpp"

namespace mote::vm {
namespace {

void list(Machine& machine, const Surface& surface) {
  if (machine.contact.surface_count < kMaxSurfaces)
    machine.contact.surfaces->listed[machine.contact.surface_count++] = surface;
}

// The second is `up`, and the others are at right angles to it.
glm::mat3 axes_about(const glm::vec3& up) {
  const glm::vec3 across = unit_or(glm::cross(up, {0, 0, 1}), {1, 0, 0});
  return {across, up, glm::cross(across, up)};
}

// A floor that goes along with a rocket must not carry its sparks along too.
void plane(Machine& machine, const Instruction& instruction) {
  OperandCursor cursor(machine, instruction);
  const glm::vec3 normal = unit_or(cursor.vector()[0], {0, 1, 0});
  const glm::vec3 point = cursor.vector()[0];
  const glm::vec3 travel = cursor.vector()[0];
  list(machine, {.solid = {.plane = true,
                           .center = normal * glm::dot(point, normal),
                           .axes = axes_about(normal),
                           .velocity = normal * glm::dot(travel, normal)}});
}

void sphere(Machine& machine, const Instruction& instruction) {
  OperandCursor cursor(machine, instruction);
  const glm::vec3 center = cursor.vector()[0];
  const float size = cursor.real()[0];
  list(machine,
       {.solid = {
            .center = center, .rounding = std::abs(size) / 2, .velocity = cursor.vector()[0]}});
}

void capsule(Machine& machine, const Instruction& instruction) {
  OperandCursor cursor(machine, instruction);
  const glm::vec3 from = cursor.vector()[0];
  const glm::vec3 span = cursor.vector()[0] - from;
  const float width = cursor.real()[0];
  list(machine, {.solid = {.center = from + span / 2.0F,
                           .axes = axes_about(unit_or(span, {0, 1, 0})),
                           .half = {0, glm::length(span) / 2, 0},
                           .rounding = std::abs(width) / 2,
                           .velocity = cursor.vector()[0]}});
}

void box(Machine& machine, const Instruction& instruction) {
  OperandCursor cursor(machine, instruction);
  const glm::vec3 center = cursor.vector()[0];
  const glm::vec3 size = cursor.vector()[0];
  glm::mat3 axes(1);
  for (glm::length_t axis = 0; axis < 3; ++axis) axes[axis] = cursor.vector()[0];
  list(machine, {.solid = {.center = center,
                           .axes = axes,
                           .half = glm::abs(size) / 2.0F,
                           .velocity = cursor.vector()[0]}});
}

void world(Machine& machine, const Instruction& /*instruction*/) {
  list(machine, {.is_scene = true});
}

}  // namespace

void add_surface_kernels(KernelTable& table) {
  enter<Op::CollidePlane>(table, plane, "normal:3 point:3 travel:3");
  enter<Op::CollideSphere>(table, sphere, "center:3 size travel:3");
  enter<Op::CollideCapsule>(table, capsule, "from:3 to:3 width travel:3");
  enter<Op::CollideBox>(table, box, "center:3 size:3 rotation:9 travel:3");
  enter<Op::CollideWorld>(table, world, "");
}

}  // namespace mote::vm
