// The built-in meshes, and the colours of an OBJ file.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numbers>
#include <set>

#include "tests/support/drawn_mesh.hpp"

namespace mote::test::meshes_tests {
namespace {

using glm::dvec3;
constexpr double kHalfTurn = std::numbers::pi;

DrawnMesh builtin(const std::string& name, const std::string& settings = "") {
  return DrawnMesh("mesh='builtin:" + name + "'", {}, settings);
}

TEST(BuiltinMeshes, HaveTheAreaAndVolumeOfTheirShapes) {
  struct Shape {
    const char* name;
    double area, volume;
  };
  for (const auto& [name, area, volume] :
       {Shape{"cube", 6, 1},
        {"sphere", kHalfTurn, kHalfTurn / 6},
        {"hemisphere", kHalfTurn / 2, kHalfTurn / 12},
        {"cylinder", 1.5 * kHalfTurn, kHalfTurn / 4},
        {"cone", kHalfTurn * (1 + std::sqrt(5)) / 4, kHalfTurn / 12},
        {"plane", 1, 0}}) {
    const DrawnMesh mesh = builtin(name);
    double summed_area = 0;
    double summed_volume = 0;
    for (std::size_t first = 0; first < mesh.vertices.size(); first += 3) {
      summed_area += glm::length(mesh.area(first));
      summed_volume += glm::dot(mesh.area(first), mesh.place(first)) / 3;
    }
    EXPECT_NEAR(summed_area, area, 0.02 * area) << name;
    EXPECT_NEAR(summed_volume, volume, 0.04 * volume) << name;
    EXPECT_TRUE(mesh.colors.empty());
  }
}

TEST(BuiltinMeshes, TheSolidsAreClosed) {
  for (const char* name : {"cube", "sphere", "cylinder", "cone", "rock"}) {
    const DrawnMesh mesh = builtin(name);
    std::multiset<std::pair<std::array<float, 3>, std::array<float, 3>>> edges;
    for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
      edges.emplace(mesh.vertices[vertex].position,
                    mesh.vertices[vertex / 3 * 3 + (vertex + 1) % 3].position);
    }
    EXPECT_GE(edges.size(), 36U);
    for (const auto& [from, to] : edges) ASSERT_EQ(edges.count({to, from}), 1U) << name;
  }
}

TEST(BuiltinMeshes, HaveTheNormalsOfTheSmoothShape) {
  for (const std::string name : {"hemisphere", "cylinder", "cone", "plane"}) {
    const DrawnMesh mesh = builtin(name);
    for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
      const dvec3 face = glm::normalize(mesh.area(vertex / 3 * 3));
      const dvec3 place = mesh.place(vertex);
      ASSERT_GT(glm::dot(mesh.normal(vertex), face), 0.98) << name;
      if (std::abs(face.y) > 0.999999) {
        EXPECT_WITHIN(mesh.normal(vertex), face, 1e-6);
      } else if (name == "hemisphere") {
        EXPECT_WITHIN(mesh.normal(vertex), 2.0 * place, 1e-6);
      } else if (place.x != 0 || place.z != 0) {
        const dvec3 out = glm::normalize(dvec3(place.x, 0, place.z));
        EXPECT_WITHIN(mesh.normal(vertex),
                      glm::normalize(out + dvec3(0, name == "cone" ? 0.5 : 0, 0)), 1e-6);
      }
    }
  }
}

TEST(BuiltinMeshes, WrapTheImageRoundWithItsTopUpAndItsMiddleInFront) {
  for (const std::string name : {"hemisphere", "cylinder", "cone", "plane"}) {
    const DrawnMesh mesh = builtin(name);
    for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
      const dvec3 place = mesh.place(vertex);
      const auto [u, v] = mesh.vertices[vertex].uv;
      if (const double side = glm::normalize(mesh.area(vertex / 3 * 3)).y;
          std::abs(side) > 0.999999) {
        EXPECT_WITHIN(dvec3(u, v, 0), dvec3(0.5 + place.x, 0.5 + side * place.z, 0), 1e-6);
        continue;
      }
      const double down = v * kHalfTurn / 2;
      const double radius = name == "cylinder" ? 0.5 : (name == "cone" ? v : std::sin(down)) / 2;
      const double round = (u - 0.5) * 2 * kHalfTurn;
      EXPECT_WITHIN(
          place,
          dvec3(radius * std::sin(round), name == "hemisphere" ? std::cos(down) / 2 : 0.5 - v,
                radius * std::cos(round)),
          1e-6);
    }
  }
}

TEST(BuiltinMeshes, StandUpInAZUpFile) {
  for (const char* name : {"hemisphere", "cylinder", "cone", "plane", "figure"}) {
    const std::string ops = fmt::format("<Burst count='1'/><Mesh mesh='builtin:{}'/>", name);
    EXPECT_EQ(Drawn(emitter(ops, "", "up='z'")).corners, Drawn(emitter(ops)).corners) << name;
  }
}

