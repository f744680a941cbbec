// The records of billboards, sprites, streaks, decals and meshes, and the list of lights.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstring>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>
#include <set>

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

TEST(Billboard, ANegativeAspectMirrorsItAboutItsPivot) {
  const std::string pivoted = " aspect='-2' pivot='0.25 -0.5'/>";
  expect_quad(Drawn(of_size_4("<Billboard" + pivoted)), {1, 1, 0}, {-2, 0, 0}, {0, 1, 0});
  expect_quad(Drawn(of_size_4("<Sprite" + pivoted)), {1, 0, -1}, {-2, 0, 0}, {0, 0, -1});
  expect_quad(Drawn(of_size_4("<Streak" + pivoted)), {1, 1, 0}, {-2, 0, 0}, {0, 1, 0});
  expect_quad(Drawn(of_size_4("<Billboard aspect='-1'/>")), {}, {-2, 0, 0}, {0, 2, 0});
}

TEST(Billboard, UprightFacesTheEyesPlaceHoweverTheHeadTurns) {
  const std::string xml =
      of_size_4("<InitOBB center='0 9 0' size='0'/><Billboard upright='true'/>");
  for (const dvec3 target : {dvec3(0, 9, 0), dvec3(0, 7, 3)}) {
    Camera camera = Camera::look_at({12, 0, 0}, target, {});
    for (int roll = 0; roll < 4; ++roll) {
      // The eye is along (4, −3, 0) from it.
      expect_quad(Drawn(xml, camera), {0, 9, 0}, {0, 0, -2}, {1.2, 1.6, 0});
      const glm::vec3 right = camera.orientation[0];
      camera.orientation[0] = camera.orientation[1];
      camera.orientation[1] = -right;
    }
  }
}

TEST(Billboard, UprightHasItsSizeFromStraightAbove) {
  Camera camera = Camera::look_at({0, 0, 20}, {}, {});
  camera.position = {0, 20, 0};
  camera.orientation = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
  expect_quad(Drawn(of_size_4("<Billboard upright='true'/>"), camera), {}, {2, 0, 0}, {0, 0, -2});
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

// Whether the mark, which is drawn by `op`, comes before the small red puff at `place`.
bool mark_is_first(const std::string& op, const dvec3& place, const dvec3& eye) {
  const Drawn drawn(fmt::format(R"(<Effect>
      <Emitter><Burst count='1'/><InitOBB center='{} {} {}' size='0'/><InitColor color='1 0 0'/></Emitter>
      <Emitter><Burst count='1'/><InitSize size='4'/>{}</Emitter></Effect>)",
                                place.x, place.y, place.z, op),
                    Camera::look_at(eye, {}, {}));
  EXPECT_EQ(drawn.quads.size(), 2U);
  return color_of(drawn.quads.at(0).paint).g == 1;
}

TEST(Sprite, IsDrawnBeforeWhatStandsAnywhereOnIt) {
  for (const dvec3 eye : {dvec3(0, 4, 18), dvec3(14, 2, 14), dvec3(-10, 16, -6), dvec3(2, 18, 0)}) {
    for (const double x : {-1.95, 0.0, 1.95}) {
      for (const double z : {-1.95, 0.0, 1.95}) {
        SCOPED_TRACE(fmt::format("{} {} from {}", x, z, show(eye)));
        EXPECT_TRUE(mark_is_first("<Sprite/>", {x, 0.05, z}, eye));
        EXPECT_TRUE(mark_is_first("<Sprite aspect='4'/>", {x, 0.05, z / 4}, eye));
        EXPECT_TRUE(mark_is_first("<Sprite pivot='0.5 0.5'/>", {x - 2, 0.05, z + 2}, eye));
        EXPECT_TRUE(mark_is_first("<Sprite/>", {x, -0.05, z}, -eye));
      }
    }
  }
}

TEST(Sprite, IsDrawnAfterWhatIsBehindItsFarSide) {
  EXPECT_FALSE(mark_is_first("<Sprite normal='0 0 1'/>", {1, 1, -0.05}, {0, 0, 9}));
  EXPECT_TRUE(mark_is_first("<Sprite normal='0 0 1'/>", {1, 1, 0.05}, {0, 0, 9}));
  EXPECT_FALSE(mark_is_first("<Sprite/>", {0, 0, -3}, {0, 2, 9}));
  EXPECT_FALSE(mark_is_first("<Sprite aspect='10'/>", {0, 0, -0.4}, {0, 2, 9}));
  EXPECT_FALSE(mark_is_first("<Sprite up='0 1 0'/>", {0, 0, -0.1}, {0, 5, 9}));
}

