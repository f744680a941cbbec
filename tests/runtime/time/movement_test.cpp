// Instances that move, turn and scale, attach points, large worlds, and a game's own axes.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/support/drawn.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::movement_tests {
namespace {

const glm::quat kQuarterAboutZ = glm::angleAxis(std::numbers::pi_v<float> / 2, glm::vec3(0, 0, 1));
const std::string kDots = emitter("<Spawn rate='2000'/><KillAge age='5'/>");

// It uses every way in which an op or expression meets the instance's axes, but ForceField.
const std::string kSwirl = R"(<Effect><Emitter name='a' space='SPACE'>
  <Spawn rate='60'/><InitOBB center='1 2 0' size='1 0.2 3'/><InitVelocity speed='2' spread='20'/><InitSize size='0.1 .. 0.3'/>
  <AttractPoint point='0 3 1' magnitude='4'/><Vortex magnitude='3' point='0.5 0 0'/><Drag amount='0.3'/>
  <Set name='velocity.y' value='velocity.y - position.x * dt'/><Set name='position.z' value='position.z + dt'/>
  <CollidePlane normal='0 -1 0' point='0 3 0'/><CollideBox center='0 2 2' rotation='10 20 30'/><KillAge age='1.5'/><KillIf test='position.x > 1.4'/>
  <Emit on='death' emitter='b' inherit='0.5'/><Trail/><Sprite normal='1 1 0' up='velocity'/><Mesh mesh='builtin:cube' orientation='10 20 30'/></Emitter>
  <Emitter name='b'><InitVelocity velocity='parent.position + vec3(1, 0, 0)'/><Sprite/></Emitter></Effect>)";

std::string swirl(const std::string& space) {
  return std::string(kSwirl).replace(kSwirl.find("SPACE"), 5, space);
}

template <class Map>
void expect_mapped(Playback& actual, Playback& plain, Map map, double tolerance) {
  for (const std::uint32_t index : {0, 1}) {
    const std::vector<Particle> expected = plain.particles(index);
    const std::vector<Particle> found = actual.particles(index);
    ASSERT_EQ(found.size(), expected.size());
    ASSERT_GT(found.size(), 10);
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_WITHIN(position(found[i]), map(position(expected[i])), tolerance);
      EXPECT_WITHIN(velocity(found[i]), map(velocity(expected[i])) - map({}), 20 * tolerance);
    }
  }
}

TEST(Movement, BirthsAreEvenlySpreadAlongThePath) {
  for (const double fps : {15, 30, 60, 144}) {
    Playback rocket(kDots);
    rocket.instance_velocity = {200, 0, 0};
    const std::vector<Particle> dots = rocket.run(4, fps).particles();
    ASSERT_EQ(dots.size(), 8000);
    for (std::size_t i = 1; i < dots.size(); ++i)
      ASSERT_NEAR(dots[i].position[0] - dots[i - 1].position[0], 0.1, 0.001) << fps;
  }
}

TEST(Movement, ATeleportLeavesNoStreakAndBreaksARibbon) {
  Playback wand(emitter(
      "<Spawn rate='600'/><InitVelocity inherit='1'/><InitOBB/><KillAge age='5'/><Ribbon/>"));
  ASSERT_TRUE(wand.wait(0.5).world.teleport(wand.instance, {{20, 0, 0}}));
  for (const Particle& particle : wand.wait(0.5).particles()) {
    ASSERT_NEAR(particle.position[0], particle.age < 0.4999 ? 20 : 0, 0.5);
    ASSERT_EQ(velocity(particle), glm::dvec3(0));
  }
  EXPECT_EQ(Drawn(wand.world).strips().size(), 2);
}

TEST(Movement, InheritedVelocityIsTheSameAtAnyFrameRateAndMayBeStated) {
  for (const double fps : {5, 15, 144}) {
    Playback car(emitter("<InitVelocity velocity='1 0 0' inherit='0.5'/>"), {},
                 {.rotation = kQuarterAboutZ, .scale = 2});
    car.instance_velocity = {30, 0, 0};
    for (const Particle& particle : car.run(1, fps).particles())
      EXPECT_WITHIN(velocity(particle), glm::dvec3(15, 2, 0), 1e-4);
    EXPECT_NEAR(static_cast<double>(car.counts().live), 10, 1);
    car.world.set_velocity(car.instance, glm::vec3(0, 0, 8));
    for (const Particle& particle : car.run(2, fps).particles())
      EXPECT_WITHIN(velocity(particle), glm::dvec3(0, 2, 4), 1e-4);
    EXPECT_NEAR(static_cast<double>(car.counts().live), 10, 1);
  }
}

