// The body is a blend of tapered limbs, and its skin is found by surface nets. That takes only
// arithmetic and square roots, so every machine gives the same bits.
#include "compiler/src/input/figure.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace mote::compiler {
namespace {

// A ball that is swept from one joint to another. All is in metres.
struct Limb {
  std::array<double, 4> from;  // x, y, z and radius
  std::array<double, 4> to;
  double width;  // stretches it along X
  double blend;  // how far it merges into those before it
};

// The left half, which is mirrored.
constexpr auto kLimbs = std::to_array<Limb>({
    {{0, 1.37, 0, 0.114}, {0, 1.14, 0.005, 0.09}, 1.42, 0.01},              // chest
    {{0, 1.08, 0.005, 0.085}, {0, 0.97, -0.008, 0.104}, 1.45, 0.03},        // hips
    {{0.03, 1.485, -0.025, 0.04}, {0.185, 1.445, -0.01, 0.053}, 1, 0.04},   // shoulder
    {{0, 1.62, -0.005, 0.047}, {0, 1.5, -0.02, 0.05}, 1, 0.03},             // neck
    {{0, 1.703, 0.005, 0.097}, {0, 1.635, 0.035, 0.065}, 0.84, 0.02},       // head
    {{0.205, 1.42, -0.01, 0.051}, {0.27, 1.16, -0.025, 0.038}, 1, 0.02},    // upper arm
    {{0.28, 1.11, -0.018, 0.042}, {0.33, 0.9, 0.03, 0.027}, 1, 0.015},      // forearm
    {{0.342, 0.855, 0.04, 0.04}, {0.35, 0.78, 0.05, 0.031}, 0.75, 0.015},   // hand
    {{0.09, 0.9, 0, 0.083}, {0.11, 0.53, 0.012, 0.053}, 1, 0.03},           // thigh
    {{0.11, 0.5, 0.01, 0.049}, {0.116, 0.37, -0.015, 0.057}, 1, 0.01},      // knee
    {{0.116, 0.35, -0.015, 0.055}, {0.12, 0.09, -0.02, 0.033}, 1, 0.005},   // shin
    {{0.12, 0.035, -0.03, 0.042}, {0.14, 0.016, 0.135, 0.034}, 1.2, 0.03},  // foot
});

// Roughly the distance to the skin; negative inside.
double body_distance(const glm::dvec3& point) {
  double nearest = 1;
  for (const auto& [from, to, width, blend] : kLimbs) {
    const glm::dvec3 squeeze(1 / width, 1, 1);
    const glm::dvec3 start(from[0], from[1], from[2]);
    const glm::dvec3 along = (glm::dvec3(to[0], to[1], to[2]) - start) * squeeze;
    const glm::dvec3 offset = (glm::dvec3(std::abs(point.x), point.y, point.z) - start) * squeeze;
    const double share = std::clamp(glm::dot(offset, along) / glm::dot(along, along), 0.0, 1.0);
    const double own = glm::length(offset - along * share) - glm::mix(from[3], to[3], share);
    const double overlap = std::max(blend - std::abs(own - nearest), 0.0);
    nearest = std::min(nearest, own) - overlap * overlap / (4 * blend);
  }
  return std::max(nearest, -point.y);  // flat soles
}

// Over a span that is wide enough to smooth the joints.
glm::dvec3 body_normal(const glm::dvec3& point) {
  glm::dvec3 slope(0);
  for (glm::length_t axis = 0; axis < 3; ++axis) {
    glm::dvec3 step(0);
    step[axis] = 0.01;
    slope[axis] = body_distance(point + step) - body_distance(point - step);
  }
  return glm::normalize(slope);
}

// The image is a square of the figure's height, seen from the front. It is drawn on round each
// flank, where a plain projection would smear it, and the back has it mirrored.
glm::vec2 skin_uv(const glm::dvec3& place, const glm::dvec3& normal) {
  const double level = normal.x * normal.x + normal.z * normal.z;
  const double round = level * normal.x / (std::abs(normal.x) + std::abs(normal.z) + 1e-9);
  return glm::dvec2(0.5, 1) + glm::dvec2(place.x + 0.05 * round, -place.y) / double{kFigureHeight};
}

class SkinNet {
 public:
  SkinNet() : distances_(kPoints), corners_(kPoints) {
    each_point([&](const glm::ivec3& at) { distances_[index(at)] = body_distance(place(at)); });
  }

