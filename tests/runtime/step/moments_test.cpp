// What happens inside a step happens at its own moment, whatever the step's length.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/playback.hpp"

namespace mote::test::moments_tests {
namespace {

TEST(Moments, BirthsDoNotDependOnWhereAPageEnds) {
  // At -O0 a particle has more channels, so pages end at other births.
  const std::string xml =
      emitter("<Spawn rate='77777'/><Spawn rate='31013'/><InitVelocity velocity='0 .. 1'/>");
  EXPECT_EQ(Playback(bytecode(xml, {.optimize = false})).run(0.3, 20).world.state_hash(),
            Playback(xml).run(0.3, 20).world.state_hash());
}

TEST(Moments, ALifeOfWholeFramesEndsOnItsLastFrame) {
  for (const double fps : {24, 30, 50, 60, 144, 240, 1000}) {
    for (const char* more : {"", "<Emit on='death' emitter='e' count='0' maxDepth='1'/>"}) {
      Playback playback(emitter(std::string("<Burst count='1'/><KillAge age='1'/>") + more));
      EXPECT_EQ(playback.run(1 - 1 / fps, fps).counts().live, 1U) << fps;
      EXPECT_EQ(playback.run(1 / fps, fps).counts().live, 0U) << fps;
    }
  }
}

TEST(Moments, AForceSeesTheTimeBeforeALoopWraps) {
  // The fourth step runs from 0.75 to 1, and then the clock reads 0.
  Playback playback(
      emitter("<Burst count='1'/><ForceField force='vec3(time, 0, 0)'/><KillAge age='9'/>", "",
              "duration='1' loop='true'"));
  EXPECT_NEAR(playback.run(1, 4).particles()[0].velocity[0], 0.5, 1e-6);
}

TEST(Moments, AForceSeesWhereAMovingInstanceIsMidwayThroughTheStep) {
  // The particle keeps pace with the instance, so a spring between them never stretches.
  Playback playback(
      emitter("<Burst count='1'/><InitVelocity inherit='1'/><ForceField force='-9 * "
              "position'/><KillAge age='9'/>"));
  playback.instance_velocity = {10, 0, 0};
  EXPECT_WITHIN(position(playback.run(1, 10).only()), glm::dvec3(10, 0, 0), 1e-4);
}

TEST(Moments, AParticlesLastSetSeesTheTimeAndTheInstanceAtItsDeath) {
  Playback playback(R"xml(<Effect><Emitter><Burst count="1"/><KillAge age="0.25"/>
      <Set name="size" value="time"/><Set name="position" value="0 1 0"/><Emit on="death" emitter="child"/></Emitter>
      <Emitter name="child"><InitSize size="parent.size"/></Emitter></Effect>)xml");
  playback.instance_velocity = {8, 0, 0};
  const Particle child = playback.run(1, 1).only(1);
  EXPECT_EQ(child.size, 0.25F);
  EXPECT_WITHIN(position(child), glm::dvec3(2, 1, 0), 1e-6);
}

TEST(Moments, KillFaintWaitsForAFadeInThatStartsLateButNotForOneThatCannotCome) {
  Playback late(
      emitter("<Burst count='1'/><AlphaAge alpha='0: 0; 0.2: 0; 0.3: 1; 0.5: "
              "0'/><KillFaint/><KillAge age='1'/>"));
  EXPECT_EQ(late.run(0.4).counts().live, 1U);
  EXPECT_EQ(late.run(0.2).counts().live, 0U);
  Playback never(
      emitter("<Burst count='1'/><InitColor color='1 1 1 0.1'/><KillFaint below='0.2'/>"));
  EXPECT_EQ(never.run(0.1).counts().died, 1U);
}

}  // namespace
}  // namespace mote::test::moments_tests
