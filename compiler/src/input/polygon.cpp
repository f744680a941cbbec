#include "compiler/src/input/polygon.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <numeric>

namespace mote::compiler {
namespace {

// Positive if the way from `a` through `b` to `c` turns left. Floats lose nothing in it unless
// their sizes are far apart.
double left_turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
  return (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
}

// As seen along the axis that the face is most nearly square to, from the side where it runs
// anticlockwise.
std::vector<glm::dvec2> flattened(std::span<const glm::vec3> corners) {
  const glm::dvec3 first = corners[0];
  glm::dvec3 normal(0);
  for (std::size_t i = 2; i < corners.size(); ++i)
    normal += glm::cross(glm::dvec3(corners[i - 1]) - first, glm::dvec3(corners[i]) - first);
  const glm::dvec3 size = glm::abs(normal);
  const int axis = size.y >= std::max(size.x, size.z) ? 1 : size.x >= size.z ? 0 : 2;
  const float side = normal[axis] < 0 ? -1 : 1;
  std::vector<glm::dvec2> points;
  for (const glm::vec3& corner : corners)
    points.emplace_back(corner[(axis + 1) % 3], side * corner[(axis + 2) % 3]);
  return points;
}

// What is left of a face while its ears are cut off. An ear is three corners in a row, and is named
// by the place of the first.
class Outline {
 public:
  explicit Outline(std::span<const glm::dvec2> points) : points_(points), left_(points.size()) {
    std::iota(left_.begin(), left_.end(), 0);
  }

  [[nodiscard]] std::size_t size() const { return left_.size(); }
  [[nodiscard]] const glm::dvec2& point(std::size_t place) const { return points_[corner(place)]; }
  [[nodiscard]] double turn(std::size_t ear) const {
    return left_turn(point(ear), point(ear + 1), point(ear + 2));
  }

  // The first that `suits`, going once round from `from`; or else `size()`.
  template <class Suits>
  [[nodiscard]] std::size_t find_ear(std::size_t from, Suits suits) const {
    for (std::size_t ear = from; ear < from + size(); ++ear) {
      if (suits(ear % size())) return ear % size();
    }
    return size();
  }

  CornerIndices cut_off(std::size_t ear) {
    const CornerIndices triangle = {corner(ear), corner(ear + 1), corner(ear + 2)};
    left_.erase(left_.begin() + static_cast<std::ptrdiff_t>((ear + 1) % size()));
    return triangle;
  }

  // Takes out the corners that repeat, and those at which the outline goes straight back.
  void drop_spikes() {
    const auto is_spike = [&](std::size_t ear) {
      return turn(ear) == 0 &&
             glm::dot(point(ear + 1) - point(ear), point(ear + 2) - point(ear + 1)) <= 0;
    };
    for (std::size_t ear = 0; size() > 2 && (ear = find_ear(ear, is_spike)) != size();)
      cut_off(ear);
  }

  // Whether the ear lies within the face, with no other part of the outline in it or on it.
  [[nodiscard]] bool is_free(std::size_t ear) const {
    if (!(turn(ear) > 0)) return false;
    const glm::dvec2 a = point(ear);
    const glm::dvec2 b = point(ear + 1);
    const glm::dvec2 c = point(ear + 2);
    for (std::size_t other = ear + 3; other < ear + size(); ++other) {
      const glm::dvec2& p = point(other);
      if (p == b && point(other - 1) == c && point(other + 1) == a) return false;  // a bent seam
      if (p == a || p == b || p == c) {
        if (enters(ear, p, point(other - 1)) || enters(ear, p, point(other + 1))) return false;
        continue;
      }
      if (left_turn(c, a, p) >= 0 && left_turn(a, b, p) >= 0 && left_turn(b, c, p) >= 0)
        return false;
    }
    return true;
  }

 private:
  // Whether an edge from one of the ear's corners sets out between its two sides there.
  [[nodiscard]] bool enters(std::size_t ear, const glm::dvec2& from, const glm::dvec2& to) const {
    for (std::size_t side = 0; side < 3; ++side) {
      const glm::dvec2& start = point(ear + side);
      const glm::dvec2& end = point(ear + (side + 1) % 3);
      if ((from == start || from == end) && left_turn(start, end, to) <= 0) return false;
    }
    return true;
  }

  [[nodiscard]] std::size_t corner(std::size_t place) const { return left_[place % size()]; }

  std::span<const glm::dvec2> points_;
  std::vector<std::size_t> left_;
};

// The corners at which the outline turns right, or straight back.
std::size_t count_dents(std::vector<glm::dvec2> points) {
  points.erase(std::unique(points.begin(), points.end()), points.end());
  if (points.front() == points.back()) points.pop_back();
  std::size_t dents = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const glm::dvec2& a = points[i];
    const glm::dvec2& b = points[(i + 1) % points.size()];
    const glm::dvec2& c = points[(i + 2) % points.size()];
    const double turn = left_turn(a, b, c);
    if (turn < 0 || (turn == 0 && glm::dot(b - a, c - b) < 0)) ++dents;
  }
  return dents;
}

// Any cut of a convex face covers it. These two are those that tinyobjloader makes, and an effect's
// hashes depend on them.
std::vector<CornerIndices> cut_along_shorter_diagonal(std::span<const glm::vec3> quad) {
  const glm::vec3 even = quad[2] - quad[0];
  const glm::vec3 odd = quad[3] - quad[1];
  if (glm::dot(even, even) < glm::dot(odd, odd)) return {{0, 1, 2}, {0, 2, 3}};
  return {{0, 1, 3}, {1, 2, 3}};
}

std::vector<CornerIndices> cut_convex(Outline outline) {
  const auto faces_from_origin = [&](std::size_t ear) {
    return outline.turn(ear) == 0 ||
           left_turn({0, 0}, outline.point(ear), outline.point(ear + 1)) >= 0;
  };
  std::vector<CornerIndices> triangles;
  for (std::size_t ear = 0; outline.size() > 3;) {
    ear = outline.find_ear(ear, faces_from_origin);
    triangles.push_back(outline.cut_off(ear));
  }
  triangles.push_back(outline.cut_off(0));
  return triangles;
}

std::vector<CornerIndices> cut_concave(Outline outline) {
  std::vector<CornerIndices> triangles;
  outline.drop_spikes();
  for (std::size_t ear = 0; outline.size() > 2; outline.drop_spikes()) {
    ear = outline.find_ear(ear, [&](std::size_t each) { return outline.is_free(each); });
    if (ear == outline.size()) break;
    triangles.push_back(outline.cut_off(ear));
  }
  while (outline.size() > 2) triangles.push_back(outline.cut_off(0));  // it crosses itself
  return triangles;
}

}  // namespace

std::vector<CornerIndices> cut_polygon(std::span<const glm::vec3> corners) {
  if (corners.size() == 3) return {{0, 1, 2}};
  const std::vector<glm::dvec2> points = flattened(corners);
  const std::size_t dents = count_dents(points);
  // A quad with two is twisted, and has no inside to keep to.
  if (corners.size() == 4 && dents != 1) return cut_along_shorter_diagonal(corners);
  return dents == 0 ? cut_convex(Outline(points)) : cut_concave(Outline(points));
}

}  // namespace mote::compiler