TEST(Movement, ATurnedAndScaledInstanceIsTheSameEffectTurnedAndScaled) {
  const glm::dquat turn = glm::angleAxis(2.0, glm::normalize(glm::dvec3(1, 2, 3)));
  const auto map = [&](const glm::dvec3& point) {
    return glm::dvec3(3, 0, -2) + turn * point * 2.5;
  };
  for (const char* space : {"world", "local"}) {
    Playback plain(swirl(space));
    Playback posed(swirl(space), {}, {.position = {3, 0, -2}, .rotation = turn, .scale = 2.5F});
    expect_mapped(posed.run(2), plain.run(2), map, 2e-3);

    Camera camera = flat_view();
    camera.position = map({});
    camera.orientation = glm::mat3_cast(turn);
    const Drawn expected(plain.world);
    const Drawn found(posed.world, camera);
    ASSERT_EQ(found.corners.size(), expected.corners.size());
    // Those at nearly one depth may come in either order.
    glm::dvec3 sum(0);
    double spread = 0;
    for (std::size_t i = 0; i < found.corners.size(); ++i) {
      const glm::dvec3 unturned = glm::conjugate(turn) * found.corners[i] / 2.5;
      sum += unturned * unturned - expected.corners[i] * expected.corners[i];
      spread += glm::length(expected.corners[i]);
    }
    EXPECT_WITHIN(sum / spread, glm::dvec3(0), 1e-5) << space;
  }
}

TEST(Movement, ForcesKeepTheWorldsAxes) {
  for (const char* space : {"world", "local"}) {
    Playback stone(
        fmt::format("<Effect><Emitter space='{}'><Burst count='1'/><KillAge age='9'/><InitVelocity "
                    "velocity='1 0 0'/><ForceField force='vec3(0, 0, -2) - position'/><ForceField "
                    "force='3 0 0'/></Emitter></Effect>",
                    space),
        {}, {.rotation = kQuarterAboutZ});
    EXPECT_WITHIN(position(stone.run(1).only()),
                  glm::dvec3(3 * (1 - std::cos(1)), std::sin(1), -2 * (1 - std::cos(1))), 1e-3)
        << space;
  }
}

TEST(Movement, ALocalForceTurnsWithTheInstance) {
  const glm::dquat x_to_y = glm::angleAxis(glm::radians(90.0), glm::dvec3(0, 0, 1));
  for (const char* space : {"world", "local"}) {
    Playback rocket(
        fmt::format("<Effect><Emitter space='{}'><Burst count='1'/><KillAge age='2'/>"
                    "<ForceField force='4 0 0' local='true'/><ForceField force='6 0 0'/>"
                    "</Emitter></Effect>",
                    space),
        kWholeSteps, {.rotation = x_to_y});
    EXPECT_WITHIN(position(rocket.run(1).only()), glm::dvec3(3, 2, 0), 1e-4) << space;
  }
}

TEST(Movement, BirthsTurnWithASpinningInstance) {
  Playback wheel(
      emitter("<Spawn rate='600'/><Init name='position' value='1 0 0'/><KillAge age='5'/>"));
  for (int step = 1; step <= 30; ++step) {
    wheel.world.move(wheel.instance, {},
                     glm::angleAxis(0.3F * static_cast<float>(step), glm::vec3(0, 0, 1)));
    wheel.wait(1.0 / 30, 30);
  }
  for (const Particle& spark : wheel.particles()) {
    const double angle = 9 * (1 - spark.age);
    EXPECT_WITHIN(position(spark), glm::dvec3(std::cos(angle), std::sin(angle), 0), 1e-3);
  }
  EXPECT_NEAR(static_cast<double>(wheel.counts().live), 600, 1);
}

