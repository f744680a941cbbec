// How the faces of an OBJ file are cut into triangles.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <tiny_obj_loader.h>

#include <numbers>
#include <random>

#include "compiler/src/input/obj.hpp"
#include "compiler/src/input/polygon.hpp"
#include "tests/support/drawn.hpp"
#include "tools/play/scene.hpp"

namespace mote::test::faces_tests {
namespace {

using Outline = std::vector<glm::dvec2>;

const Outline kComb = {{0, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                       {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};

// By the count of edges that a ray to the right crosses.
bool holds(const Outline& outline, const glm::dvec2& point) {
  bool inside = false;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const glm::dvec2 a = outline[i];
    const glm::dvec2 b = outline[(i + 1) % outline.size()];
    if ((a.y > point.y) != (b.y > point.y) &&
        point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y))
      inside = !inside;
  }
  return inside;
}

double signed_area(const Outline& outline) {
  double twice = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const glm::dvec2 next = outline[(i + 1) % outline.size()];
    twice += outline[i].x * next.y - outline[i].y * next.x;
  }
  return twice / 2;
}

// The triangles' signed areas always add up to the face's. If their sizes do too, none is wound
// backwards, and so each point of the face is in one of them, and no other point is.
void expect_exact_cover(const Outline& outline, const glm::dmat3& axes, const glm::dvec3& origin) {
  std::vector<glm::vec3> corners;
  for (const glm::dvec2& point : outline)
    corners.emplace_back(origin + axes * glm::dvec3(point, 0));
  double sum = 0;
  double sizes = 0;
  for (const auto& [a, b, c] : compiler::cut_polygon(corners)) {
    const double area = signed_area({outline[a], outline[b], outline[c]});
    sum += area;
    sizes += std::abs(area);
  }
  ASSERT_NEAR(sum, signed_area(outline), 1e-9);
  ASSERT_NEAR(sizes, std::abs(signed_area(outline)), 1e-9);
}

// From each corner, both ways round, in planes along the axes and aslant.
void expect_exact_cover(Outline outline) {
  const std::array<glm::dmat3, 5> planes = {glm::dmat3(1), glm::dmat3(1, 0, 0, 0, 0, 1, 0, 0, 0),
                                            glm::dmat3(0, 0, 1, 0, 1, 0, 0, 0, 0),
                                            glm::dmat3(0.7, 0, -0.7, 0, 1, 0, 0, 0, 0),
                                            glm::mat3_cast(glm::normalize(glm::dquat(1, 2, 3, 5)))};
  for (int way = 0; way < 2; ++way, std::ranges::reverse(outline)) {
    for (std::size_t start = 0; start < outline.size(); ++start) {
      std::rotate(outline.begin(), outline.begin() + 1, outline.end());
      for (const glm::dmat3& axes : planes) {
        ASSERT_NO_FATAL_FAILURE(expect_exact_cover(outline, axes, {0, 0, 0}));
        ASSERT_NO_FATAL_FAILURE(expect_exact_cover(outline, axes, {-31.3, 7.1, 12.9}));
      }
    }
  }
}

TEST(Faces, ConcaveOnesAreCoveredExactly) {
  expect_exact_cover(kComb);
  expect_exact_cover({{0, 0}, {-0.3, 1}, {0, -3}, {0.3, 1}});  // its shorter diagonal is outside
  expect_exact_cover({{0, 0},
                      {5, 0},
                      {5, 5},
                      {1, 5},
                      {1, 2},
                      {3, 2},
                      {3, 3},
                      {2, 3},
                      {2, 4},
                      {4, 4},
                      {4, 1},
                      {0, 1}});
}

TEST(Faces, CornersMayBeInLineOrRepeated) {
  Outline halved;
  Outline doubled;
  for (std::size_t i = 0; i < kComb.size(); ++i) {
    halved.insert(halved.end(), {kComb[i], (kComb[i] + kComb[(i + 1) % kComb.size()]) / 2.0});
    doubled.insert(doubled.end(), 2, kComb[i]);
  }
  expect_exact_cover(halved);
  expect_exact_cover(doubled);
  expect_exact_cover({{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}, {0, 0}});
  expect_exact_cover({{0, 0}, {2, 0}, {2, 3}, {2, 0}, {4, 0}, {4, 4}, {0, 4}});  // a slit
}

TEST(Faces, AnOutlineMayTouchItself) {
  // Along a seam to a hole.
  expect_exact_cover(
      {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}});
  // Two squares that share a corner, and two that a bent seam joins.
  expect_exact_cover({{0, 0}, {1, 0}, {1, 1}, {2, 1}, {2, 2}, {1, 2}, {1, 1}, {0, 1}});
  expect_exact_cover({{0, 0},
                      {1, 0},
                      {1, 1},
                      {2, 3},
                      {4, 3},
                      {5, 3},
                      {5, 4},
                      {4, 4},
                      {4, 3},
                      {2, 3},
                      {1, 1},
                      {0, 1}});
}