void expect_decal(const std::string& xml, const dvec3& center, const std::array<dvec3, 3>& axes) {
  SCOPED_TRACE(xml);
  const Drawn drawn(xml);
  ASSERT_EQ(drawn.decals.size(), 1U);
  EXPECT_WITHIN(point(drawn.decals[0].center), center, 1e-5);
  const glm::dmat3 found = glm::make_mat3(drawn.decals[0].axes.data());
  for (glm::length_t i = 0; i < 3; ++i) EXPECT_WITHIN(found[i], axes[i], 1e-5);
}

TEST(Decal, IsABoxAboutTheSpriteThatItWouldBe) {
  expect_decal(of_size_4("<Decal/>"), {}, {{{2, 0, 0}, {0, 0, -2}, {0, 0.5, 0}}});
  expect_decal(of_size_4("<Decal up='1 1 0'/>"), {}, {{{0, 0, 2}, {2, 0, 0}, {0, 0.5, 0}}});
  expect_decal(of_size_4("<Decal normal='0 0 2' depth='3' aspect='-2' pivot='0 -0.5'/>"), {0, 1, 0},
               {{{-2, 0, 0}, {0, 1, 0}, {0, 0, 3}}});
  expect_decal(of_size_4("<InitRotation rotation='90'/><Decal normal='0 0 1'/>"), {},
               {{{0, 2, 0}, {-2, 0, 0}, {0, 0, 0.5}}});
  expect_decal(emitter("<Burst count='1'/><InitSize size='4'/><Decal/>", "", "up='z'"), {},
               {{{2, 0, 0}, {0, 0, -2}, {0, 0.5, 0}}});
}

TEST(Decal, EachOfManyHasItsOwnRecord) {
  const Drawn drawn(burst(37,
                          "<Init name='position' value='vec3(id / 2, 0, 0)'/>"
                          "<InitColor color='vec4(1, 1, 1, id / 64)'/><Decal depth='id'/>"));
  ASSERT_EQ(drawn.decals.size(), 37U);
  for (int id = 0; id < 37; ++id) {
    const DecalRecord& decal = drawn.decals[id];
    EXPECT_EQ(point(decal.center), dvec3(id / 2.0, 0, 0));
    EXPECT_EQ(decal.axes[7], id);
    EXPECT_EQ(color_of(decal.paint).a, id / 64.0);
  }
}

