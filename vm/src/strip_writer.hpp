// Turns lines of points into strips that face the camera and share their vertices at each joint.
#pragma once

#include "vm/src/draw_target.hpp"

namespace mote::vm {

struct StripPoint {
  glm::vec3 position{0};  // as stored
  float width = 0;
  float u = 0;
  Paint paint{};
  float weight = 1;  // a factor on the sheet's
};

// A strip's turn about its own length, away from facing the camera, and its share of the whole.
struct Sheet {
  float cos = 1;
  float sin = 0;
  float weight = 1;
};

class StripWriter {
 public:
  // Writes to `target`'s records and keys. The first vertex of `vertices` has `first_index`.
  StripWriter(const DrawTarget& target, std::span<std::byte> vertices, std::uint32_t first_index)
      : target_(target), vertices_(vertices), next_index_(first_index) {}

  // Continues the strip, or starts one. A point is written once the next is known.
  void add(StripPoint point);
  // A strip of one point draws nothing.
  void end();

  Sheet sheet;        // change it only between strips
  glm::vec3 bias{0};  // added to each joint's direction, so that a crooked strip does not fold
  float strand = 0;   // of a ribbon's latest point, which the next page needs

 private:
  void write_joint(const glm::vec3& next);

  const DrawTarget& target_;
  RangeWriter vertices_;
  std::uint32_t next_index_;
  std::uint32_t points_ = 0;  // in this strip so far
  StripPoint held_;
  glm::vec3 previous_{0};  // the point before `held_`
  glm::vec3 side_{0};      // the latest joint's
};

}  // namespace mote::vm
