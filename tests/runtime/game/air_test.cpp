// The world's wind and force volumes.
#include <gtest/gtest.h>

#include "mote/thread_pool.hpp"
#include "tests/support/emitter_with.hpp"
#include "tests/support/playback.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::air_tests {
namespace {

TEST(Wind, BlowsOneWayWhateverTheInstancesTurnScaleMirrorAndSpace) {
  WorldSettings settings = kWholeSteps;
  settings.axes = {UpAxis::Z, Handedness::Left, 100};
  const glm::dvec3 wind(300, -100, 50);
  for (const char* space : {"space='world'", "space='local'"}) {
    for (const auto& [ops, share] : {std::pair("<InitVelocity velocity='wind'/>", 1.0),
                                     {"<Drag amount='2' wind='wind'/>", 1 - std::exp(-1.0)},
                                     {"<ForceField force='worldWind'/>", 0.5},
                                     {"<Set name='velocity' value='wind'/>", 1.0}}) {
      Playback playback(emitter_with(space, std::string("<Burst count='1'/>") + ops), settings,
                        {.rotation = tilt_to({1, 2, 3}), .scale = 3, .mirrored = true});
      ASSERT_TRUE(playback.world.set_wind(wind));
      EXPECT_WITHIN(velocity(playback.wait(0.5).only()), wind * share, 0.01) << ops << space;
      EXPECT_WITHIN(playback.world.wind(), wind, 1e-3);
    }
  }
}

TEST(Wind, ARateReadsItAtTheInstanceAndAParamOfThatNameHidesIt) {
  Playback playback(
      emitter("<Spawn rate='10 * worldWind.x'/><InitSize size='wind'/><KillAge age='9'/>",
              "<Param name='wind' value='7'/>"),
      kWholeSteps, {.position = {50, 0, 0}});
  playback.world.set_wind({2, 0, 0});
  ASSERT_TRUE(
      playback.world.add_force({.transform = {{50, 0, 0}}, .radius = 1, .wind = {3, 0, 0}}));
  EXPECT_EQ(playback.wait(1).counts().born, 50U);
  EXPECT_EQ(playback.particles()[0].size, 7);
}

// Of a particle that starts there, over a short time.
glm::dvec3 acceleration(const ForceVolume& volume, const glm::dvec3& at, const Axes& axes = {},
                        const char* space = "") {
  Playback playback(emitter_with(space, "<Burst count='1'/><ForceWorld amount='2'/>"),
                    {.axes = axes}, {.position = at, .rotation = tilt_to({3, 1, 2}), .scale = 4});
  EXPECT_TRUE(playback.world.add_force(volume));
  return velocity(playback.wait(0.001, 1000).only()) / 0.002;
}

TEST(Forces, EachPartActsAsItsShapeAndFalloffSay) {
  const Transform place = {{1e5, 0, 0}};
  for (const char* space : {"", "space='local'"}) {
    const auto at = [&](const ForceVolume& volume, const glm::dvec3& offset) {
      return acceleration(volume, place.position + offset, {}, space);
    };
    EXPECT_WITHIN(at({.transform = place, .radius = 4, .outward = 8}, {0, 3, 0}),
                  glm::dvec3(0, 2, 0), 1e-4);
    EXPECT_WITHIN(at({.transform = place, .radius = 4, .falloff = 0.5F, .outward = -8}, {0, 0, 3}),
                  glm::dvec3(0, 0, -4), 1e-4);
    EXPECT_WITHIN(at({.transform = place, .radius = 4, .outward = 8}, {3, 3, 0}), glm::dvec3(0), 0);
    EXPECT_WITHIN(at({.transform = place, .radius = 4, .falloff = 0, .swirl = 5}, {2, 1, 0}),
                  glm::dvec3(0, 0, -5), 1e-4);
    const ForceVolume fan = {.transform = {place.position, tilt_to({1, 0, 0})},
                             .size = {2, 20, 2},
                             .falloff = 0,
                             .push = {0, 6, 0}};
    EXPECT_WITHIN(at(fan, {9, 0.9, -0.9}), glm::dvec3(6, 0, 0), 1e-4);
    EXPECT_WITHIN(at(fan, {0, 1.1, 0}), glm::dvec3(0), 0);
  }
}

TEST(Forces, AreInTheGamesAxesAndUnits) {
  const ForceVolume updraft = {
      .size = {100, 200, 900}, .falloff = 0, .push = {0, 0, 500}, .swirl = 300};
  // Seen from above, +Y is a quarter turn clockwise from +X in these axes.
  EXPECT_WITHIN(acceleration(updraft, {40, 0, 400}, {UpAxis::Z, Handedness::Left, 100}),
                glm::dvec3(0, -300, 500), 0.01);
  EXPECT_WITHIN(acceleration(updraft, {0, 110, 0}, {UpAxis::Z, Handedness::Left, 100}),
                glm::dvec3(0), 0);
}

TEST(Forces, ABlastGivesOneImpulseAtAnyFrameRateAndThenIsGone) {
  for (const double fps : {5.0, 60.0, 144.0}) {
    Playback playback(emitter("<Burst count='1'/><ForceWorld/><KillAge age='9'/>"),
                      {.log = kNoLog});
    const ForceId blast = *playback.world.add_force(
        {.transform = {{-1, 0, 0}}, .radius = 50, .falloff = 0, .outward = 40, .duration = 0.07F});
    EXPECT_NEAR(playback.wait(1, fps).only().velocity[0], 2.8, 1e-4) << fps;
    EXPECT_EQ(playback.world.remove(blast).error().code, ErrorCode::StaleHandle);
  }
}

TEST(Forces, APrewarmFeelsThoseThatLastAndNoBlast) {
  Playback playback(emitter("<Burst count='1'/><ForceWorld/><KillAge age='9'/>"), {},
                    {.prewarm = 1});
  ASSERT_TRUE(playback.world.add_force({.radius = 50, .falloff = 0, .push = {1, 0, 0}}));
  ASSERT_TRUE(
      playback.world.add_force({.radius = 50, .falloff = 0, .push = {0, 1, 0}, .duration = 0.1F}));
  EXPECT_WITHIN(velocity(playback.wait(0.5).only()), glm::dvec3(1.5, 0.1, 0), 1e-4);
}

TEST(Forces, AnInstanceInACrowdGetsTheBitsThatItDoesAloneOnAnyThreadsAndAcrossASnapshot) {
  const std::string smoke =
      emitter("<Spawn rate='70'/><InitSphere/><Drag amount='1' wind='wind'/><ForceWorld/>");
  const auto play = [&](const WorldSettings& settings, int others) {
    Playback playback(smoke, settings, {.position = {2, 0, 0}, .seed = 1});
    for (int number = 0; number < others; ++number)
      playback.world.play(playback.effect, {.position = {number, 0, 1},
                                            .scale = 1 + static_cast<float>(number % 2)});
    playback.world.set_wind({1, 0, 2});
    const ForceId moving =
        *playback.world.add_force({.radius = 3, .outward = 9, .swirl = 4, .wind = {0, 2, 0}});
    EXPECT_TRUE(playback.world.add_force(
        {.transform = {{9, 0, 0}}, .size = {4, 4, 4}, .push = {0, 5, 0}, .duration = 0.4F}));
    EXPECT_TRUE(playback.wait(0.25).world.set_force(
        moving, {.transform = {{1, 0, 0}}, .radius = 2, .outward = 9}));
    const std::vector<std::byte> saved = snapshot_of(playback.world);
    const std::uint64_t hash = playback.wait(0.25).world.state_hash();
    playback.world.set_wind({});
    EXPECT_TRUE(playback.world.restore(saved));
    EXPECT_EQ(playback.wait(0.25).world.state_hash(), hash);
    std::vector<std::array<double, 3>> places;
    playback.world.for_each_particle(
        playback.instance,
        [&](InstanceId, std::uint32_t, const Particle& each) { places.push_back(each.position); });
    return places;
  };
  ThreadPool pool(3);
  const auto alone = play({}, 0);
  EXPECT_EQ(alone.size(), 35U);
  EXPECT_EQ(play({.jobs = pool.jobs()}, 20), alone);
  for (const Isa isa : available_isas()) EXPECT_EQ(play({.isa = isa}, 20), alone) << isa_name(isa);
}

TEST(Forces, MisuseIsRefusedAndChangesNothing) {
  World world({.log = kNoLog});
  const std::uint64_t still = world.state_hash();
  const ForceId first = *world.add_force({.radius = 1});
  const std::vector<std::byte> before = snapshot_of(world);
  for (const ForceVolume& bad :
       std::vector<ForceVolume>{{},
                                {.radius = -1},
                                {.radius = 1, .size = {1, 1, 1}},
                                {.size = {1, 0, 1}},
                                {.radius = NAN},
                                {.radius = 1, .falloff = 2},
                                {.radius = 1, .outward = INFINITY},
                                {.radius = 1, .duration = 0},
                                {.transform = {glm::dvec3(NAN)}, .radius = 1}}) {
    EXPECT_EQ(world.add_force(bad).error().code, ErrorCode::InvalidArgument);
    EXPECT_EQ(world.set_force(first, bad).error().code, ErrorCode::InvalidArgument);
  }
  EXPECT_EQ(world.set_wind(glm::vec3(NAN)).error().code, ErrorCode::InvalidArgument);
  EXPECT_EQ(world.set_force({}, {.radius = 1}).error().code, ErrorCode::StaleHandle);
  EXPECT_TRUE(snapshot_of(world) == before);
  EXPECT_NE(world.state_hash(), still);
  EXPECT_TRUE(world.remove(first));
  EXPECT_EQ(world.state_hash(), still);
  for (std::size_t count = 0; count < kMaxForces; ++count)
    ASSERT_TRUE(world.add_force({.radius = 1}));
  EXPECT_EQ(world.add_force({.radius = 1}).error().code, ErrorCode::OutOfMemory);
  EXPECT_FALSE(world.remove(first));
}

}  // namespace
}  // namespace mote::test::air_tests
