// Where the strips of one draw go, and the joints that wait to be written. Strips face the camera
// and share their vertices at each joint; kernels/strips-inl.hpp has the work.
#pragma once

#include "vm/src/interpreter/draw_target.hpp"

namespace mote::vm {

// What a joint is given. A `Starts` of 1 begins a strip.
// clang-format off
enum class JointRow : std::uint8_t {
  X, Y, Z, HalfWidth, U, Weight, RedGreen, BlueAlpha, MaterialLitFade, Tiles, Starts,
  BiasX, BiasY, BiasZ,  // added to its direction, so that a crooked strip does not fold
  SheetCos, SheetSin,   // the strip's turn about its own length, away from facing the camera
};
// clang-format on

struct StripWriter {
  static constexpr std::size_t kRows = static_cast<std::size_t>(JointRow::SheetSin) + 1;
  static constexpr std::size_t kMostWaiting = 128;

  // The first vertex of `room` has `first_index`.
  StripWriter(std::span<std::byte> room, std::uint32_t first_index, bool wants_uncached)
      : vertices(room),
        next_index(first_index),
        uncached(wants_uncached && reinterpret_cast<std::uintptr_t>(room.data()) % 16 == 0) {}

  RangeWriter vertices;
  std::uint32_t next_index;
  bool uncached;  // the vertices go past the caches

  // A joint is written once the next is known. The one before the first that waits is in lane 0.
  std::array<std::array<float, kMostWaiting + 3 * kRowAlign>, kRows> joints;
  std::size_t waiting = 0;
  glm::vec3 side{0};   // of the joint in lane 0
  bool begun = false;  // a ribbon has come to the end of a page
  float strand = 0;    // and this is its last particle's
};

}  // namespace mote::vm
