// What each pass does, and that none of them changes a particle.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <sstream>

#include "tests/support/playback.hpp"
#include "tests/support/random_effect.hpp"
#include "tests/support/scenery.hpp"

namespace mote::test::optimizer_tests {
namespace {

// The instructions of one stream, a line each, with single spaces.
std::string stream_of(const std::string& xml, const std::string& stream,
                      const CompileOptions& options = {}) {
  std::istringstream lines(*disassemble(bytecode(xml, options)));
  std::string text;
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("    ")) {
      inside = line == "  " + stream + ":";
    } else if (inside) {
      line.erase(std::unique(line.begin(), line.end(),
                             [](char a, char b) { return a == ' ' && b == ' '; }),
                 line.end());
      text += line.substr(1) + '\n';
    }
  }
  return text;
}

std::string channels_of(const std::string& xml, const CompileOptions& options = {}) {
  std::string text;
  const Result<EffectCost> cost = effect_cost(bytecode(xml, options));
  for (const std::string& channel : cost->emitters[0].channels) {
    if (!channel.starts_with("position.")) text += channel + ' ';
  }
  return text;
}

const std::string kAtRest =
    "Integrate forces=(0 0 0) drag=0 dt=in.dt position=position.xyz velocity=(0 0 0) age=age -> "
    "(position.xyz r0 r1 r2 age)\n"
    "KillNonFinite values=(position.xyz 0 0 0)\n";

// The reach is half the diagonal of the largest billboard, and 0.01% more.
const std::string kBounds = "Bounds reach=0.07071775 points=position.xyz\n";

TEST(Optimizer, TheFountainStoresEightFloatsAndDrawsItsCurves) {
  const std::string xml = read_text(project_path("bench/workloads/fountain.xml"));
  EXPECT_EQ(channels_of(xml), "velocity.x velocity.y velocity.z age life ");
  EXPECT_EQ(stream_of(xml, "setup"),
            "ForceField force=(0 -9.8 0) forces=(0 0 0) -> (r0 r1 r2)\n"
            "Drag amount=0.5 wind=(0 0 0) forces=(r0 r1 r2) drag=0 -> (u0 u1 u2 u3)\n"
            "InitSize size=0.1 -> u4\n");
  EXPECT_EQ(stream_of(xml, "update"),
            "Integrate forces=(u0 u1 u2) drag=u3 dt=in.dt position=position.xyz "
            "velocity=velocity.xyz age=age -> "
            "(position.xyz velocity.xyz age)\n"
            "KillNonFinite values=(position.xyz velocity.xyz)\n"
            "KillAge age=life age=age\n"
            "Bounds reach=0.21215326 points=position.xyz\n");
  EXPECT_TRUE(
      stream_of(xml, "draw")
          .starts_with("LifeFraction age=age life=life -> r0\nCurve curve=0 r0 -> r1\n"
                       "SizeAge size=r1 size=u4 -> r1\nGradient curve=1 r0 -> (r0 r2 r3 r4)\n"));
  EXPECT_EQ(channels_of(read_text(project_path("bench/workloads/fountain_expressions.xml"))),
            channels_of(xml));
}

TEST(Optimizer, FoldsConstantsAndSharesSubexpressionsInFewRegisters) {
  EXPECT_EQ(stream_of(emitter("<KillIf test='sin(age * 1) * sin(age) + age > (true ? sqrt(4) * 3 : "
                              "id)'/><KillAge age='9'/>"),
                      "update"),
            kAtRest +
                "Sin age -> r0\nMulAdd r0 r0 age -> r0\nLess 6 r0 -> r0\nKillIf test=r0\nKillAge "
                "age=9 age=age\n" +
                kBounds);
}