TEST(BuiltinMeshes, TheFigureIsOneClosedSkinOfAPersonsSize) {
  const DrawnMesh mesh = builtin("figure");
  std::map<std::array<std::array<float, 3>, 2>, int> edges;
  dvec3 low(9);
  dvec3 high(-9);
  double volume = 0;
  double toes = 0;
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    const dvec3 place = mesh.place(vertex);
    const std::size_t first = vertex / 3 * 3;
    ++edges[{mesh.vertices[vertex].position, mesh.vertices[first + (vertex + 1) % 3].position}];
    low = glm::min(low, place);
    high = glm::max(high, place);
    volume += glm::dot(mesh.area(first), place) / 9;
    if (place.y < 0.1) toes = std::max(toes, place.z);
    ASSERT_GT(glm::dot(mesh.normal(vertex), mesh.area(first)), 0);
    const auto [u, v] = mesh.vertices[vertex].uv;
    ASSERT_NEAR(v, 1 - place.y / 1.8, 1e-6);
    ASSERT_NEAR(u, 0.5 + place.x / 1.8, 0.03);
  }
  for (const auto& [ends, count] : edges) {
    ASSERT_EQ(count, 1);
    ASSERT_TRUE(edges.contains({ends[1], ends[0]}));
  }
  // By Euler's formula, it has no hole and no loose part.
  std::set<std::array<float, 3>> corners;
  for (const MeshVertex& vertex : mesh.vertices) corners.insert(vertex.position);
  EXPECT_EQ(corners.size() + mesh.vertices.size() / 3, edges.size() / 2 + 2);
  EXPECT_EQ(low.y, 0);
  EXPECT_EQ(high.y, 1.8F);
  EXPECT_NEAR(low.x, -high.x, 1e-6);
  EXPECT_GT(toes, 0.15);
  EXPECT_NEAR(volume, 0.07, 0.015);  // a person is about as dense as water
}

TEST(BuiltinMeshes, GiveBirthToo) {
  Playback playback(burst(200, "<InitMesh mesh='builtin:hemisphere'/>"));
  const std::vector<Particle> born = playback.start().particles();
  ASSERT_EQ(born.size(), 200U);
  for (const Particle& particle : born) {
    EXPECT_NEAR(glm::length(position(particle)), 0.5, 0.01);
    EXPECT_GE(position(particle).y, 0);
  }
}

std::vector<glm::vec4> obj_colors(const char* first, const char* second, const char* third) {
  const TempFolder folder;
  folder.write("a.obj", fmt::format("v 9 9 9\nv 0 0 0 {}\nv 1 0 0 {}\nv 0 1 0 {}\nf 2 3 -1\n",
                                    first, second, third));
  return DrawnMesh("mesh='a.obj'", folder.path).colors;
}

TEST(ObjColors, AreOutOf1OrOf255) {
  const std::vector<glm::vec4> expected = {{1, 0, 0.2F, 1}, {0, 1, 0, 0.4F}, {1, 1, 1, 1}};
  EXPECT_EQ(obj_colors("1 0 0.2", "0 1 0 0.4", ""), expected);
  EXPECT_EQ(obj_colors("255 0 51", "0 255 0 102", ""), expected);
  EXPECT_EQ(obj_colors("255 0 51 1", "0 255 0 0.4", "255 255 255 1"), expected);
  EXPECT_EQ(obj_colors("1.0001 -0.1 0.2", "0 1 0 0.4", "nan nan nan"), expected);
  EXPECT_EQ(obj_colors("1 1 1", "0 0 0", "0 0 255")[0], glm::vec4(glm::vec3(1 / 255.0F), 1));
}

TEST(ObjColors, TakeNoRoomIfAllAreWhite) {
  EXPECT_TRUE(obj_colors("", "", "").empty());
  EXPECT_TRUE(obj_colors("1 1 1", "0.5", "1 1 1 1").empty()) << "a lone fourth number is a weight";
}

TEST(ObjColors, DoNotCountTowardsTheBounds) {
  const TempFolder folder;
  folder.write("a.obj", "v 0 0 0 1 1 0\nv 0.1 0 0 1 1 0\nv 0 0.1 0 1 1 0\nf 1 2 3\n");
  Playback playback(bytecode(
      burst(1, "<InitSize size='10'/><InitOBB center='35 0 0' size='0'/><Mesh mesh='a.obj'/>"), {},
      folder.path / "a.xml"));
  EXPECT_TRUE(Drawn(playback.start().world).meshes.empty());
}

}  // namespace
}  // namespace mote::test::meshes_tests
