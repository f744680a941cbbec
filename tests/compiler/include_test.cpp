// An included Effect keeps its timing.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/playback.hpp"

namespace mote::test::include_tests {
namespace {

const std::string kSteady = "<Emitter name='own'><Spawn rate='10'/><KillAge age='0.2'/></Emitter>";
const std::string kFlash = "<Emitter name='own'><Burst count='7'/><KillAge age='0.2'/></Emitter>";

class Including : public testing::Test {
 protected:
  // Writes an effect with one emitter, and returns the element that includes it.
  std::string part(const std::string& name, const std::string& settings, const std::string& ops) {
    return file(name, settings,
                fmt::format("<Emitter name='{}'>{}<KillAge age='0.21'/></Emitter>", name, ops));
  }
  std::string file(const std::string& name, const std::string& settings,
                   const std::string& contents) {
    folder.write(name + ".xml", fmt::format("<Effect {}>{}</Effect>", settings, contents));
    return fmt::format("<Include file='{}.xml'/>", name);
  }
  [[nodiscard]] std::vector<std::byte> whole(const std::string& settings,
                                             const std::string& contents,
                                             const CompileOptions& options = {}) const {
    return bytecode(fmt::format("<Effect {}>{}</Effect>", settings, contents), options,
                    folder.path / "whole.xml");
  }
  [[nodiscard]] std::vector<std::byte> alone(const std::string& name) const {
    return bytecode(read_text(folder.path / (name + ".xml")));
  }
  [[nodiscard]] std::string refusal(const std::string& contents) const {
    const Compilation result =
        compile("<Effect>" + contents + "</Effect>", folder.path / "whole.xml");
    return result.ok() ? "" : format_diagnostic(result.diagnostics.at(0));
  }

  // Emitter `index` of the whole has the births, ages and clock that it has in its own file.
  void expect_as_alone(const std::vector<std::byte>& bytes, std::uint32_t index,
                       const std::string& name, double fps) const {
    Playback together(bytes);
    Playback apart(alone(name));
    for (int step = 1; step < 6 * fps; ++step) {
      const std::vector<Particle> actual = together.run(1 / fps, fps).particles(index);
      const std::vector<Particle> expected = apart.run(1 / fps, fps).particles();
      ASSERT_EQ(together.counts(index).born, apart.counts().born) << step << " at " << fps;
      ASSERT_EQ(actual.size(), expected.size()) << step << " at " << fps;
      glm::dvec3 difference(0);
      for (std::size_t i = 0; i < actual.size(); ++i) {
        difference += glm::dvec3(actual[i].age, actual[i].position[0], actual[i].size) -
                      glm::dvec3(expected[i].age, expected[i].position[0], expected[i].size);
      }
      ASSERT_LT(glm::length(difference), 1e-3) << step << " at " << fps;
    }
  }

