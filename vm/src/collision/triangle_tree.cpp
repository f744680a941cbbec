#include "vm/src/collision/triangle_tree.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mote::vm {
namespace {

constexpr std::uint32_t kLeafTriangles = 4;
constexpr double kOnIt = 1e-6;  // metres

// Twice its area, along its front's normal.
glm::dvec3 area_vector(const Triangle& triangle) {
  const glm::dvec3 first = triangle.corners[0];
  return glm::cross(glm::dvec3(triangle.corners[1]) - first,
                    glm::dvec3(triangle.corners[2]) - first);
}

glm::vec3 thrice_center(const Triangle& triangle) {
  return triangle.corners[0] + triangle.corners[1] + triangle.corners[2];
}

struct Nearness {
  double distance;
  glm::dvec3 normal;
};

Nearness nearness(const Triangle& triangle, const glm::dvec3& point) {
  Nearness edge = {Bounds::kFar, {}};  // squared, and of any length
  for (std::size_t i = 0; i < 3; ++i) {
    const glm::dvec3 corner = triangle.corners[i];
    const glm::dvec3 along = glm::dvec3(triangle.corners[(i + 1) % 3]) - corner;
    const glm::dvec3 offset = point - corner;
    if (glm::dot(glm::cross(along, offset), triangle.normal) >= 0) continue;
    const glm::dvec3 away =
        offset - along * std::clamp(glm::dot(offset, along) / glm::dot(along, along), 0.0, 1.0);
    if (glm::dot(away, away) < edge.distance) edge = {glm::dot(away, away), away};
  }

  const bool beside = std::isfinite(edge.distance);
  if (beside && edge.distance > kOnIt * kOnIt)
    return {std::sqrt(edge.distance), edge.normal / std::sqrt(edge.distance)};
  // One that is born right on a floor belongs above it, however the floor is wound.
  const double height = glm::dot(point - glm::dvec3(triangle.corners[0]), triangle.normal);
  const bool behind = std::abs(height) > kOnIt ? height < 0 : triangle.normal.y < -0.1;
  return {std::abs(height), behind ? -triangle.normal : triangle.normal};
}

Touch sweep_triangle(const Triangle& triangle, const Probe& probe) {
  const double reach = probe.radius + probe.skin / 2;
  const double start = glm::dot(probe.from - glm::dvec3(triangle.corners[0]), triangle.normal);
  const double end = start + glm::dot(probe.path, triangle.normal);
  if (std::min(start, end) >= reach || std::max(start, end) <= -reach) return {};

  double fraction = 0;
  for (int step = 0;; ++step) {
    Nearness near = nearness(triangle, probe.from + probe.path * fraction);
    // An edge that only the skin touches must not trip what slides on to this triangle.
    const double height = start + (end - start) * fraction;
    if (near.distance < reach && std::abs(height) > probe.radius + kOnIt)
      near = {std::abs(height), height < 0 ? -triangle.normal : triangle.normal};
    const double gap = near.distance - probe.radius;
    const double slope = glm::dot(near.normal, probe.path);
    if (!(gap + slope * (1 - fraction) < probe.skin / 2)) return {};
    if (gap < probe.skin / 2 || step == kNewtonSteps)
      return touch_at(probe, fraction, gap, near.normal);
    fraction = std::min(fraction + (gap - probe.skin / 4) / -slope, 1.0);
  }
}

}  // namespace

TriangleTree::TriangleTree(std::span<Triangle> triangles, Region& storage) {
  const auto end = std::remove_if(triangles.begin(), triangles.end(), [](const Triangle& each) {
    return glm::length(area_vector(each)) == 0;
  });
  triangles_ = {triangles.begin(), end};
  for (Triangle& triangle : triangles_) triangle.normal = glm::normalize(area_vector(triangle));
  if (triangles_.empty()) return;
  // Halving leaves at least two triangles in every leaf but a lone one.
  nodes_ = storage.make<Node>(triangles_.size() + 1);
  if (nodes_.empty()) return;
  std::uint32_t used = 0;
  const auto count = static_cast<std::uint32_t>(triangles_.size());
  build(0, count, used);
  nodes_[used].first = count;
}

void TriangleTree::build(std::uint32_t first, std::uint32_t count, std::uint32_t& used) {
  const std::span<Triangle> own = triangles_.subspan(first, count);
  Box box;
  Box centers;
  for (const Triangle& triangle : own) {
    for (const glm::vec3& corner : triangle.corners) box = box.with({corner, corner});
    centers = centers.with({thrice_center(triangle), thrice_center(triangle)});
  }
  Node& node = nodes_[used++];
  if (count > kLeafTriangles) {
    const glm::dvec3 size = centers.high - centers.low;
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    std::ranges::nth_element(own, own.begin() + count / 2, {}, [&](const Triangle& each) {
      return std::pair(thrice_center(each)[axis], each.index);
    });
    build(first, count / 2, used);
    build(first + count / 2, count - count / 2, used);
  } else {
    std::ranges::sort(own, {}, &Triangle::index);
  }
  node = {box.low, used, box.high, first};
}

Touch TriangleTree::sweep(const Probe& probe) const {
  const Box reach =
      box_between(probe.from, probe.from + probe.path).grown(probe.radius + probe.skin);
  // Rounding keeps order, so no node that the box touches is missed.
  const glm::vec3 low = reach.low;
  const glm::vec3 high = reach.high;
  Touch first;
  const std::uint32_t end = nodes_.empty() ? 0 : nodes_[0].after;
  for (std::uint32_t at = 0; at != end;) {
    const Node& node = nodes_[at++];
    const glm::vec3 apart = glm::max(node.low - high, low - node.high);
    if (!(std::max({apart.x, apart.y, apart.z}) <= 0)) {
      at = node.after;
    } else if (node.after == at) {
      for (std::uint32_t index = node.first; index != nodes_[at].first; ++index) {
        const Touch touch = sweep_triangle(triangles_[index], probe);
        if (touch.before(first)) first = touch;
      }
    }
  }
  return first;
}

}  // namespace mote::vm