TEST(Faces, RandomStarsAreCoveredExactly) {
  std::mt19937 random(1);
  for (int corners = 4; corners < 40; ++corners) {
    Outline star;
    for (int i = 0; i < corners; ++i) {
      const double angle = 2 * std::numbers::pi * i / corners;
      star.push_back(glm::dvec2(std::cos(angle), std::sin(angle)) *
                     (0.1 + static_cast<double>(random() % 100) / 50.0));
    }
    ASSERT_NO_FATAL_FAILURE(expect_exact_cover(star)) << corners;
  }
}

TEST(Faces, OneThatCrossesItselfStillGivesTriangles) {
  const std::vector<glm::vec3> knot = {{0, 0, 0}, {4, 4, 0}, {4, 0, 0},
                                       {0, 3, 0}, {5, 2, 0}, {1, -1, 0}};
  EXPECT_EQ(compiler::cut_polygon(knot).size(), 4);
  EXPECT_EQ(compiler::cut_polygon(std::span(knot).first(4)).size(), 2);
}

std::string obj_of(const std::vector<glm::vec3>& corners) {
  std::string vertices;
  std::string face = "f";
  for (std::size_t i = 0; i < corners.size(); ++i) {
    vertices +=
        fmt::format("v {0} {1} {2}\nvt {0} {2}\n", corners[i].x, corners[i].y, corners[i].z);
    face += fmt::format(" {0}/{0}", i + 1);
  }
  return vertices + face + "\n";
}

TEST(Faces, ConvexOnesAreCutAsTinyobjloaderCutsThem) {
  std::mt19937 random(2);
  const auto number = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
  for (int round = 0; round < 300; ++round) {
    const glm::quat turn = glm::normalize(glm::quat(number(), number(), number(), number()));
    const glm::vec3 center = 3.0F * glm::vec3(number(), number(), number());
    std::vector<glm::vec3> corners(4 + round % 9);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const double angle = 2 * std::numbers::pi * (static_cast<double>(i) + 0.3 * number()) /
                           static_cast<double>(corners.size());
      corners[i] = center + turn * glm::vec3(2 * std::cos(angle), std::sin(angle), 0);
    }
    tinyobj::ObjReader reader;
    ASSERT_TRUE(reader.ParseFromString(obj_of(corners), ""));
    std::vector<std::size_t> theirs;
    for (const tinyobj::index_t& index : reader.GetShapes().at(0).mesh.indices)
      theirs.push_back(index.vertex_index);
    std::vector<std::size_t> ours;
    for (const compiler::CornerIndices& triangle : compiler::cut_polygon(corners))
      ours.insert(ours.end(), triangle.begin(), triangle.end());
    ASSERT_EQ(ours, theirs) << round;
  }
}

struct LevelComb : testing::Test {
  LevelComb() {
    std::vector<glm::vec3> corners;
    for (const glm::dvec2& point : kComb) corners.emplace_back(point.x, 0, point.y);
    path = folder.write("comb.obj", obj_of(corners));
  }

  TempFolder folder;
  std::filesystem::path path;
};

TEST_F(LevelComb, KeepsEachCornersOwnUv) {
  const std::vector<compiler::Facet> triangles = compiler::read_obj(path, {}, 100);
  EXPECT_EQ(triangles.size(), 10);
  for (const compiler::Facet& triangle : triangles) {
    for (const compiler::FacetCorner& corner : triangle)
      EXPECT_EQ(corner.uv, glm::vec2(corner.position.x, 1 - corner.position.z));
  }
}

TEST_F(LevelComb, GivesBirthEvenlyAndOnlyOnItself) {
  Playback dust(bytecode(burst(11000, "<InitMesh mesh='comb.obj'/>"), {}, folder.path / "a.xml"));
  int on_teeth = 0;
  for (const Particle& particle : dust.start().particles()) {
    ASSERT_TRUE(holds(kComb, {particle.position[0], particle.position[2]}));
    on_teeth += particle.position[2] > 1 ? 1 : 0;
  }
  EXPECT_NEAR(on_teeth, 6000, 200);  // 6 of its 11 m², within four deviations
}

TEST_F(LevelComb, StopsOnlyWhatFallsOnIt) {
  Playback rain(burst(2000,
                      "<InitRect center='2.5 1 1.5' size='5 3'/><InitVelocity velocity='0 -5 "
                      "0'/><CollideWorld radius='0' bounce='0'/>"));
  tools::add_scene(rain.world, tools::read_scene(path));
  const std::vector<Particle> before = rain.start().particles();
  const std::vector<Particle> after = rain.run(1).particles();
  ASSERT_EQ(after.size(), 2000);
  int wrong = 0;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const bool above_it = holds(kComb, {before[i].position[0], before[i].position[2]});
    wrong += above_it != (after[i].position[1] > -1) ? 1 : 0;
  }
  EXPECT_LE(wrong, 1);  // one may be within a skin of an edge
}

}  // namespace
}  // namespace mote::test::faces_tests