TEST(Optimizer, HoistsWorkOnParamsToSetupAndWorkOnTimeToTick) {
  const std::string xml = emitter("<KillIf test='age > exp(p) + time / 3'/><KillAge age='9'/>",
                                  "<Param name='p' value='1'/>");
  EXPECT_EQ(stream_of(xml, "setup"), "Exp $p -> u0\n");
  EXPECT_TRUE(stream_of(xml, "tick").ends_with("Div step.time 3 -> r0\nAdd u0 r0 -> u1\n"));
  EXPECT_EQ(stream_of(xml, "update"),
            kAtRest + "Less u1 age -> r0\nKillIf test=r0\nKillAge age=9 age=age\n" + kBounds);
}

TEST(Optimizer, SinksWhatOnlyDrawingReads) {
  const std::string xml =
      emitter("<Attribute name='a'/><Set name='a' value='sin(age)'/><Set name='size' value='a'/>");
  EXPECT_EQ(channels_of(xml), "age ");
  EXPECT_EQ(stream_of(xml, "update"),
            kAtRest + "KillAge age=1 age=age\nBounds reach=0.7071775 points=position.xyz\n");
  EXPECT_TRUE(stream_of(xml, "draw").starts_with("Sin age -> r0\n"));
}

TEST(Optimizer, StoresOnlyWhatItMust) {
  const std::string param = "<Param name='p' value='1'/>";
  EXPECT_EQ(
      channels_of(emitter("<Attribute name='unread'/><Set name='unread' value='unread + dt'/>")),
      "age ");
  EXPECT_EQ(channels_of(
                emitter("<InitSize size='2'/><InitColor color='#f80'/><SizeAge size='p'/>", param)),
            "age ");
  EXPECT_EQ(channels_of(emitter("<InitSize size='p'/>", param)), "age size ");
  EXPECT_EQ(channels_of(emitter("<InitColor color='vec4(1, 0, 0, time)'/>")), "age color.a ");
  EXPECT_EQ(channels_of(emitter("<InitColor color='#f80'/><AlphaRate rate='-1'/>")),
            "age color.a ");
  EXPECT_EQ(channels_of(emitter("<SizeAge size='1 .. 2'/><AlphaAge alpha='0 .. 1'/>")), "age key ");
}

TEST(Optimizer, IsOffAtO0) {
  const std::string xml = emitter("<Attribute name='unread'/><KillIf test='age > 2 * 3'/>");
  EXPECT_NE(stream_of(xml, "update", {.optimize = false}).find("Mul 2 3"), std::string::npos);
  EXPECT_NE(channels_of(xml, {.optimize = false}).find("unread"), std::string::npos);
}

// Plays the effect with a moving instance, uneven steps and changing Params, calling `check` as it
// goes.
template <class Check>
void exercise(const std::vector<std::byte>& bytes, const WorldSettings& settings, double dt,
              Check check) {
  Playback playback(bytes, settings);
  Triangles floor;
  add_square(floor, {0, -0.5, 0}, {0.1, 1, 0}, 9, 5);
  RC_ASSERT(playback.world.add_mesh({floor}) &&
            playback.world.add_collider(
                {.shape = ColliderShape::Sphere, .transform = {{1, 0, 0}}, .radius = 0.5F}));
  for (int step = 0; step * dt < 1.6; ++step) {
    const auto phase = static_cast<float>(step % 7);
    if (step % 5 == 3) playback.world.set(playback.instance, "gain", phase);
    if (step % 4 == 1) playback.world.set(playback.instance, "aim", glm::vec3(phase, -1, 2));
    const float turn = step < 8 ? 0 : 0.1F * phase;
    playback.world.move(playback.instance, {0.1 * step, 0, 0.05 * phase}, {1, turn, 0, -turn});
    if (step == 15) playback.world.set_scale(playback.instance, 1.5F);
    if (step % 9 == 4) playback.world.attach(playback.instance, "tip", {{0.1 * step, phase, 0}});
    playback.world.update(step % 6 == 2 ? dt * 0.1 * phase : dt);
    check(playback);
  }
}

