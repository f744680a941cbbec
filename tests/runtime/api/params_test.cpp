// Params that are looked up once.
#include <gtest/gtest.h>

#include "tests/support/playback.hpp"

namespace mote::test::params_tests {
namespace {

const std::string kAim = "<Param name='aim' value='0 0 0'/>";
const std::string kLift = "<Param name='lift' value='0' max='5'/>";

std::string placed(const std::string& params) {
  return emitter("<Burst count='1'/><Set name='position' value='aim + vec3(0, lift, 0)'/>", params);
}

TEST(ParamId, SetsWhatItsNameWould) {
  Playback playback(placed(kAim + kLift), kWholeSteps, {.position = {10, 0, 0}});
  World& world = playback.world;
  const ParamId aim = *world.find_param(playback.effect, "aim");
  ASSERT_TRUE(world.set(playback.instance, *world.find_param(playback.effect, "lift"), 9.0F));
  ASSERT_TRUE(world.set_point(playback.instance, aim, {11, 0, 3}));
  EXPECT_WITHIN(position(playback.start().only()), glm::dvec3(11, 5, 3), 1e-5);
  EXPECT_FALSE(world.set(playback.instance, aim, glm::vec2(1)));
}

TEST(ParamId, FollowsItsNameThroughAReloadAndIntoAnotherEffect) {
  Playback playback(placed(kAim + kLift));
  World& world = playback.world;
  const ParamId lift = *world.find_param(playback.effect, "lift");
  ASSERT_TRUE(world.reload(playback.effect, bytecode(placed(kLift + kAim))));
  ASSERT_TRUE(world.set(playback.instance, lift, 2.0F));
  EXPECT_WITHIN(position(playback.start().only()), glm::dvec3(0, 2, 0), 1e-5);

  Playback other(placed("<Param name='unused' value='1'/>" + kLift + kAim));
  ASSERT_TRUE(other.world.set(other.instance, lift, 3.0F));
  EXPECT_WITHIN(position(other.start().only()), glm::dvec3(0, 3, 0), 1e-5);
}

TEST(ParamId, IsRefusedWhereThereIsNoSuchParam) {
  Playback playback(placed(kAim + kLift));
  Playback plain(emitter("<Burst count='1'/>", kAim));
  const ParamId lift = *playback.world.find_param(playback.effect, "lift");
  EXPECT_EQ(plain.world.find_param(plain.effect, "lift").error().code, ErrorCode::UnknownName);
  EXPECT_EQ(plain.world.find_param({}, "aim").error().code, ErrorCode::StaleHandle);
  for (const ParamId param : {lift, ParamId()})
    EXPECT_EQ(plain.world.set(plain.instance, param, 1.0F).error().code, ErrorCode::UnknownName);
}

}  // namespace
}  // namespace mote::test::params_tests