TEST(Movement, ANewScaleLeavesTheLivingWhereTheyAre) {
  Playback puff(burst(1, "<Init name='position' value='2 0 0'/><InitSize size='1'/>"), {},
                {.position = {5, 0, 0}});
  ASSERT_TRUE(puff.run(0.1).world.set_scale(puff.instance, 4));
  EXPECT_WITHIN(position(puff.run(0.1).only()), glm::dvec3(7, 0, 0), 1e-6);
  EXPECT_EQ(puff.only().size, 4);
}

TEST(Movement, EmittersAndBeamEndsFollowAttachPoints) {
  Playback staff(R"(<Effect><AttachPoint name='tip' position='0 2 0'/><AttachPoint name='foe'/>
    <Emitter attach='tip'><Spawn rate='100'/><InitVelocity velocity='1 0 0'/></Emitter>
    <Emitter><Burst count='1'/><KillAge age='9'/><Beam from='tip' to='foe'/></Emitter></Effect>)",
                 {}, {.position = {1, 0, 0}, .rotation = kQuarterAboutZ});
  World& world = staff.world;
  ASSERT_TRUE(world.attach(staff.instance, "foe", {{9, 3, 0}}));
  EXPECT_EQ(world.attach(staff.instance, "hand", {}).error().code, ErrorCode::UnknownName);
  for (const Particle& spark : staff.wait(0.1).particles())
    EXPECT_WITHIN(position(spark), glm::dvec3(-1, spark.age, 0), 1e-5);
  EXPECT_NEAR(static_cast<double>(staff.counts().live), 10, 1);

  world.attach(staff.instance, "tip", {{0, 10, 0}});
  staff.wait(2).world.attach(staff.instance, "tip", {{0, 11, 0}});
  for (const Particle& spark : staff.wait(0.1, 10).particles()) {
    EXPECT_WITHIN(position(spark), glm::dvec3(spark.age, std::max(11 - 10.0 * spark.age, 10.0), 0),
                  1e-4);
  }
  EXPECT_NEAR(static_cast<double>(staff.counts().live), 100, 1);
  const Strip bolt = Drawn(world).strips().at(0);
  EXPECT_WITHIN(bolt.front().center, glm::dvec3(0, 11, 0), 1e-4);
  EXPECT_WITHIN(bolt.back().center, glm::dvec3(9, 3, 0), 1e-4);
}

TEST(Movement, APointParamStaysPutInTheWorld) {
  Playback bolt(burst(1, "<Beam to='target'/>", "<Param name='target' value='0 1 0'/>"), {},
                {.rotation = kQuarterAboutZ, .scale = 2});
  ASSERT_TRUE(bolt.world.set_point(bolt.instance, "target", {4, 5, 6}));
  bolt.instance_velocity = {3, 0, 0};
  EXPECT_WITHIN(Drawn(bolt.run(1).world).strips().at(0).back().center, glm::dvec3(4, 5, 6), 1e-4);
  bolt.world.set(bolt.instance, "target", glm::vec3(1, 0, 0));
  EXPECT_WITHIN(Drawn(bolt.run(1).world).strips().at(0).back().center, glm::dvec3(6, 2, 0), 1e-4);
}

TEST(LargeWorlds, AnEffectAHundredKilometersOutMatchesOneAtTheOrigin) {
  const glm::dvec3 far(1e5, -1e5, 1e5);
  const auto map = [&](const glm::dvec3& point) { return point + far; };
  Playback home(swirl("world"));
  Playback played(swirl("world"), {}, {.position = far});
  Playback carried(swirl("world"));
  carried.world.teleport(carried.instance, {far});
  expect_mapped(played.wait(2), home.wait(2), map, 1e-9);
  expect_mapped(carried.wait(2), home, map, 1e-9);
}

TEST(LargeWorlds, BirthsStayEvenAfterAHundredKilometersOfTravel) {
  Playback jet(emitter("<Spawn rate='2000'/><KillAge age='0.5'/>"));
  jet.instance_velocity = {1000, 0, 0};
  for (const Particle& dot : jet.run(100).particles())
    ASSERT_NEAR(dot.position[0], 1e5 - 1000.0 * dot.age, 1e-3);
  EXPECT_NEAR(static_cast<double>(jet.counts().live), 1000, 1);
}

