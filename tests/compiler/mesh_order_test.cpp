// The order of a drawn mesh's triangles, against rays cast at them.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "tests/support/drawn_mesh.hpp"

namespace mote::test::mesh_order_tests {
namespace {

using glm::dvec3;

// How far along the ray it meets the triangle that starts at this vertex.
std::optional<double> hit(const DrawnMesh& mesh, std::size_t first, const dvec3& eye,
                          const dvec3& ray) {
  const dvec3 area = mesh.area(first);
  const double distance = glm::dot(mesh.place(first) - eye, area) / glm::dot(ray, area);
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const dvec3 from = mesh.place(first + corner);
    const dvec3 edge = mesh.place(first + (corner + 1) % 3) - from;
    if (!(glm::dot(glm::cross(edge, eye + distance * ray - from), area) > 0)) return std::nullopt;
  }
  return distance;
}

// Of so many rays from all round, those along which a triangle is drawn over a nearer one. Two
// sides are drawn as a renderer must: first all that face away.
int wrong_rays(const DrawnMesh& mesh, bool two_sided, int rays) {
  std::mt19937 random(1);
  std::normal_distribution<double> spread;
  int wrong = 0;
  while (rays-- > 0) {
    const dvec3 eye = 4.0 * glm::normalize(dvec3(spread(random), spread(random), spread(random)));
    const std::size_t aim = random() % mesh.vertices.size() / 3 * 3;
    const dvec3 weights = glm::abs(dvec3(spread(random), spread(random), spread(random)));
    const glm::dmat3 corners(mesh.place(aim), mesh.place(aim + 1), mesh.place(aim + 2));
    const dvec3 ray = glm::normalize(corners * weights / (weights.x + weights.y + weights.z) - eye);
    std::vector<double> drawn;
    std::vector<double> fronts;
    for (std::size_t first = 0; first < mesh.vertices.size(); first += 3) {
      const bool faces_eye = glm::dot(mesh.area(first), ray) < 0;
      if (!faces_eye && !two_sided) continue;
      if (const auto distance = hit(mesh, first, eye, ray))
        (faces_eye ? fronts : drawn).push_back(*distance);
    }
    drawn.insert(drawn.end(), fronts.begin(), fronts.end());
    wrong += std::ranges::is_sorted(drawn, std::greater()) ? 0 : 1;
  }
  return wrong;
}

TEST(MeshOrder, NoBuiltinMeshHidesItself) {
  for (const std::string name :
       {"cube", "sphere", "hemisphere", "cylinder", "cone", "plane", "rock"}) {
    const DrawnMesh mesh("mesh='builtin:" + name + "'");
    EXPECT_FALSE(mesh.hides_itself) << name;
    EXPECT_EQ(wrong_rays(mesh, false, 300), 0) << name;
    const DrawnMesh both("twoSided='true' mesh='builtin:" + name + "'");
    EXPECT_FALSE(both.hides_itself) << name;
    EXPECT_EQ(wrong_rays(both, true, 300), 0) << name;
  }
}

DrawnMesh drawn_obj(const std::string& text, const std::string& attributes = "") {
  const TempFolder folder;
  folder.write("a.obj", text);
  return DrawnMesh("mesh='a.obj' " + attributes, folder.path);
}

// Its red tells its height.
std::string box(const dvec3& low, const dvec3& size) {
  std::string text;
  for (int corner = 0; corner < 8; ++corner) {
    const dvec3 at = low + size * dvec3(corner & 1, corner >> 1 & 1, corner >> 2);
    text += fmt::format("v {} {} {} {} 0 0\n", at.x, at.y, at.z, at.y);
  }
  return text +
         "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 "
         "-3\n";
}

TEST(MeshOrder, AConcaveMeshIsPutInAnOrderThatIsRightFromEverySide) {
  const std::string stack = box({0, 0, 0}, {1, 0.25, 1}) + box({0, 0.75, 0}, {1, 0.25, 1}) +
                            box({0, 0.375, 0}, {1, 0.25, 1});
  const DrawnMesh mesh = drawn_obj(stack);
  ASSERT_EQ(mesh.vertices.size(), 108U);
  EXPECT_FALSE(mesh.hides_itself);
  EXPECT_EQ(wrong_rays(mesh, false, 3000), 0);
  for (std::size_t vertex = 0; vertex < 108; ++vertex)
    EXPECT_EQ(mesh.colors.at(vertex).r, mesh.place(vertex).y);

  const DrawnMesh both = drawn_obj(stack, "twoSided='true'");
  EXPECT_TRUE(both.hides_itself);
  EXPECT_GT(wrong_rays(both, true, 300), 0);
}

TEST(MeshOrder, TrianglesThatCrossHaveNoOrder) {
  const std::string crossed =
      "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nv 0 -1 1\nv 0 -1 -1\nv 0 1 0\nf 1 2 3\nf 4 5 6\n";
  const DrawnMesh mesh = drawn_obj(crossed);
  EXPECT_TRUE(mesh.hides_itself);
  EXPECT_GT(wrong_rays(mesh, false, 300), 0);
  EXPECT_FALSE(drawn_obj(crossed, "blend='additive'").hides_itself);
}

TEST(MeshOrder, AMeshThatIsBentMayHideItself) {
  const auto hides_itself = [](const std::string& blend) {
    Playback playback(emitter("<Burst count='1'/><Mesh mesh='builtin:sphere' blend='" + blend +
                              "'><Vertex offset='vec3(0, sin(9 * uv.x), 0)' limit='1'/></Mesh>"));
    return Drawn(playback.start().world).frame().first()->hides_itself;
  };
  EXPECT_TRUE(hides_itself("alpha"));
  EXPECT_FALSE(hides_itself("additive"));
}

TEST(MeshOrder, RandomShardsAreRightUnlessTheFrameSaysOtherwise) {
  std::mt19937 random(2);
  const auto number = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
  int right = 0;
  for (int trial = 0; trial < 60; ++trial) {
    std::string text;
    for (int shard = 0; shard < 8; ++shard) {
      const dvec3 center = {number(), number(), number()};
      for (int corner = 0; corner < 3; ++corner) {
        const dvec3 at = center + 0.3 * dvec3{number(), number(), number()};
        text += fmt::format("v {} {} {}\n", at.x, at.y, at.z);
      }
      text += "f -3 -2 -1\n";
    }
    const DrawnMesh mesh = drawn_obj(text);
    if (mesh.hides_itself) continue;
    ++right;
    EXPECT_EQ(wrong_rays(mesh, false, 1000), 0) << text;
  }
  EXPECT_GT(right, 10);
  EXPECT_LT(right, 60);
}

}  // namespace
}  // namespace mote::test::mesh_order_tests