TEST(Decal, InOrderOfDepthTheFarthestIsFirst) {
  const Drawn drawn(burst(3, "<Init name='position.z' value='-id'/><Decal order='depth'/>"));
  ASSERT_EQ(drawn.decals.size(), 3U);
  for (int place = 0; place < 3; ++place) EXPECT_EQ(drawn.decals[place].center[2], place - 2);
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

TEST(Bounds, HoldADecalsDepthAndWhatIsMirrored) {
  const auto is_seen = [](const std::string& op, double x) {
    const Drawn drawn(of_size_4(fmt::format("<InitOBB center='{} 0 0' size='0'/>{}", x, op)));
    return drawn.frame().report().drawn == 1;
  };
  // Each reaches 8 m from the particle, and the view ends at 32.
  for (const char* op :
       {"<Decal normal='1 0 0' depth='8'/>", "<Mesh mesh='builtin:cube' scale='-4 1 1'/>",
        "<Sprite up='1 0 0' aspect='-0.25'/>",
        "<Sprite up='1 0 0' aspect='rand() &lt; 0.5 ? -0.25 : 0.25'/>"}) {
    EXPECT_TRUE(is_seen(op, 39.9)) << op;
    EXPECT_FALSE(is_seen(op, 47)) << op;
  }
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
  expect_axes(spun + cube + "direction='5 0 0'/>", {{{0, -4, 0}, {8, 0, 0}, {0, 0, 12}}});
  expect_axes(spun + cube + "direction='5 0 0' up='0 0 0'/>",
              {{{0, 0, -4}, {8, 0, 0}, {0, -12, 0}}});
}

TEST(Mesh, ANegativeScaleMirrorsItAndANegativeSizeHidesIt) {
  const std::string cube = "<Mesh mesh='builtin:cube' scale='-1 2 -3'/>";
  expect_axes(cube, {{{-4, 0, 0}, {0, 8, 0}, {0, 0, -12}}});
  expect_axes("<Set name='size' value='-1'/>" + cube, {{dvec3(0), dvec3(0), dvec3(0)}});
}

TEST(Mesh, StaysLevelWhicheverWayItHeads) {
  const Drawn drawn(burst(8, R"(<InitSize size='1'/>
      <Mesh mesh='builtin:cube' order='oldestFirst'
            direction='vec3(4 * cos(id * pi / 4), 3, 4 * sin(id * pi / 4))'/>)"));
  ASSERT_EQ(drawn.meshes.size(), 8U);
  for (int id = 0; id < 8; ++id) {
    const dvec3 ahead(std::cos(id * std::numbers::pi / 4), 0, std::sin(id * std::numbers::pi / 4));
    const glm::dmat3 axes = glm::make_mat3(drawn.meshes[id].axes.data());
    EXPECT_WITHIN(axes[0], dvec3(-ahead.z, 0, ahead.x), 1e-5);
    EXPECT_WITHIN(axes[1], 0.8 * ahead + dvec3(0, 0.6, 0), 1e-5);
    EXPECT_WITHIN(axes[2], -0.6 * ahead + dvec3(0, 0.8, 0), 1e-5);
  }
}

TEST(Mesh, TurnsItsBackToAGivenUp) {
  const std::string cube = "<Mesh mesh='builtin:cube' ";
  expect_axes(cube + "direction='1 0 0' up='9 0 -1'/>", {{{0, 4, 0}, {4, 0, 0}, {0, 0, -4}}});
  expect_axes(cube + "direction='0 7 0'/>", {{{4, 0, 0}, {0, 4, 0}, {0, 0, 4}}});
  expect_axes(cube + "direction='1e-9 -1 0'/>", {{{0, 0, 4}, {0, -4, 0}, {4, 0, 0}}});
  // A glTF model's nose is +Z and its top is +Y.
  expect_axes(cube + "direction='1 0 0' orientation='-90 180 0'/>",
              {{{0, 0, -4}, {0, 4, 0}, {4, 0, 0}}});
  const Compilation alone = compile(of_size_4(cube + "up='1 0 0'/>"), "a.xml");
  ASSERT_FALSE(alone.ok());
  EXPECT_TRUE(alone.diagnostics.at(0).message.starts_with("Mesh up: it keeps a mesh level"));
}

TEST(Mesh, InAZUpFileAModelThatFacesForwardCanBeMadeToFly) {
  const Drawn drawn(
      emitter("<Burst count='1'/><InitSize size='1'/>"
              "<Mesh mesh='builtin:cube' direction='1 0 0' orientation='-90 0 180'/>",
              "", "up='z'"));
  const glm::dmat3 axes = glm::make_mat3(drawn.meshes.at(0).axes.data());
  EXPECT_WITHIN(-axes[1], dvec3(1, 0, 0), 1e-5);
  EXPECT_WITHIN(axes[2], dvec3(0, 1, 0), 1e-5);
}

TEST(Mesh, IsLevelInTheSpaceThatItLivesIn) {
  const PlayOptions rolled = {.rotation = glm::angleAxis(glm::radians(90.0F), glm::vec3(1, 0, 0))};
  const auto back = [&](const std::string& space, const std::string& up) {
    Playback playback(fmt::format(R"(<Effect up='{}'><Emitter space='{}'><Burst count='1'/>
        <InitSize size='1'/><Mesh mesh='builtin:cube' direction='1 0 0'/></Emitter></Effect>)",
                                  up, space),
                      kWholeSteps, rolled);
    const glm::dmat3 axes = glm::make_mat3(Drawn(playback.start().world).meshes.at(0).axes.data());
    return up == "z" ? -axes[1] : axes[2];
  };
  for (const char* up : {"y", "z"}) {
    EXPECT_WITHIN(back("world", up), dvec3(0, 1, 0), 1e-5);
    EXPECT_WITHIN(back("local", up), dvec3(0, 0, 1), 1e-5);
  }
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

// Every record starts with its centre.
void expect_values_after_records(const std::vector<std::byte>& effect, Isa isa) {
  WorldSettings settings = kWholeSteps;
  settings.isa = isa;
  const Drawn drawn(Playback(effect, settings).start().world);
  std::set<float> places;
  for (const HeaderBlock& block : drawn.frame().blocks()) {
    const auto centers = drawn.memory.records<std::array<float, 3>>(block);
    for (std::size_t index = 0; index < centers.size(); ++index) {
      const std::span<const float> values = drawn.memory.values(block, index);
      const float id = centers[index][0] * 32;
      ASSERT_EQ(std::multiset(values.begin(), values.end()), (std::multiset{id + 1000, 3 * id}));
      places.insert(id);
    }
  }
  EXPECT_EQ(places.size(), 701U);
}

TEST(PixelValues, FollowEachParticlesRecord) {
  for (const char* op : {"Billboard", "Sprite", "Streak", "Decal", "Mesh mesh='builtin:cube'"}) {
    for (const char* order : {"depth", "oldestFirst", "newestFirst"}) {
      SCOPED_TRACE(fmt::format("{} {}", op, order));
      const std::string_view name(op, std::strcspn(op, " "));
      const auto effect = bytecode(burst(701, fmt::format(R"(
          <Init name='position' value='vec3(id / 32, 0, mod(id, 7))'/>
          <{} order='{}'><Pixel alpha='uv.x * (id + 1000) + uv.y * (3 * id)'/></{}>)",
                                                          op, order, name)));
      for (const Isa isa : available_isas()) expect_values_after_records(effect, isa);
    }
  }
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
