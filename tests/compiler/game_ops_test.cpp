// What the compiler says of the elements by which an effect and its game speak.
#include <gtest/gtest.h>

#include "tests/support/diagnosed.hpp"
#include "tests/support/emitter_with.hpp"

namespace mote::test::game_ops_tests {
namespace {

TEST(GameOps, EachMistakeIsReportedAtItsPlace) {
  const std::string declared = "<Trigger name='hit'/><Shape name='body'/>";
  expect_errors({
      {emitter("<Burst count='1' on='§hits'/>", declared), "did you mean 'hit'"},
      {emitter("<Burst count='1' on='§boom'/>"), "declare it"},
      {emitter("<Burst count='1' on='hit' cycles='§forever'/>", declared),
       "a constant from 0 to 1000"},
      {emitter("<Burst count='1' on='hit' time='1 §.. 2'/>", declared), "must be constant"},
      {emitter("<InitSize size='since(§boom)'/>"), "no Trigger named 'boom'"},
      {emitter("<InitSize size='§since(1)'/>"), "the name of a Trigger"},
      {emitter("<InitSize size='§hit'/>", declared), "since(hit)"},
      {emitter("<InitMesh shape='§bodies'/>", declared), "no Shape named"},
      {emitter("<InitMesh mesh='builtin:cube' shape='§body'/>", declared), "give this or `mesh`"},
      {emitter("<§InitMesh/>"), "must be given"},
      {emitter("<Event name='§a b' on='birth'/>"), "letters, digits"},
      {emitter("<§Event name='a'/>"), "must be given"},
      {emitter("<Event name='a' on='§test'/>"), "needs a `test`"},
      {emitter("<Event name='a' on='§collide'/>"), "no collision op"},
      {emitter("<Receive/><§Receive/>"), "at most one"},
      {emitter("<Receive/><InitSize size='parent.§size'/>"), "has no parent"},
      {emitter_with("minQuality='§4'", ""), "from 0 to 3"},
      {emitter_with("capacity='§quality'", ""), "must be constant"},
      {emitter("<ForceField force='§flow'/>", "<Field name='flow' file='f.fga'/>"),
       "flow(position)"},
      {emitter("<ForceField force='flow(position)'/>", "<Field name='flow' file='§none.fga'/>"),
       "cannot read"},
  });
}

TEST(GameOps, AKillThatWouldNotWaitForItsTriggerIsWarnedOf) {
  for (const char* test : {"§since(stop) > 0.3", "age > 9 or 0.3 <= §since(stop)"})
    expect_one({emitter(std::string("<KillIf test='") + test + "'/>"), "since(stop, 0)"},
               Severity::Warning);
  for (const char* test :
       {"since(stop, 0) > 0.3", "since(stop) < 0.3", "since(stop) > 1 and age > 2"})
    EXPECT_TRUE(compile(emitter(std::string("<KillIf test='") + test + "'/>"), "test.xml")
                    .diagnostics.empty());
}

TEST(GameOps, NamesThatAFileDeclaresStillHideTheNewOnes) {
  Playback playback(emitter("<Burst count='1'/><InitSize size='since(1) + quality + wind'/>",
                            "<Curve name='since' keys='0: 0; 1: 4'/><Let name='quality' "
                            "value='20'/><Param name='wind' value='100'/>"));
  EXPECT_EQ(playback.start().only().size, 124);
}

TEST(GameOps, ATemplateCanPassATriggerOn) {
  Playback playback(
      emitter("<Use template='flash' when='hit'/>",
              "<Trigger name='hit'/><Trigger name='stop'/><Template name='flash'><Arg name='when'/>"
              "<Burst count='1' on='$when'/><SizeAge size='10 * since(when)'/></Template>"));
  playback.world.trigger(playback.instance, "hit");
  EXPECT_NEAR(playback.wait(0.5).only().size, 0.5, 1e-6);
}

TEST(GameOps, WhatTheGameGivesHasABoundOnlyUnderACapacity) {
  const auto bound = [](const std::string& ops, const std::string& settings = "") {
    return effect_cost(bytecode(emitter_with(settings, ops, "<Trigger name='hit'/>")))->particles;
  };
  EXPECT_NE(bound("<Receive/>").unbounded_because.find("the game"), std::string::npos);
  EXPECT_NE(bound("<Burst count='5' on='hit'/>").unbounded_because.find("trigger"),
            std::string::npos);
  EXPECT_EQ(bound("<Receive/>", "capacity='70'").value, 70U);
  EXPECT_EQ(bound("<Burst count='5' cycles='2' on='stop'/>").value, 10U);
  EXPECT_EQ(bound("<Burst count='10 * quality'/>").value, 30U);
}

}  // namespace
}  // namespace mote::test::game_ops_tests
