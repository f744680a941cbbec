#include "tools/framing.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/trigonometric.hpp>
#include <vector>

#include "tools/growing_frame.hpp"

namespace mote::tools {
namespace {

struct Ball {
  glm::dvec3 center;
  double radius;
};

glm::dvec3 point(const std::array<float, 3>& floats) { return glm::make_vec3(floats.data()); }

void add_meshes(const GrowingFrame& built, const HeaderBlock& block, std::vector<Ball>& balls) {
  double radius = 0;
  for (const MeshVertex& vertex : built.mesh(block))
    radius = std::max(radius, glm::length(point(vertex.position)));
  for (const MeshRecord& mesh : built.records<MeshRecord>(block)) {
    const glm::dmat3 axes = glm::make_mat3(mesh.axes.data());
    balls.push_back(
        {point(mesh.position),
         radius * std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])})});
  }
}

void add_block(const GrowingFrame& built, const HeaderBlock& block, std::vector<Ball>& balls) {
  if (block.kind == RecordKind::Billboard) {
    for (const BillboardRecord& each : built.records<BillboardRecord>(block))
      balls.push_back({point(each.position), each.size / 2});
  } else if (block.kind == RecordKind::Quad) {
    for (const QuadRecord& quad : built.records<QuadRecord>(block)) {
      balls.push_back({point(quad.center),
                       std::max(glm::length(point(quad.right)), glm::length(point(quad.up)))});
    }
  } else if (block.kind == RecordKind::Strip) {
    for (const StripRecord& segment : built.records<StripRecord>(block)) {
      for (const std::uint32_t index : segment.indices)
        balls.push_back({point(built.strip_vertex(index).position), 0});
    }
  } else {
    add_meshes(built, block, balls);
  }
}

// From the records rather than the particles, so that hidden emitters do not count and beams do.
std::vector<Ball> drawn_balls(World& world) {
  GrowingFrame built;
  built.build(world, {}, {.cull = false});
  std::vector<Ball> balls;
  for (const HeaderBlock* block = built.frame().first(); block != nullptr; block = block->next)
    add_block(built, *block, balls);
  std::erase_if(balls, [](const Ball& ball) {
    return !std::isfinite(glm::length(ball.center) + ball.radius);
  });
  if (balls.empty()) balls.push_back({glm::dvec3(0), 1});
  return balls;
}

struct Box {
  glm::dvec3 low;
  glm::dvec3 high;
};

Box bounding_box(const std::vector<Ball>& balls) {
  Box box = {balls[0].center, balls[0].center};
  for (const auto& [center, radius] : balls)
    box = {glm::min(box.low, center - radius), glm::max(box.high, center + radius)};
  return box;
}

}  // namespace

Camera frame_particles(World& world, const Viewpoint& viewpoint) {
  const std::vector<Ball> balls = drawn_balls(world);
  const auto [low, high] = bounding_box(balls);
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

Camera frame_from_sun(World& world, const glm::vec3& direction) {
  const Box box = bounding_box(drawn_balls(world));
  const auto radius = static_cast<float>(glm::length(box.high - box.low) / 2);
  return Camera::looking_along(direction, (box.low + box.high) / 2.0, std::max(radius, 1e-3F));
}

}  // namespace mote::tools