RC_GTEST_PROP(RandomEffects, GiveTheSameParticlesAtO0AndOptimisedOnEveryInstructionSet, ()) {
  const std::string xml = random_effect();
  RC_LOG() << xml;
  const auto history = [&](bool optimize, Isa isa) {
    std::vector<std::uint64_t> hashes;
    exercise(bytecode(xml, {.optimize = optimize}), {.isa = isa}, 0.07, [&](Playback& playback) {
      const ParticleCounts counts = playback.world.stats().particles;
      hashes.insert(hashes.end(), {playback.world.state_hash(), counts.born, counts.non_finite});
    });
    return hashes;
  };
  const std::vector<std::uint64_t> expected = history(false, Isa::Best);
  for (const Isa isa : available_isas()) RC_ASSERT(history(true, isa) == expected);
}

RC_GTEST_PROP(RandomEffects, NeverExceedTheirReportedCost, (std::uint64_t seed)) {
  const std::string xml = random_effect();
  RC_LOG() << xml;
  const std::vector<std::byte> bytes = bytecode(xml);
  const EffectCost cost = *effect_cost(bytes);
  RC_ASSERT(cost.particles.value.has_value());
  for (const double dt : {0.25, 1.0 / 15, 1.0 / 200}) {
    exercise(bytes, {.seed = seed, .longest_step = 0.25}, dt, [&](const Playback& playback) {
      for (std::uint32_t i = 0; i < cost.emitters.size(); ++i) {
        RC_ASSERT(playback.counts(i).live <= cost.emitters[i].particles.value.value_or(0));
      }
      RC_ASSERT(playback.world.stats().memory_peak <= cost.memory.value.value_or(0));
    });
  }
}

// A random effect that is played, or fired with Args and a place that vary.
std::string random_nesting(const TempFolder& folder) {
  const std::string part = random_effect();
  RC_LOG() << part;
  folder.write("part.xml", part);
  const std::string use = *rc::gen::element<std::string>(
      "<Play effect='part.xml' name='n' position='1 2 0' scale='2' delay='0.1' tint='vec4(aim, "
      "gain)'>"
      "<Arg name='gain' value='gain + time'/></Play>",
      "<Emitter><Burst count='2'/><InitVelocity velocity='0 +- 3'/><KillAge age='0.5'/>"
      "<Emit on='alive' rate='5' effect='part.xml' direction='velocity' scale='0.5 .. 2' delay='0 "
      ".. 0.1'>"
      "<Arg name='gain' value='gain * t'/></Emit></Emitter>");
  const std::string xml = fmt::format(
      "<Effect {}><Param name='gain' value='1' min='0' max='2'/><Param name='aim' value='0 1 0'/>"
      "<AttachPoint name='tip'/>{}</Effect>",
      part.find("up='z'") != std::string::npos ? "up='z'" : "", use);
  RC_LOG() << xml;
  // The manual says what a nested file cannot do.
  for (const Diagnostic& diagnostic : compile(xml, folder.path / "whole.xml").diagnostics) {
    for (const char* limit :
         {"its times are not constant", "differs from one firing", "is not finite"})
      RC_PRE(diagnostic.message.find(limit) == std::string::npos);
  }
  return xml;
}

RC_GTEST_PROP(RandomEffects, KeepToTheirCostAndTheirParticlesAtO0WhenNested, (std::uint64_t seed)) {
  RC_SUCCEED_IF(*rc::gen::resize(100, rc::gen::inRange(0, 8)) != 0);  // each takes a while
  const TempFolder folder;
  const std::string xml = random_nesting(folder);
  const EffectCost cost = *effect_cost(bytecode(xml, {}, folder.path / "whole.xml"));
  const auto history = [&](bool optimize) {
    std::vector<std::uint64_t> hashes;
    exercise(bytecode(xml, {.optimize = optimize}, folder.path / "whole.xml"), {.seed = seed}, 0.07,
             [&](Playback& playback) {
               hashes.push_back(playback.world.state_hash());
               for (std::uint32_t i = 0; i < cost.emitters.size(); ++i)
                 RC_ASSERT(playback.counts(i).live <=
                           cost.emitters[i].particles.value.value_or(kNoLimit));
             });
    return hashes;
  };
  RC_ASSERT(history(false) == history(true));
}

}  // namespace
}  // namespace mote::test::optimizer_tests
