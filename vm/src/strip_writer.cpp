#include "vm/src/strip_writer.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "vm/src/kernels/scalar_reader.hpp"

namespace mote::vm {

void StripWriter::add(StripPoint point) {
  point.position = drawn_position(target_, point.position);
  point.width *= target_.scale;
  if (points_ == 0) {
    previous_ = point.position;
    side_ = target_.view.up;
  } else {
    write_joint(point.position);
  }
  held_ = point;
  ++points_;
}

void StripWriter::end() {
  if (points_ > 1) write_joint(held_.position);
  points_ = 0;
}

void StripWriter::write_joint(const glm::vec3& next) {
  const View& view = target_.view;
  const glm::vec3 here = held_.position;
  const glm::vec3 tangent = next - previous_ + bias;
  // At zero length or end on there is no side to find, and the last one serves.
  side_ = unit_or(glm::cross(tangent, view.perspective ? here : view.forward), side_);
  glm::vec3 across = side_;
  if (sheet.sin != 0) {
    across = side_ * sheet.cos + unit_or(glm::cross(tangent, side_), view.forward) * sheet.sin;
  }
  across *= held_.width > 0 ? held_.width / 2 : 0;
  const float weight = sheet.weight * held_.weight;
  vertices_.write(StripVertex{floats(here + across), {held_.u, 0}, weight, held_.paint});
  vertices_.write(StripVertex{floats(here - across), {held_.u, 1}, weight, held_.paint});

  const std::uint32_t top = next_index_;
  next_index_ += 2;
  if (points_ > 1) {
    // Both triangles end on this joint, which so gives the segment its material and tile.
    target_.records->write(StripRecord{{top - 2, top - 1, top + 1, top - 2, top + 1, top}});
    if (target_.keys != nullptr) target_.keys->write(glm::dot(previous_ + here, view.forward) / 2);
  }
  previous_ = here;
}

}  // namespace mote::vm