  TempFolder folder;
};

TEST_F(Including, AnEffectThatOnlyIncludesAnotherIsThatOne) {
  for (const char* settings :
       {"duration='0.5'", "duration='0.5' loop='true'", "name='smoke' prewarm='2'",
        "duration='3' prewarm='2'", "duration='1' loop='true' prewarm='0.5'"}) {
    const std::string include = part("a", settings, "<Spawn rate='100 * time'/>");
    EXPECT_EQ(whole("", include), alone("a")) << settings;
    EXPECT_EQ(whole("", file("between", "", include)), alone("a")) << settings;
  }
}

TEST_F(Including, AOneShotEnds) {
  Playback shot(whole("", part("a", "duration='0.5'", "<Spawn rate='100'/>")));
  EXPECT_EQ(shot.run(3).counts().born, 50);
  EXPECT_EQ(shot.world.stats().instances, 0);
}

TEST_F(Including, SeveralEachEndAtTheirOwnTime) {
  Playback shots(whole("", part("a", "duration='0.5'", "<Spawn rate='100'/>") +
                               part("b", "duration='2'", "<Spawn rate='100'/>")));
  EXPECT_EQ(shots.world.effect_info(shots.effect)->duration, 2);
  EXPECT_EQ(shots.run(3).counts(0).born, 50);
  EXPECT_EQ(shots.counts(1).born, 200);
  EXPECT_EQ(shots.world.stats().instances, 0);
}

// None of these has a birth or a death at the very end of a step or a round.
constexpr auto kSources = std::to_array<const char*>(
    {"<Spawn rate='97.3'/>", "<Spawn rate='97.3' start='0.13' duration='0.31'/>",
     "<Spawn rate='97.3' start='-0.2' duration='0.53'/>",
     "<Spawn rate='97.3' start='0.02' duration='0.13' pause='0.61'/>",
     "<Burst count='3' time='0.013'/>",
     "<Burst count='3' time='0.013' cycles='2' interval='0.11'/>",
     "<Burst count='3' time='0.013' cycles='forever' interval='0.11'/>",
     "<Burst count='time < 0.3 ? 2 : 5' time='0.013' cycles='forever' interval='0.11'/>"});
const std::string kShowsTime =
    "<Init name='position.x' value='time'/><Set name='size' value='2 + sin(time)'/>";

TEST_F(Including, EachKeepsItsDurationLoopAndPrewarmAmongOthers) {
  const std::string other = part("other", "duration='0.3' loop='true' prewarm='1'", "<Spawn/>");
  for (const char* settings :
       {"", "duration='0.7'", "duration='0.7' loop='true'", "prewarm='0.5'",
        "duration='0.7' prewarm='0.5'", "duration='0.7' loop='true' prewarm='2'"}) {
    for (const char* source : kSources) {
      SCOPED_TRACE(fmt::format("{} {}", settings, source));
      const std::string contents = part("a", settings, source + kShowsTime) + other + kSteady;
      expect_as_alone(whole("", contents), 0, "a", 29.3);
      expect_as_alone(whole("", contents, {.optimize = false}), 0, "a", 3.7);
    }
  }
}

TEST_F(Including, ASpawnThatPausesKeepsItsCountAndItsStretches) {
  const std::string ops =
      "<Spawn rate='97.3' start='0.02' duration='0.13' pause='0.17'/>" + kShowsTime;
  for (const double fps : {29.3, 3.7}) {
    expect_as_alone(whole("", part("a", "duration='0.7'", ops) + kSteady), 0, "a", fps);
    Playback together(whole("", part("a", "duration='0.7' loop='true'", ops) + kSteady));
    Playback apart(alone("a"));
    for (int step = 1; step < 6 * fps; ++step) {
      ASSERT_EQ(together.run(1 / fps, fps).counts().born, apart.run(1 / fps, fps).counts().born);
      for (const Particle& particle : together.particles()) {
        const double born_at = particle.position[0];
        ASSERT_NEAR(std::fmod(born_at, 0.3), 0.085, 0.0651) << step << " at " << fps;
        ASSERT_LT(born_at, 0.7001);
      }
    }
  }
}

TEST_F(Including, ItEndsBesideEmittersThatHaveNoDuration) {
  for (const char* source : {"<Spawn rate='100' duration='0.1' pause='0.1'/>",
                             "<Burst count='6' cycles='forever' interval='0.1'/>",
                             "<Burst count='6' cycles='forever' interval='0.101 .. 0.12'/>",
                             "<Burst count='1' time='0.441' cycles='forever' interval='0.002'/>"}) {
    Playback both(whole("", part("a", "duration='0.5'", source) + kFlash));
    EXPECT_EQ(both.run(1, 10).counts(0).born, 30) << source;
    EXPECT_EQ(both.world.stats().instances, 0) << source;
  }
}

TEST_F(Including, TheIncludersOwnEmittersAreNotPrewarmedWithIt) {
  Playback both(whole("duration='1'", part("a", "prewarm='2'", "<Spawn rate='100'/>") + kFlash));
  EXPECT_EQ(both.start().counts(0).born, 200);
  ASSERT_EQ(both.particles(1).size(), 7);
  EXPECT_NEAR(both.particles(1)[0].age, 0, 1e-5);
  EXPECT_EQ(both.run(3).counts(0).born, 300);
}

TEST_F(Including, WhatTheIncluderStatesHoldsForAll) {
  const auto born = [&](const std::string& settings, const std::string& include) {
    return Playback(whole(settings, include)).run(3).counts().born;
  };
  const std::string shot = part("shot", "duration='0.5'", "<Spawn rate='100'/>");
  EXPECT_EQ(born("duration='0.2'", shot), 20);
  EXPECT_EQ(born("duration='2'", shot), 50);
  EXPECT_EQ(born("duration='1' loop='true'", shot), 150);
  EXPECT_EQ(born("loop='true'", shot), 300);
  const std::string pulse = part("pulse", "duration='0.4' loop='true'", "<Burst count='10'/>");
  EXPECT_EQ(born("duration='1'", pulse), 30);
  EXPECT_EQ(born("duration='1.6' loop='true'", pulse), 80);
  EXPECT_EQ(born("loop='false'", pulse), 10);
  EXPECT_EQ(born("", file("brief", "duration='1'", pulse) + kSteady), 30);
  const std::string smoke = part("smoke", "prewarm='2'", "<Spawn rate='100'/>");
  EXPECT_EQ(born("prewarm='0'", smoke), 300);
  EXPECT_EQ(born("prewarm='5'", smoke), 800);
}

TEST_F(Including, ALibraryHasItsIncludersTimingAndAFileWithoutEmittersHasNone) {
  folder.write("library.xml", "<Library><Emitter><Spawn rate='100'/></Emitter></Library>");
  const std::string shot = file("shot", "duration='0.5'", "<Include file='library.xml'/>");
  EXPECT_EQ(Playback(whole("", shot + kSteady)).run(3).counts().born, 50);
  EXPECT_EQ(whole("", file("names", "duration='1' loop='true' prewarm='3'", "") + kSteady),
            whole("", kSteady));
}

TEST_F(Including, WhatCannotBeKeptIsRefused) {
  const std::string loop = "duration='1' loop='true'";
  const std::string random = part("random", loop, "<Burst count='1' time='0 .. 1'/>");
  EXPECT_NE(refusal(random + kSteady).find("give that effect duration=\"1\" loop=\"true\""),
            std::string::npos);
  EXPECT_EQ(Playback(whole(loop, random + kSteady)).run(5).counts().born, 5);
  const std::string nested = file("outer", "duration='3' loop='true'", part("inner", loop, ""));
  EXPECT_NE(refusal(nested + kSteady).find("inner.xml:1:19: error: Effect duration: a loop of 1 s"),
            std::string::npos);
  EXPECT_NE(refusal(part("bad", "prewarm='-1'", "")).find("bad.xml:1:18: error: Effect prewarm"),
            std::string::npos);
}

}  // namespace
}  // namespace mote::test::include_tests