TEST(LargeWorlds, AnOriginShiftDisturbsNothing) {
  const std::string sparks = emitter(
      "<Spawn rate='200'/><InitVelocity speed='3' spread='40' inherit='1'/><Turbulence "
      "magnitude='3'/><ForceField force='0 -9.8 0'/><CollideWorld/>");
  Playback still(sparks);
  Playback shifted(sparks);
  for (Playback* each : {&still, &shifted}) {
    ASSERT_TRUE(each->world.add_collider({.transform = {{0, -0.5, 0}}}));
    each->instance_velocity = {4, 0, 0};
    each->run(1, 64);
  }
  const glm::dvec3 origin(4096, 64, 0);
  ASSERT_TRUE(shifted.world.shift_origin(origin));
  shifted.instance_position -= origin;
  EXPECT_EQ(shifted.run(0.5, 64).world.state_hash(), still.run(0.5, 64).world.state_hash());
  EXPECT_WITHIN(position(shifted.particles()[0]), position(still.particles()[0]) - origin, 1e-9);
}

TEST(WorldAxes, AnEffectLooksTheSameInAny) {
  const auto clip_space = [](Playback& playback, const Camera& camera) {
    const Drawn drawn(playback.world, camera);
    std::vector<glm::dvec3> corners;
    for (const glm::vec3 corner : drawn.corners) {
      const glm::vec4 clip =
          camera.projection * glm::vec4((drawn.frame().axes() * corner) * camera.orientation, 1);
      corners.emplace_back(glm::vec3(clip) / clip.w);
    }
    return corners;
  };
  const glm::vec3 axis = glm::normalize(glm::vec3(1, 2, 3));
  Playback plain(swirl("world"), {},
                 {.position = {1, 2, 3}, .rotation = glm::angleAxis(1.0F, axis)});
  const std::vector<glm::dvec3> expected =
      clip_space(plain.run(2), Camera::look_at({4, 5, 20}, {}, {}));

  using Map = glm::dvec3 (*)(glm::dvec3);
  const std::vector<std::pair<Axes, Map>> conventions = {
      {{UpAxis::Y, Handedness::Left, 1}, [](glm::dvec3 p) { return glm::dvec3(p.x, p.y, -p.z); }},
      {{UpAxis::Z, Handedness::Right, 32},
       [](glm::dvec3 p) { return 32.0 * glm::dvec3(p.x, -p.z, p.y); }},
      {{UpAxis::Z, Handedness::Left, 128},
       [](glm::dvec3 p) { return 128.0 * glm::dvec3(p.x, p.z, p.y); }}};
  for (const auto& [axes, map] : conventions) {
    const auto units = static_cast<float>(axes.units_per_meter);
    const float angle = axes.handedness == Handedness::Left ? -1 : 1;
    Playback game(swirl("world"), {.axes = axes},
                  {.position = map({1, 2, 3}),
                   .rotation = glm::angleAxis(angle, glm::vec3(map(axis)) / units)});
    expect_mapped(game.run(2), plain, map, 1e-4 * units);
    const std::vector<glm::dvec3> found = clip_space(
        game, Camera::look_at(map({4, 5, 20}), {},
                              {.near_plane = 0.05F * units, .far_plane = 5000 * units}, axes));
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) ASSERT_LT(distance(found[i], expected[i]), 1e-4);
  }
}

TEST(Weather, FollowsTheCameraWithoutMovingWithIt) {
  Playback snow(burst(2000,
                      "<InitOBB size='20 10 20'/><InitVelocity velocity='0 -1 0' "
                      "inherit='1'/><Wrap size='20 10 20'/>"),
                {}, {.follow_view = 0});
  look_from(snow.world, {500, 0, 0}, {});
  const std::vector<Particle> before = snow.start().particles();
  for (int step = 1; step <= 60; ++step) {
    look_from(snow.world, {500 + 0.75 * step, 0, 0}, {});
    snow.wait(1.0 / 60);
  }
  const std::vector<Particle> after = snow.particles();
  ASSERT_EQ(after.size(), 2000);
  for (std::size_t i = 0; i < after.size(); ++i) {
    ASSERT_NEAR(after[i].position[0], 545, 10.001);
    ASSERT_NEAR(std::remainder(after[i].position[0] - before[i].position[0], 20), 0, 1e-4);
    ASSERT_NEAR(std::remainder(after[i].position[1] - before[i].position[1], 10), -1, 1e-4);
  }
}

}  // namespace
}  // namespace mote::test::movement_tests