  // A square goes across each edge of the grid that passes through the skin.
  std::vector<Facet> facets() {
    std::vector<Facet> all;
    each_point([&](const glm::ivec3& at) {
      for (glm::length_t axis = 0; axis < 3; ++axis) {
        const glm::ivec3 next = at + unit(axis);
        if (next[axis] == kSize[axis] || inside(at) == inside(next)) continue;
        const glm::ivec3 u = unit((axis + 1) % 3);
        const glm::ivec3 v = unit((axis + 2) % 3);
        std::array round = {corner(at - u - v), corner(at - v), corner(at), corner(at - u)};
        if (!inside(at)) std::swap(round[1], round[3]);
        if (glm::distance(round[0].position, round[2].position) >
            glm::distance(round[1].position, round[3].position))
          std::rotate(round.begin(), round.begin() + 1, round.end());
        all.push_back({round[0], round[1], round[2]});
        all.push_back({round[0], round[2], round[3]});
      }
    });
    return all;
  }

 private:
  // The grid's outermost points are all outside the body. It is placed so that no line grazes the
  // skin, which would pinch it.
  static constexpr double kCell = 0.03;
  static constexpr std::array<int, 3> kSize = {29, 63, 14};
  static constexpr std::size_t kPoints = std::size_t{1} * kSize[0] * kSize[1] * kSize[2];

  static glm::dvec3 place(const glm::ivec3& at) {
    return (glm::dvec3(at) - glm::dvec3(14, 0.9, 6.1)) * kCell;
  }
  static std::size_t index(const glm::ivec3& at) {
    return (static_cast<std::size_t>(at.z) * kSize[1] + at.y) * kSize[0] + at.x;
  }
  static glm::ivec3 unit(glm::length_t axis) { return glm::ivec3(axis == 0, axis == 1, axis == 2); }

  template <class Visit>
  static void each_point(Visit visit) {
    for (int y = 0; y < kSize[1]; ++y) {
      for (int z = 0; z < kSize[2]; ++z) {
        for (int x = 0; x < kSize[0]; ++x) visit({x, y, z});
      }
    }
  }

  [[nodiscard]] bool inside(const glm::ivec3& at) const { return distances_[index(at)] < 0; }

  // The middle of the places where the skin crosses the cell's edges.
  [[nodiscard]] glm::dvec3 mean_crossing(const glm::ivec3& cell) const {
    glm::dvec4 sum(0);
    for (int edge = 0; edge < 12; ++edge) {
      const int axis = edge / 4;
      const glm::ivec3 from =
          cell + unit((axis + 1) % 3) * (edge % 2) + unit((axis + 2) % 3) * (edge / 2 % 2);
      const glm::ivec3 to = from + unit(axis);
      if (inside(from) == inside(to)) continue;
      const double first = distances_[index(from)];
      sum +=
          glm::dvec4(glm::mix(place(from), place(to), first / (first - distances_[index(to)])), 1);
    }
    return glm::dvec3(sum) / sum.w;
  }

  FacetCorner corner(const glm::ivec3& cell) {
    FacetCorner& known = corners_[index(cell)];
    if (known.normal != glm::vec3(0)) return known;
    glm::dvec3 point = mean_crossing(cell);
    const glm::dvec3 normal = body_normal(point);
    point -= normal * body_distance(point);
    // The soles and the crown are exactly at the ends.
    constexpr double kSnap = 0.003;
    if (point.y < kSnap) point.y = 0;
    if (point.y > kFigureHeight - kSnap) point.y = kFigureHeight;
    return known = {point, normal, skin_uv(point, normal)};
  }

  std::vector<double> distances_;
  std::vector<FacetCorner> corners_;  // of each cell, once it is needed
};

}  // namespace

std::vector<Facet> figure_mesh() {
  static const std::vector<Facet> skin = SkinNet().facets();
  return skin;
}

}  // namespace mote::compiler
