// Where the strips of one draw go, and the joints that wait to be written. Strips share their
// vertices at each joint; kernels/draw/strips-inl.hpp has the work.
#pragma once

#include "vm/src/interpreter/draw_target.hpp"
#include "vm/src/storage/pages.hpp"

namespace mote::vm {

class Strands;

// What a joint is given. A `Starts` of 1 begins a strip. Its pixel program's values follow.
// clang-format off
enum class JointRow : std::uint8_t {
  X, Y, Z, HalfWidth, U, Weight, RedGreen, BlueAlpha, MaterialLitFade, Tiles, Starts,
  GuideX, GuideY, GuideZ,  // see StripLie
  SheetCos, SheetSin,      // the strip's turn about its own length, away from facing the camera
};
// clang-format on

// How a strip lies, and so what a joint's guide is.
enum class StripLie : std::uint8_t {
  Facing,  // added to its direction, so that a crooked strip does not fold
  Plane,   // the plane's normal, or zero to face the camera
  Sheet,   // the way from its middle to its top edge
};

struct StripWriter {
  static constexpr std::uint32_t kRows = static_cast<std::uint32_t>(JointRow::SheetSin) + 1;
  // Joints that come in order are written once this many wait, while they are still in the cache.
  static constexpr std::size_t kUsualWaiting = 128;
  // Lanes of a row besides the most that wait: those that are held over, and a vector's overrun.
  static constexpr std::uint32_t kSpareLanes = 3 * kRowAlign;

  // The first vertex of `room` has `first_index`.
  StripWriter(std::span<std::byte> room, std::uint32_t first_index, bool wants_uncached)
      : vertices(room),
        next_index(first_index),
        uncached(wants_uncached && reinterpret_cast<std::uintptr_t>(room.data()) % 16 == 0) {}

  // From the first joint that waits. The one before it is at −1.
  [[nodiscard]] float* row(std::size_t index) const { return joints.row(index) + 1; }
  [[nodiscard]] float* row(JointRow which) const { return row(static_cast<std::size_t>(which)); }

  RangeWriter vertices;
  std::uint32_t next_index;
  bool uncached;  // the vertices go past the caches

  // The interpreter lends these.
  Rows joints;
  Strands* strands = nullptr;

  StripLie lie = StripLie::Facing;
  std::uint32_t pieces = 1;  // of spline, from one joint to the next
  std::size_t waiting = 0;   // a joint is written once those that shape it are known
  glm::vec3 side{0};         // of the joint that was written last

  bool in_passes = false;  // `strands` is at work on a ribbon of several pages
  // For a ribbon that breaks wherever its strand changes.
  bool begun = false;  // it has come to the end of a page
  float strand = 0;    // and this is its last particle's
};

}  // namespace mote::vm
