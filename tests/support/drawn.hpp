// Builds a frame and reads its records back, for tests that need no GL.
#pragma once

#include "tests/support/playback.hpp"
#include "tools/play/growing_frame.hpp"

namespace mote::test {

// At the origin, so that records are in world space. It looks down −Z without perspective, and sees
// 32 m to each side and 50 m before and behind.
Camera flat_view();

// An effect of `count` particles that are born at once and live for 100 s.
std::string burst(int count, const std::string& ops, const std::string& declarations = "");

inline glm::dvec3 point(const std::array<float, 3>& floats) {
  return {floats[0], floats[1], floats[2]};
}
glm::dvec4 color_of(const Paint& paint);

// The pair of vertices at which a strip's segments meet.
struct Joint {
  glm::dvec3 center;
  glm::dvec3 across;  // from edge to edge
  StripVertex top;
  StripVertex bottom;
  std::uint32_t index;  // of the top
};
using Strip = std::vector<Joint>;

// Each list is in the order of drawing.
struct Drawn {
  explicit Drawn(World& world, const Camera& camera = flat_view(),
                 const BuildOptions& options = {});
  // At birth.
  explicit Drawn(const std::string& xml, const Camera& camera = flat_view())
      : Drawn(Playback(xml).start().world, camera) {}

  [[nodiscard]] const Frame& frame() const { return memory.frame(); }
  // Segments that share two vertices, joined up. In the order of their vertices.
  [[nodiscard]] std::vector<Strip> strips() const;

  [[nodiscard]] const StripVertex& strip_vertex(std::uint32_t index) const {
    return memory.strip_vertex(strip_block, index);
  }

  tools::GrowingFrame memory;
  HeaderBlock strip_block;        // the last; `strips` needs all to have as many values
  std::vector<QuadRecord> quads;  // small billboards too
  std::vector<MeshRecord> meshes;
  std::vector<DecalRecord> decals;
  std::vector<StripRecord> segments;
  std::vector<Paint> segment_paints;
  std::vector<glm::dvec3> corners;  // of all the above, from the camera
};

}  // namespace mote::test
