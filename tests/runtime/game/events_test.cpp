// Events: what an effect tells its game.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "mote/thread_pool.hpp"
#include "tests/support/emitter_with.hpp"
#include "tests/support/events.hpp"
#include "tests/support/playback.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::events_tests {
namespace {

const std::string kThrown =
    "<Burst count='1' time='0.13'/><InitVelocity velocity='2 8 0'/><ForceField force='0 -10 0'/>";

TEST(Events, ABirthAndADeathHaveTheirExactTimeAndPlaceAtAnyFrameRate) {
  for (const double fps : {7.0, 60.0, 144.0}) {
    Playback playback(
        emitter(kThrown + "<KillAge age='0.7'/><Event name='up' on='birth' value='3'/>"
                          "<Event name='bang' on='death' value='10 * age'/>"),
        {}, {.position = {100, 0, 0}});
    const std::vector<Heard> heard = listen(playback.world, 1, fps);
    ASSERT_EQ(heard.size(), 2U) << fps;
    EXPECT_EQ(heard[0].name, "up");
    EXPECT_NEAR(heard[0].time, 0.13, 1e-5);
    EXPECT_WITHIN(heard[0].position, glm::dvec3(100, 0, 0), 1e-5);
    EXPECT_EQ(heard[0].value, 3);
    EXPECT_EQ(heard[1].name, "bang");
    EXPECT_EQ(heard[1].instance, playback.instance);
    EXPECT_NEAR(heard[1].time, 0.83, 1e-5);
    EXPECT_WITHIN(heard[1].position, glm::dvec3(101.4, 8 * 0.7 - 5 * 0.49, 0), 1e-4);
    EXPECT_WITHIN(heard[1].velocity, glm::dvec3(2, 1, 0), 1e-4);
    EXPECT_NEAR(heard[1].value, 7, 1e-4);
  }
}

TEST(Events, AHitHasItsNormalAndATestCanPickAmongThem) {
  Playback playback(emitter(
      "<Burst count='1'/><Init name='position' value='0 1 0'/><InitVelocity velocity='1 -4 0'/>"
      "<CollidePlane bounce='0.5' friction='0'/><KillAge age='1'/><Event name='tap' on='collide'/>"
      "<Event name='crash' on='collide' test='length(velocity) > 9'/>"));
  const std::vector<Heard> heard = listen(playback.world, 1, 7);
  ASSERT_EQ(heard.size(), 1U);
  EXPECT_NEAR(heard[0].time, 0.25, 1e-3);
  EXPECT_WITHIN(heard[0].position, glm::dvec3(0.25, 0, 0), 1e-3);
  EXPECT_WITHIN(heard[0].normal, glm::dvec3(0, 1, 0), 1e-6);
  EXPECT_WITHIN(heard[0].velocity, glm::dvec3(1, 2, 0), 1e-4);
}

TEST(Events, ATestIsToldEachTimeThatItComesTrue) {
  for (const double fps : {10.0, 60.0}) {
    Playback playback(
        emitter("<Burst count='1'/><InitVelocity velocity='3 0 0'/><KillAge age='2'/>"
                "<Event name='lap' test='fract(position.x / 2) > 0.7' value='position.x'/>"));
    const std::vector<Heard> heard = listen(playback.world, 2, fps);
    ASSERT_EQ(heard.size(), 3U) << fps;
    for (int lap = 0; lap < 3; ++lap) {
      EXPECT_NEAR(heard[lap].time, (1.4 + 2 * lap) / 3, 5e-5);
      EXPECT_NEAR(heard[lap].position.x, 1.4 + 2 * lap, 2e-4);
      EXPECT_NEAR(heard[lap].value, 1.4 + 2 * lap, 2e-4);
    }
  }
}

TEST(Events, ACoinThatPassesItsTargetWithinAStepArrivesOnce) {
  Playback playback(
      emitter("<Burst count='1'/><InitVelocity velocity='100 0 0'/><KillAge age='1'/>"
              "<Let name='there' value='distance(position, vec3(7.3, 0, 0)) < 0.1'/>"
              "<Event name='score' test='there'/><KillIf test='there'/>"));
  const std::vector<Heard> heard = listen(playback.world, 0.5);
  ASSERT_EQ(heard.size(), 1U);
  EXPECT_NEAR(heard[0].position.x, 7.2, 2e-3);
}

TEST(Events, AreInTheGamesAxesAndUnitsFromALocalEmitterThatMoves) {
  WorldSettings settings;
  settings.axes = {UpAxis::Z, Handedness::Right, 100};
  Playback playback(
      emitter_with("space='local'",
                   "<Burst count='1'/><InitVelocity velocity='1 1 0'/><KillAge age='0.5'/>"
                   "<Event name='end' on='death'/>"),
      settings,
      {.rotation = glm::angleAxis(glm::half_pi<float>(), glm::vec3(0, 0, 1)), .scale = 2});
  playback.instance_velocity = {300, 0, 0};
  playback.run(0.56, 12.5);
  ASSERT_EQ(playback.world.events().size(), 1U);
  EXPECT_WITHIN(playback.world.events()[0].position, glm::dvec3(150, 100, 100), 0.01);
  EXPECT_WITHIN(playback.world.events()[0].velocity, glm::dvec3(300, 200, 200), 0.01);
  EXPECT_NEAR(playback.world.events()[0].ago, 0.06, 1e-5);
}

TEST(Events, AVariantTellsOnlyOfItsOwn) {
  Playback playback(
      emitter("<Burst count='200'/><KillAge age='0.1'/><Variant/>"
              "<Variant><Event name='odd' on='death' value='variant'/></Variant>"));
  const std::vector<Heard> heard = listen(playback.world, 0.2);
  EXPECT_NEAR(static_cast<double>(heard.size()), 100, 30);
  for (const Heard& each : heard) EXPECT_EQ(each.value, 1);
}

const std::string kCrackle = emitter(
    "<Spawn rate='300'/><InitVelocity speed='2' spread='90'/><KillAge age='0.05 .. 0.2'/>"
    "<Event name='in' on='birth'/><Event name='out' on='death' value='id'/>");

std::vector<std::string> described(const std::vector<Heard>& heard) {
  std::vector<std::string> lines;
  lines.reserve(heard.size());
  for (const Heard& each : heard)
    lines.push_back(fmt::format("{} {} {} {} {}", each.instance.index, each.name, each.particle,
                                each.time, each.position.x));
  return lines;
}

TEST(Events, ComeInOrderOfTimeAndTheSameOnAnyThreadsAndInstructionSet) {
  ThreadPool pool(3);
  std::vector<std::vector<std::string>> runs;
  for (const WorldSettings& settings :
       {WorldSettings{}, {.jobs = pool.jobs()}, {.isa = Isa::Scalar}}) {
    Playback playback(kCrackle, settings);
    for (int more = 0; more < 70; ++more)
      playback.world.play(playback.effect, {.position = {more, 0, 0}});
    const std::vector<Heard> heard = listen(playback.world, 0.4, 5);
    EXPECT_TRUE(std::ranges::is_sorted(
        heard, [](const Heard& a, const Heard& b) { return a.time < b.time - 1e-7; }));
    const ParticleCounts counts = playback.counts();
    EXPECT_EQ(heard.size(), counts.born + counts.died);
    runs.push_back(described(heard));
  }
  EXPECT_TRUE(runs[0] == runs[1]);
  EXPECT_TRUE(runs[0] == runs[2]);
}

TEST(Events, ARollbackGivesTheSameAgainAndMarksThoseThatWereToldBefore) {
  Playback playback(kCrackle);
  playback.wait(0.3);
  const std::vector<std::byte> saved = snapshot_of(playback.world);
  const std::vector<Heard> first = listen(playback.world, 0.1);
  ASSERT_TRUE(playback.world.restore(saved));
  EXPECT_TRUE(playback.world.events().empty());
  const std::vector<Heard> again = listen(playback.world, 0.1);
  EXPECT_EQ(described(first), described(again));
  EXPECT_GT(first.size(), 40U);
  EXPECT_TRUE(std::ranges::none_of(first, &Event::repeat));
  EXPECT_TRUE(std::ranges::all_of(again, &Event::repeat));
  EXPECT_TRUE(std::ranges::none_of(listen(playback.world, 0.1), &Event::repeat));
}

TEST(Events, NoneComesFromAPrewarmASeekOrAReload) {
  Playback playback(kCrackle, {.catch_up_budget = 1}, {.prewarm = 2});
  const auto births = [&] {
    return static_cast<double>(std::ranges::count(listen(playback.world, 0.1), "in", &Event::name));
  };
  EXPECT_NEAR(births(), 30, 1);
  ASSERT_TRUE(playback.world.seek(playback.instance, 5));
  EXPECT_NEAR(births(), 30, 1);
  const std::string_view name = playback.world.events()[0].name;
  ASSERT_TRUE(playback.world.reload(playback.effect, bytecode(kCrackle)));
  EXPECT_NEAR(births(), 30, 1);
  ASSERT_TRUE(playback.world.unload(playback.effect));
  EXPECT_TRUE(name == "in" || name == "out");
}

TEST(Events, AreToldOutOfSightAndInAHiddenRoom) {
  Playback behind(kCrackle, {.sleep = {.out_of_view = true, .beyond = 5}}, {.radius = 1});
  look_from(behind.world, {0, 0, 50}, {0, 0, 100});
  Playback hidden(kCrackle, {}, {.position = {35, 2, 0}, .radius = 1});
  set_corridor(hidden.world, 4);
  see_rooms(hidden.world, {0});
  for (Playback* each : {&behind, &hidden})
    EXPECT_NEAR(static_cast<double>(std::ranges::count(listen(each->world, 1), "in", &Event::name)),
                300, 1);
}

TEST(Events, BeyondAStatedLimitTheyAreCounted) {
  const std::string xml = emitter("<Burst count='100'/><Event name='in' on='birth'/>");
  for (const WorldSettings& settings :
       {WorldSettings{.log = kNoLog, .max_events = 30}, {.birth_log_bytes = 4096, .log = kNoLog}}) {
    Playback playback(xml, settings);
    playback.start();
    EXPECT_GT(playback.world.stats().events_dropped, 0U);
    EXPECT_EQ(playback.world.events().size() + playback.world.stats().events_dropped, 100U);
  }
}

}  // namespace
}  // namespace mote::test::events_tests
