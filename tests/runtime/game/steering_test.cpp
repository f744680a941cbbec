// What a game can do to any instance or world with no word in the file: fade it out, read it back,
// lower its quality and flatten it.
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/emitter_with.hpp"
#include "tests/support/playback.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::steering_tests {
namespace {

TEST(FadeOut, EndsAnInstanceAfterItsSecondsEvenIfItIsPausedOrAsleep) {
  for (const int state : {0, 1, 2}) {
    Playback playback(emitter("<Spawn/>"), {.sleep = {.beyond = 5}}, {.radius = 1});
    playback.wait(1).world.pause(playback.instance, state == 1);
    look_from(playback.world, {0, 0, state == 2 ? 100 : 3}, {});
    ASSERT_TRUE(playback.world.fade_out(playback.instance, 0.5));
    ASSERT_TRUE(playback.wait(0.25).world.fade_out(playback.instance, 9));  // the sooner is kept
    ASSERT_TRUE(playback.world.restore(snapshot_of(playback.world)));
    EXPECT_TRUE(playback.wait(14.0 / 60).world.alive(playback.instance)) << state;
    EXPECT_FALSE(playback.wait(1.0 / 60).world.alive(playback.instance)) << state;
    EXPECT_EQ(playback.world.finished().size(), 1U);
    EXPECT_EQ(playback.world.stats().memory_used, 0U);
  }
}

TEST(Appearance, IsInTheHashAndTheSnapshotAndBadNumbersAreRefused) {
  Playback playback(emitter("<Spawn/>"), {.log = kNoLog});
  World& world = playback.wait(0.5).world;
  const std::uint64_t plain = world.state_hash();
  for (const glm::vec4& bad : {glm::vec4(-1, 0, 0, 1), glm::vec4(1, 1, 1, 2), glm::vec4(NAN)}) {
    EXPECT_EQ(world.set_tint(playback.instance, bad).error().code, ErrorCode::InvalidArgument);
    EXPECT_FALSE(world.play(playback.effect, {.tint = bad}));
  }
  EXPECT_EQ(world.fade_out(playback.instance, -1).error().code, ErrorCode::InvalidArgument);
  EXPECT_EQ(world.set_layers({}, 1).error().code, ErrorCode::StaleHandle);
  EXPECT_EQ(world.set_quality(4).error().code, ErrorCode::InvalidArgument);
  EXPECT_EQ(world.state_hash(), plain);

  const std::vector<std::byte> before = snapshot_of(world);
  std::vector<std::uint64_t> hashes = {plain};
  for (int change = 0; change < 3; ++change) {
    ASSERT_TRUE(change == 0 ? world.set_tint(playback.instance, {1, 0, 0, 1})
                            : (change == 1 ? world.set_layers(playback.instance, 0b10)
                                           : world.set_quality(1)));
    EXPECT_EQ(std::ranges::count(hashes, world.state_hash()), 0);
    hashes.push_back(world.state_hash());
  }
  const View view = {Camera::look_at({0, 0, 5}, {}, {})};
  EXPECT_EQ(world.visibility(playback.instance, view, 0b01), Visibility::OnOtherLayers);
  EXPECT_EQ(world.visibility(playback.instance, view), Visibility::Visible);
  const std::vector<std::byte> after = snapshot_of(world);
  ASSERT_TRUE(world.restore(before));
  EXPECT_EQ(world.state_hash(), plain);
  ASSERT_TRUE(world.restore(after));
  EXPECT_EQ(world.state_hash(), hashes.back());
}

TEST(ReadingBack, OneInstanceGivesItsOwnParticlesAndBounds) {
  Playback playback(
      "<Effect><Emitter><Burst count='2'/><InitSize size='1'/></Emitter>"
      "<Emitter><Burst count='1'/><Init name='position' value='0 5 0'/><InitSize "
      "size='1'/></Emitter></Effect>");
  std::vector<InstanceId> crowd;
  for (int number = 0; number < 10; ++number)
    crowd.push_back(playback.world.play(playback.effect, {.position = {10 * number, 0, 0}}));
  EXPECT_FALSE(*playback.world.bounds(crowd[7]));
  std::vector<glm::dvec3> places;
  const auto note = [&](InstanceId, std::uint32_t, const Particle& each) {
    places.push_back(position(each));
  };
  ASSERT_TRUE(playback.start().world.for_each_particle(crowd[7], note));
  EXPECT_EQ(places, (std::vector<glm::dvec3>{{70, 0, 0}, {70, 0, 0}, {70, 5, 0}}));
  const WorldBox box = **playback.world.bounds(crowd[7]);
  const double reach = std::sqrt(0.5);
  EXPECT_WITHIN(box.low, glm::dvec3(70, 0, 0) - reach, 1e-3);
  EXPECT_WITHIN(box.high, glm::dvec3(70, 5, 0) + reach, 1e-3);
  EXPECT_EQ(playback.world.for_each_particle({}, note).error().code, ErrorCode::StaleHandle);
  EXPECT_EQ(playback.world.bounds({}).error().code, ErrorCode::StaleHandle);
}

TEST(Quality, ChangesRatesAndEmittersWhileTheyPlay) {
  Playback playback(
      "<Effect><Emitter><Spawn rate='10 + 10 * quality'/><Emit on='birth' "
      "emitter='extra'/></Emitter>"
      "<Emitter name='extra' minQuality='2'/>"
      "<Emitter minQuality='3'><Burst count='1'/><KillAge age='1e6'/></Emitter></Effect>");
  EXPECT_EQ(playback.world.effect_info(playback.effect)->params, 0U);
  std::uint64_t born = 0;
  std::uint64_t extras = 0;
  for (const std::uint32_t tier : {3, 2, 0, 1, 3}) {
    ASSERT_TRUE(playback.world.set_quality(tier));
    EXPECT_EQ(playback.wait(1).counts(0).born, born += 10 + 10 * tier);
    EXPECT_EQ(playback.counts(1).born, extras += tier >= 2 ? 10 + 10 * tier : 0);
    EXPECT_EQ(playback.counts(2).live, tier == 3 ? 1U : 0U);
  }
  EXPECT_EQ(playback.world.stats().particles.dropped, 0U);
  playback.world.set_quality(0);
  playback.world.kill(playback.instance);
  playback.world.play(playback.effect, {.prewarm = 1});
  EXPECT_EQ(playback.start().counts(0).born, born + 10);
}

TEST(Flat, ParticlesKeepTheirInstancesPlaneAndLookAsTheyDoFromTheFront) {
  const std::string ops =
      "<Burst count='50'/><InitSphere/><InitVelocity speed='3'/><ForceField force='1 -2 "
      "3'/><Trail/>";
  for (const Axes& axes : {Axes{}, Axes{UpAxis::Z}}) {
    for (const char* space : {"space='world'", "space='local'"}) {
      const PlayOptions options = {
          .position = {1, 2, 3}, .rotation = tilt_to({1, 2, 3}), .mirrored = true};
      Playback solid(emitter_with(space, ops), {.axes = axes}, options);
      Playback flat(emitter_with(space, ops), {.axes = axes, .flat = true}, options);
      const std::vector<Particle> seen = solid.wait(0.5).particles();
      const std::vector<Particle> flattened = flat.wait(0.5).particles();
      ASSERT_EQ(flattened.size(), 50U);
      for (std::size_t i = 0; i < seen.size(); ++i) {
        ASSERT_LT(distance(position(flattened[i]), {seen[i].position[0], seen[i].position[1], 3}),
                  1e-4)
            << space;
        ASSERT_NEAR(flattened[i].velocity[2], 0, 1e-5);
      }
    }
  }
}

}  // namespace
}  // namespace mote::test::steering_tests
