// The records of billboards, sprites, streaks and meshes, and the list of lights.

#include <gtest/gtest.h>

#include <glm/gtc/type_ptr.hpp>

#include "tests/support/drawn.hpp"

namespace mote::test::kinds_tests {
namespace {

using glm::dvec3;

void expect_quad(const Drawn& drawn, const dvec3& center, const dvec3& right, const dvec3& up) {
  ASSERT_EQ(drawn.quads.size(), 1U);
  EXPECT_WITHIN(point(drawn.quads[0].center) + drawn.frame().camera().position, center, 1e-4);
  EXPECT_WITHIN(point(drawn.quads[0].right), right, 1e-4);
  EXPECT_WITHIN(point(drawn.quads[0].up), up, 1e-4);
}

std::string of_size_4(const std::string& ops) { return burst(1, "<InitSize size='4'/>" + ops); }

const Camera kFromTheRight = Camera::look_at({20, 0, 0}, {0, 0, 0}, {});

TEST(Billboard, HasAnAspectAndTurnsAboutItsPivot) {
  const std::string op = "<Billboard aspect='2' pivot='0.25 -0.5'/>";
  expect_quad(Drawn(of_size_4(op)), {-1, 1, 0}, {2, 0, 0}, {0, 1, 0});
  expect_quad(Drawn(of_size_4(op + "<InitRotation rotation='90'/>")), {-1, -1, 0}, {0, 2, 0},
              {-1, 0, 0});
  expect_quad(Drawn(of_size_4(op), kFromTheRight), {0, 1, 1}, {0, 0, -2}, {0, 1, 0});
}

TEST(Sprite, KeepsItsNormalWhereverTheCameraIs) {
  for (const Camera& camera : {flat_view(), kFromTheRight}) {
    expect_quad(Drawn(of_size_4("<Sprite/>"), camera), {}, {2, 0, 0}, {0, 0, -2});
    expect_quad(Drawn(of_size_4("<Sprite normal='0 0 3'/>"), camera), {}, {2, 0, 0}, {0, 2, 0});
    expect_quad(Drawn(of_size_4("<Sprite normal='0 0 1' up='1 0 1'/>"), camera), {}, {0, -2, 0},
                {2, 0, 0});
  }
}

TEST(Sprite, WithOnlyAnUpTurnsAboutItToFaceTheCamera) {
  expect_quad(Drawn(of_size_4("<Sprite up='0 1 0'/>"), Camera::look_at({20, 15, 0}, {}, {})), {},
              {0, 0, -2}, {0, 2, 0});
}

TEST(Sprite, TakesEachParticlesOwnNormalInTheFilesAxes) {
  const Drawn drawn(
      emitter("<Burst count='20'/><InitSphere/><Sprite normal='position' order='oldestFirst'/>", "",
              "up='z'"));
  ASSERT_EQ(drawn.quads.size(), 20U);
  for (const QuadRecord& quad : drawn.quads) {
    EXPECT_WITHIN(glm::normalize(glm::cross(point(quad.right), point(quad.up))),
                  glm::normalize(point(quad.center)), 1e-5);
  }
}

TEST(Streak, ReachesBackAlongItsPathButNotPastItsBirthplace) {
  Playback playback(of_size_4("<InitVelocity velocity='10 0 0'/><Streak stretch='0.5'/>"));
  expect_quad(Drawn(playback.run(0.2).world), {1, 0, 0}, {0, -2, 0}, {3, 0, 0});
  expect_quad(Drawn(playback.run(0.8).world), {7.5, 0, 0}, {0, -2, 0}, {4.5, 0, 0});
}

TEST(Streak, AtRestOrEndOnLooksLikeABillboard) {
  expect_quad(Drawn(of_size_4("<Streak/>")), {}, {2, 0, 0}, {0, 2, 0});
  Playback playback(of_size_4("<InitVelocity velocity='0 0 10'/><Streak stretch='0.5'/>"));
  expect_quad(Drawn(playback.run(1).world), {0, 0, 7.5}, {2, 0, 0}, {0, 2, 2.5});
}

TEST(Bounds, AnAttributeThatIsNotFiniteDoesNotShrinkThem) {
  const std::string beside = "<InitOBB center='33 0 0' size='0'/>";
  EXPECT_EQ(Drawn(of_size_4(beside + "<Streak stretch='1 / age'/>")).quads.size(), 1U);
  EXPECT_EQ(Drawn(of_size_4(beside + "<Billboard/><Ribbon width='age / age'/>")).quads.size(), 1U);
}

void expect_axes(const std::string& ops, const std::array<dvec3, 3>& expected) {
  SCOPED_TRACE(ops);
  const glm::dmat3 axes = glm::make_mat3(Drawn(of_size_4(ops)).meshes.at(0).axes.data());
  for (glm::length_t i = 0; i < 3; ++i) EXPECT_WITHIN(axes[i], expected[i], 1e-4);
}

TEST(Mesh, IsScaledThenOrientedThenSpunThenPointed) {
  const std::string cube = "<Mesh mesh='builtin:cube' scale='1 2 3' ";
  const std::string spun = "<InitRotation rotation='90'/>";
  expect_axes(cube + "/>", {{{4, 0, 0}, {0, 8, 0}, {0, 0, 12}}});
  expect_axes(cube + "orientation='0 0 90'/>", {{{0, 4, 0}, {-8, 0, 0}, {0, 0, 12}}});
  expect_axes(spun + cube + "orientation='0 0 90'/>", {{{0, 4, 0}, {0, 0, 8}, {12, 0, 0}}});
  expect_axes(spun + cube + "axis='1 0 0'/>", {{{4, 0, 0}, {0, 0, 8}, {0, -12, 0}}});
  expect_axes(spun + cube + "direction='5 0 0'/>", {{{0, 0, -4}, {8, 0, 0}, {0, -12, 0}}});
}

TEST(Mesh, AnObjFileIsWrittenOnceForAllItsInstances) {
  const TempFolder folder;
  folder.write("shard.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n");
  Playback playback(bytecode(burst(5, "<Mesh mesh='shard.obj'/>"), {}, folder.path / "a.xml"));
  playback.world.play(playback.effect, {.position = {3, 0, -4}});
  const Drawn drawn(playback.start().world);
  EXPECT_EQ(drawn.frame().report().blocks, 1U);
  EXPECT_EQ(drawn.frame().report().vertex_bytes, 3U * 32 + 10 * 64);
  const std::span<const MeshVertex> vertices = drawn.memory.mesh(*drawn.frame().first());
  ASSERT_EQ(vertices.size(), 3U);
  EXPECT_EQ(point(vertices[2].position), dvec3(0, 2, 0));
  EXPECT_EQ(point(vertices[2].normal), dvec3(0, 0, 1));
  EXPECT_EQ(vertices[2].uv, (std::array<float, 2>{0, 0})) << "OBJ's v = 1 is the image's top";
}

TEST(Mesh, InAZUpFileHasItsZAxisUp) {
  const Drawn drawn(
      emitter("<Burst count='1'/><InitSize size='1'/><Mesh mesh='builtin:cube' scale='1 2 3'/>", "",
              "up='z'"));
  dvec3 furthest(0);
  for (const dvec3& corner : drawn.corners) furthest = glm::max(furthest, corner);
  EXPECT_WITHIN(furthest, dvec3(0.5, 1.5, 1), 1e-6);
}

TEST(Light, IsListedFromTheCameraWithTheParticlesColourAndOpacity) {
  Camera camera = flat_view();
  camera.position = {1, 0, 0};
  const Drawn drawn(burst(1,
                          "<InitOBB center='3 4 5' size='0'/><InitColor color='1 0.5 0.25 "
                          "0.5'/><Light intensity='6' radius='7'/>"),
                    camera);
  ASSERT_EQ(drawn.frame().lights().size(), 1U);
  const PointLight& light = drawn.frame().lights()[0];
  EXPECT_EQ(point(light.position), dvec3(2, 4, 5));
  EXPECT_EQ(point(light.color), dvec3(1, 0.5, 0.25));
  EXPECT_EQ(light.intensity, 3);
  EXPECT_EQ(light.radius, 7);
}

TEST(Light, ShinesFromAnInvisibleEmitterFromABoltsMiddleAndForItsOwnVariant) {
  const Drawn hidden(
      "<Effect><Emitter visible='false'><Burst count='2'/><Light/></Emitter></Effect>");
  EXPECT_EQ(hidden.frame().lights().size(), 2U);
  EXPECT_EQ(hidden.frame().report().drawn, 0U);

  const Drawn bolt(burst(1, "<Beam from='2 0 0' to='4 6 0'/><Light/>"));
  ASSERT_EQ(bolt.frame().lights().size(), 1U);
  EXPECT_EQ(point(bolt.frame().lights()[0].position), dvec3(3, 3, 0));

  const Drawn mixed(burst(
      10, "<Variant weight='id < 3 ? 1 : 0'><Light/></Variant><Variant weight='id < 3 ? 0 : 1'/>"));
  EXPECT_EQ(mixed.frame().lights().size(), 3U);
}

TEST(Light, IsLeftOutOnlyIfItCannotReachTheView) {
  const std::string beside = "<InitOBB center='40 0 0' size='0'/>";
  EXPECT_EQ(Drawn(burst(1, beside + "<Light radius='9'/>")).frame().lights().size(), 1U);
  EXPECT_EQ(Drawn(burst(1, beside + "<Light radius='7'/>")).frame().lights().size(), 0U);
}

TEST(Light, TheStrongestAreKeptAndComeFirst) {
  Playback playback(burst(10, "<Light intensity='1 + mod(7 * id, 10)'/>"));
  Frame frame({.max_lights = 3});
  EXPECT_EQ(playback.start().world.build(flat_view(), {}, frame).lights_skipped, 7U);
  std::vector<float> intensities;
  for (const PointLight& light : frame.lights()) intensities.push_back(light.intensity);
  EXPECT_EQ(intensities, (std::vector<float>{10, 9, 8}));
}

}  // namespace
}  // namespace mote::test::kinds_tests
