// The example effects, the workloads and the manual's examples.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cfenv>
#include <map>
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
                    {.isa = isa});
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

TEST(Docs, TheOpReferenceIsUpToDate) {
  EXPECT_TRUE(read_text(project_path("docs/ops.md")) == op_reference()) << "run ./dev docs";
}

TEST(Docs, EveryXmlExampleCompilesWithoutAWarning) {
  int examples = 0;
  for (const char* page : {"README.md", "docs/language.md", "docs/drawing.md"}) {
    const std::string text = read_text(project_path(page));
    for (std::size_t at = text.find("```xml\n"); at != std::string::npos;
         at = text.find("```xml\n", at), ++examples) {
      at += 7;
      const Compilation result =
          compile(text.substr(at, text.find("```", at) - at), project_path("effects/example.xml"));
      for (const Diagnostic& diagnostic : result.diagnostics)
        ADD_FAILURE() << page << ": " << format_diagnostic(diagnostic);
    }
  }
  EXPECT_GE(examples, 4);
}

}  // namespace
}  // namespace mote::test::gallery_tests
