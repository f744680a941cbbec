// Mesh, which places one instance of a mesh for each particle.
#include <glm/gtc/quaternion.hpp>

#include "vm/src/kernels/draw/paint.hpp"
#include "vm/src/kernels/draw/record_values.hpp"
#include "vm/src/kernels/simd/checked.hpp"
#include "vm/src/program/drawing.hpp"

namespace mote::vm {
namespace {

constexpr glm::vec3 kUp(0, 1, 0);

// The shortest turn from up to the unit vector `direction`.
glm::quat tilt(const glm::vec3& direction) {
  const glm::vec3 halfway = unit_or(kUp + direction, {0, 0, 1});
  return {halfway.y, glm::cross(kUp, halfway)};
}

// Turns Y to the unit vector `direction`, and Z as near to `up` as that allows.
glm::mat3 heading(const glm::vec3& direction, const glm::vec3& up) {
  // Their cross product is the difference of these. Where that is lost in their rounding it tells
  // nothing. Along an axis none is lost, so a dive keeps its roll however steep it gets.
  const glm::vec3 first =
      glm::vec3(direction.y, direction.z, direction.x) * glm::vec3(up.z, up.x, up.y);
  const glm::vec3 second =
      glm::vec3(direction.z, direction.x, direction.y) * glm::vec3(up.y, up.z, up.x);
  const glm::vec3 side = first - second;
  const float squared = glm::dot(side, side);
  if (!(squared > 1e-8F * glm::dot(first, first) + 1e-30F && squared < 1e38F))
    return glm::mat3_cast(tilt(direction));
  const glm::vec3 top = glm::normalize(glm::cross(side, direction));
  return {glm::cross(direction, top), direction, top};
}

// Turns axes to the camera, and keeps their lengths.
glm::mat3 facing_camera(const glm::mat3& axes, bool swivels, const View& view, float degrees) {
  glm::mat3 turned(view.right, view.up, -view.forward);
  if (swivels) {
    const glm::vec3 up = unit_or(axes[1], kUp);
    const glm::vec3 right = unit_or(glm::cross(view.forward, up), view.right);
    const float hand = glm::determinant(turned) < 0 ? -1 : 1;
    turned = {right * hand, up, glm::cross(right, up)};
  } else {
    turned *= glm::mat3_cast(glm::angleAxis(glm::radians(degrees), glm::vec3(0, 0, 1)));
  }
  for (glm::length_t column = 0; column < 3; ++column) turned[column] *= glm::length(axes[column]);
  return turned;
}

void mesh(Machine& machine, const Instruction& instruction) {
  OperandCursor cursor(machine, instruction);
  cursor.immediate();  // the frame gets the vertices once, not for each page
  const VectorLanes<3> scales = cursor.vector();
  const std::array orientations = {cursor.vector(), cursor.vector(), cursor.vector()};
  const VectorLanes<3> axes = cursor.vector();
  const VectorLanes<3> directions = cursor.vector();
  const VectorLanes<3> ups = cursor.vector();
  const float facing = cursor.real()[0];
  const PaintReader paints(machine, cursor);
  const VectorLanes<3> positions = cursor.vector();
  const Lanes sizes = cursor.real();
  const Lanes rotations = cursor.real();
  const DrawTarget& target = *machine.drawing.target;
  const RecordValues values(machine, instruction);
  std::byte* records = target.records->claim(machine.count * (sizeof(MeshRecord) + values.bytes()));
  if (records == nullptr) return;

  for (std::size_t lane = 0; lane < machine.count; ++lane) {
    // One that has a `direction` comes in the instance's own axes, and has yet to be mirrored.
    const bool flips =
        target.hand < 0 && glm::determinant(glm::mat3(orientations[0][lane], orientations[1][lane],
                                                      orientations[2][lane])) > 0;
    const float degrees = rotations[lane] * (flips ? 1 : target.hand);
    glm::mat3 turn =
        glm::mat3_cast(glm::angleAxis(glm::radians(degrees), unit_or(axes[lane], kUp)));
    if (flips) turn = glm::mat3(-1, 0, 0, 0, 1, 0, 0, 0, 1) * turn;
    const glm::vec3 direction = directions[lane];
    const glm::vec3 up = ups[lane];
    if (direction != kUp || up != glm::vec3(0)) turn = heading(unit_or(direction, kUp), up) * turn;
    const glm::vec3 scale =
        scales[lane] * (std::max(sizes[lane], 0.0F) * drawn_scale(machine, lane));
    const glm::vec3 position = drawn_position(machine, lane, positions[lane]);
    MeshRecord record = {floats(position), {}, paints[lane]};
    glm::mat3 placed;
    for (glm::length_t column = 0; column < 3; ++column)
      placed[column] = turn * orientations[column][lane] * scale[column];
    if (facing != 0)
      placed = facing_camera(placed, facing == kMeshSwivels, target.view, rotations[lane]);
    for (glm::length_t column = 0; column < 3; ++column)
      std::ranges::copy(floats(placed[column]), &record.axes[3 * static_cast<std::size_t>(column)]);
    records = values.write<MeshRecord>(records, &record, lane);
    if (target.keys != nullptr) target.keys->write(glm::dot(position, target.view.forward));
  }
}

}  // namespace

void add_mesh_kernel(KernelTable& table) {
  enter<Op::Mesh>(
      table, mesh,
      "mesh scale:3 orientation:9 axis:3 direction:3 up:3 faceCamera look variant tile:3 lit "
      "color:4 position:3 size rotation colored values");
}

}  // namespace mote::vm
