#include "tools/framing.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/trigonometric.hpp>
#include <vector>

namespace mote::tools {
namespace {

struct Ball {
  glm::dvec3 center;
  double radius;
};

// From the records rather than the particles, so that hidden emitters do not count and beams do.
std::vector<Ball> drawn_balls(World& world) {
  Frame frame;
  std::vector<std::byte> vertices(world.build({}, {}, frame).bytes_needed);
  world.build({}, vertices, frame);
  std::vector<Ball> balls;
  for (const HeaderBlock* block = frame.first(); block != nullptr; block = block->next) {
    const std::size_t stride = record_bytes(block->kind);
    for (std::size_t i = 0; i < block->count; ++i) {
      BeamRecord record{};  // every kind starts with a position and a width
      std::memcpy(&record, &vertices[block->offset + i * stride], stride);
      balls.push_back({glm::make_vec3(record.from.data()), record.width / 2});
      if (block->kind == RecordKind::Beam)
        balls.push_back({glm::make_vec3(record.to.data()), record.width / 2});
    }
  }
  if (balls.empty()) balls.push_back({glm::dvec3(0), 1});
  return balls;
}

}  // namespace

Camera frame_particles(World& world, const Viewpoint& viewpoint) {
  const std::vector<Ball> balls = drawn_balls(world);
  glm::dvec3 low = balls[0].center;
  glm::dvec3 high = low;
  for (const auto& [center, radius] : balls) {
    low = glm::min(low, center - radius);
    high = glm::max(high, center + radius);
  }
  const glm::dvec3 look = viewpoint.look.value_or((low + high) / 2.0);

  Camera::Lens lens = viewpoint.lens;
  const glm::dmat3 axes = Camera::look_at({0, 0.25, 1}, {}, lens).orientation;
  constexpr double kMargin = 1.08;
  const double slope = std::tan(glm::radians(double{lens.fov}) / 2) / kMargin;
  double distance = 1e-3;
  for (const auto& [center, radius] : balls) {
    const glm::dvec3 seen = (center - look) * axes;
    const double reach =
        std::max((std::abs(seen.x) + radius) / lens.aspect, std::abs(seen.y) + radius);
    distance = std::max(distance, seen.z + reach / slope);
  }
  const glm::dvec3 eye = viewpoint.eye.value_or(look + axes[2] * distance);

  const double farthest = glm::length(glm::max(glm::abs(low - eye), glm::abs(high - eye)));
  lens.far_plane = static_cast<float>(std::max(4 * farthest, 1e-2));
  lens.near_plane = lens.far_plane * 1e-5F;
  return Camera::look_at(eye, look, lens);
}

}  // namespace mote::tools
