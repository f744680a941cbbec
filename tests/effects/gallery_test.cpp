// The example effects and the workloads.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cfenv>
#include <map>
#include <set>
#include <sstream>

#include "tests/support/playback.hpp"

namespace mote::test::gallery_tests {
namespace {

struct Pin {
  double seconds = 0;
  std::string hash;
};

// Each line of hashes.txt is NAME SECONDS HASH, and HASH is what `mote sim effects/NAME.xml --time
// SECONDS` prints. Every platform, compiler and instruction set must give it.
std::map<std::string, Pin> pins() {
  std::map<std::string, Pin> table;
  std::istringstream lines(read_text(project_path("tests/effects/hashes.txt")));
  std::string name;
  for (Pin pin; lines >> name >> pin.seconds >> pin.hash;) table[name] = pin;
  EXPECT_TRUE(lines.eof()) << "hashes.txt is malformed at " << name;
  return table;
}

std::string hash_of(const std::string& name, double seconds, bool optimize, Isa isa) {
  Playback playback(project_effect("effects/" + name + ".xml", {.optimize = optimize}),
                    {.isa = isa, .catch_up_budget = kNoLimit});
  EXPECT_GT(playback.run(seconds).world.stats().particles.live, 0U) << name << " pins nothing";
  return fmt::format("{:016x}", playback.world.state_hash());
}

TEST(Gallery, HashesArePinnedAndTheSameOnEveryInstructionSet) {
  for (const auto& [name, pin] : pins()) {
    EXPECT_EQ(hash_of(name, pin.seconds, false, Isa::Best), pin.hash) << name << " at -O0";
    for (const Isa isa : available_isas())
      EXPECT_EQ(hash_of(name, pin.seconds, true, isa), pin.hash) << name << ' ' << isa_name(isa);
  }
}

TEST(Gallery, EveryEffectIsPinnedAndHasNoWarnings) {
  for (const auto& entry : std::filesystem::directory_iterator(project_path("effects"))) {
    if (entry.path().extension() != ".xml") continue;
    EXPECT_TRUE(pins().contains(entry.path().stem())) << entry.path();
    for (const Diagnostic& diagnostic :
         compile(read_text(entry.path()), entry.path()).diagnostics) {
      ADD_FAILURE() << format_diagnostic(diagnostic);
    }
  }
}

TEST(Gallery, UsesOnlyBuiltinTextures) {
  for (const auto& [name, pin] : pins()) {
    const Playback playback(project_effect("effects/" + name + ".xml"));
    for (std::uint32_t i = 0; i < playback.world.effect_info(playback.effect)->textures; ++i)
      EXPECT_TRUE(playback.world.texture_name(playback.effect, i)->starts_with("builtin:")) << name;
  }
}

TEST(Gallery, EveryEffectEndsAfterItIsStopped) {
  for (const auto& [name, pin] : pins()) {
    Playback playback(project_effect("effects/" + name + ".xml"));
    playback.wait(0.5, 10).world.stop(playback.instance);
    EXPECT_FALSE(playback.wait(13, 10).world.alive(playback.instance)) << name;
    EXPECT_EQ(playback.world.stats().particles.non_finite, 0U) << name;
  }
}

TEST(Gallery, EachCoinReachesARunningPlayerOnce) {
  for (const int fps : {10, 144}) {
    Playback playback(project_effect("effects/coins.xml"), {});
    World& world = playback.world;
    ASSERT_TRUE(world.set(playback.instance, "count", 30));
    std::set<std::uint64_t> arrived;
    for (int frame = 1; frame <= 4 * fps; ++frame) {
      const glm::dvec3 player(8.0 * frame / fps, 1, 0);
      if (world.alive(playback.instance)) world.attach(playback.instance, "player", {player});
      world.update(1.0 / fps);
      for (const Event& event : world.events()) {
        EXPECT_TRUE(arrived.insert(event.particle).second);
        EXPECT_WITHIN(event.position, player, 8.0 / fps + 0.05);
      }
    }
    EXPECT_EQ(arrived.size(), 30U) << fps;
  }
}

TEST(Gallery, TheHostsFloatModeNeitherMattersNorChanges) {
  const std::vector<std::byte> bytes = project_effect("effects/sparks.xml");
  Playback playback(bytes);
  const double dt = 1.0 / 60;
  std::fesetround(FE_UPWARD);
  const bool same_bytes = project_effect("effects/sparks.xml") == bytes;
  for (int step = 0; step < 180; ++step) playback.world.update(dt);
  const std::uint64_t hash = playback.world.state_hash();
  volatile float tiny = 1e-30F;
  const bool still_upward = 1 + tiny > 1;
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(same_bytes);
  EXPECT_TRUE(still_upward);
  EXPECT_EQ(fmt::format("{:016x}", hash), pins().at("sparks").hash);
}

TEST(Workloads, HoldTheirStatedNumbers) {
  Playback fountain(project_effect("bench/workloads/fountain.xml"));
  EXPECT_NEAR(static_cast<double>(fountain.run(3).counts().live), 66667 * 1.5, 500);
  EXPECT_LE(fountain.world.stats().memory_peak, 36 * fountain.counts().live);
  // 40 rockets a second live 2 s, and each leaves 400 tracers a second of 0.95 s and 6,000 stars of
  // 2 s.
  Playback fireworks(project_effect("bench/workloads/fireworks.xml"));
  const ParticleCounts counts = fireworks.run(8, 30).world.stats().particles;
  EXPECT_NEAR(static_cast<double>(counts.live), 80 + 80 * 400 * 0.95 + 40 * 6000 * 2, 25000);
  EXPECT_EQ(counts.dropped, 0U);
}

}  // namespace
}  // namespace mote::test::gallery_tests
