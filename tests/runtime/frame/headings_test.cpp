// What follows a direction keeps the last one when that vanishes.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <glm/gtc/type_ptr.hpp>

#include "tests/support/drawn.hpp"

namespace mote::test::headings_tests {
namespace {

using glm::dvec3;

const std::string kLaunched = "<InitSize size='1'/><InitVelocity velocity='3 0 0'/>";

std::string followers(const std::string& vector) {
  return fmt::format(R"(<Mesh mesh='builtin:cube' direction='{0}'/><Decal normal='{0}'/>
      <Sprite up='{0}' normal='0 0 1'/><Sprite up='{0}'/><Streak direction='{0}'/>)",
                     vector);
}

void expect_heading(World& world, const dvec3& heading, std::size_t quads) {
  const Drawn drawn(world);
  ASSERT_EQ(drawn.quads.size(), quads);
  for (const QuadRecord& quad : drawn.quads)
    EXPECT_WITHIN(glm::normalize(point(quad.up)), heading, 1e-4);
  EXPECT_WITHIN(glm::make_vec3(&drawn.meshes.at(0).axes[3]), heading, 1e-4);
  EXPECT_WITHIN(glm::make_vec3(&drawn.decals.at(0).axes[6]), heading / 2.0, 1e-4);
}

TEST(Headings, AreKeptHoweverTheParticleStops) {
  for (const char* stop :
       {"<ForceField force='0 -9.8 0'/><CollidePlane point='0 -0.3 0' bounce='0' friction='0.6'/>",
        "<Drag amount='12'/>", "<ForceField force='-12 * velocity'/>",
        "<Drag amount='12' wind='0 1 0'/><ForceField force='0 -12 0'/>",
        "<Set name='velocity' value='age &lt; 1 ? velocity : vec3(0)'/>",
        "<Set name='velocity' value='0 0 0'/>", "<LimitSpeed speed='max(1 - age, 0)'/>",
        "<ForceField force='vec3(age &lt; 1 ? -3 : 0, 0, 0)'/>"}) {
    for (const bool optimize : {false, true}) {
      SCOPED_TRACE(stop);
      const std::string ops = kLaunched + stop + followers("velocity") + "<Streak aspect='0.1'/>";
      Playback playback(bytecode(burst(1, ops), {.optimize = optimize}));
      ASSERT_LT(glm::length(velocity(playback.run(5, 64).only())), 1e-15);
      expect_heading(playback.world, {1, 0, 0}, 4);
    }
  }
}

TEST(Headings, AreKeptForAnyVectorThatChangesWithTheParticle) {
  const std::string aimed =
      "<Attribute name='aim' value='0 1 0'/>"
      "<Set name='aim' value='vec3(age &lt; 1 ? -1 : 0, 0, 0)'/>";
  for (const char* vector :
       {"-velocity", "-velocity / length(velocity)", "aim", "vec3(min(age - 1, 0), 0, 0)"}) {
    SCOPED_TRACE(vector);
    Playback playback(burst(1, kLaunched + aimed + "<Drag amount='30'/>" + followers(vector)));
    expect_heading(playback.run(5).world, {-1, 0, 0}, 3);
  }
}

TEST(Headings, FollowAParticleThatMovesOffAgain) {
  Playback playback(burst(1, kLaunched +
                                 "<Set name='velocity' value='vec3(0, age > 1 ? -1 : 0, 0)'/>" +
                                 followers("velocity")));
  expect_heading(playback.run(0.5).world, {1, 0, 0}, 3);
  expect_heading(playback.run(1).world, {0, -1, 0}, 3);
}

TEST(Headings, TurnWithTheInstanceOnlyIfTheParticleDoes) {
  for (const auto& [space, heading] :
       {std::pair("world", dvec3(1, 0, 0)), {"local", dvec3(0, 1, 0)}}) {
    Playback playback(fmt::format(
        "<Effect><Emitter space='{}'><Burst count='1'/><KillAge age='9'/>{}<Drag amount='30'/>{}"
        "</Emitter></Effect>",
        space, kLaunched, followers("2 * velocity")));
    playback.wait(3);
    ASSERT_TRUE(playback.world.move(playback.instance, {},
                                    glm::angleAxis(glm::radians(90.0F), glm::vec3(0, 0, 1))));
    expect_heading(playback.wait(1).world, heading, 3);
  }
}

// The floats that a particle stores for `drawing`, beyond those that it does for a billboard.
int extra_floats(const std::string& ops, const std::string& drawing) {
  const auto stored = [&](const std::string& op) {
    const std::string listing =
        *disassemble(bytecode(emitter("<Burst count='1'/><KillAge age='4'/>" + ops + op)));
    const std::size_t end = listing.find(" bytes a particle");
    return std::stoi(listing.substr(listing.rfind(' ', end - 1))) / 4;
  };
  return stored(drawing) - stored("<Billboard/>");
}

TEST(Headings, TakeNoRoomWhereTheyCannotVanish) {
  const std::string thrown = "<InitVelocity speed='1 .. 3' spread='40'/>";
  const std::string falling = thrown + "<ForceField force='0 -9.8 0'/>";
  for (const std::string& ops :
       {thrown, falling, falling + "<Drag amount='12'/>", thrown + "<Drag amount='1 .. 4'/>",
        falling + "<CollidePlane kill='true'/>", falling + "<LimitSpeed speed='2'/>",
        thrown + "<AttractPoint magnitude='2'/>"})
    EXPECT_EQ(extra_floats(ops, followers("velocity")), 0) << ops;

  const std::string bouncing = falling + "<CollidePlane/>";
  EXPECT_EQ(extra_floats(bouncing, followers("vec3(sin(age), 1, 0)")), 0);
  EXPECT_EQ(extra_floats(bouncing, followers("1 2 3")), 0);
  EXPECT_EQ(extra_floats("<InitSphere/>", followers("position")), 0);
  EXPECT_EQ(extra_floats(bouncing, "<Streak/>"), 0) << "at rest it is a round spot";
  EXPECT_EQ(extra_floats(bouncing, followers("velocity") + "<Streak aspect='0.1'/>"), 3);
}

}  // namespace
}  // namespace mote::test::headings_tests
