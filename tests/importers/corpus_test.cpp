// Real effects, from the folder that MOTE_CORPUS names. `./dev corpus FOLDER` runs these.

#include <fmt/format.h>

#include <map>

#include "tests/importers/importing.hpp"

namespace mote::test::corpus_tests {
namespace {

class Corpus : public testing::Test {
 protected:
  void SetUp() override {
    if (corpus_folder().empty()) GTEST_SKIP() << "MOTE_CORPUS names no folder";
  }
};

// Torque rejects an emitter too when it has none of its particles.
bool engine_rejects_too(const Diagnostic& error) {
  return error.message.find("no ParticleData named") != std::string::npos ||
         error.message.find("Torque rejects") != std::string::npos;
}

TEST_F(Corpus, EveryEffectImportsCompilesAndRuns) {
  Importing all;
  all.give_all(corpus_folder()).run();
  for (const Diagnostic& each : all.diagnostics) {
    if (each.severity != Severity::Error) continue;
    fmt::print("{}", format_diagnostic(each));
    EXPECT_TRUE(engine_rejects_too(each));
  }
  for (const std::filesystem::path& path : all.summary.imported) {
    const Compilation compilation = compile(read_text(path), path);
    ASSERT_TRUE(compilation.ok()) << path;
    for (const Diagnostic& each : compilation.diagnostics) ADD_FAILURE() << format_diagnostic(each);
    Playback playback(compilation.bytecode);
    playback.wait(10);
    for (std::uint32_t i = 0; i < playback.world.effect_info(playback.effect)->emitters; ++i) {
      const ParticleCounts counts = playback.counts(i);
      EXPECT_GT(counts.born, 0) << path;
      EXPECT_EQ(counts.non_finite + counts.lost_to(DropCause::Memory), 0) << path;
    }
  }
  EXPECT_FALSE(all.summary.imported.empty());
  fmt::print("{} imported, {} failed, {} warnings\n", all.summary.imported.size(),
             all.summary.failed, all.summary.warnings);
}

struct WorkedExample {
  const char* file;
  const char* effect;
  double live;  // from its engine's formula
};

TEST_F(Corpus, LiveCountsAreThoseOfTheEnginesFormulas) {
  constexpr const char* kTorque = "torque/torque3d-full/art/datablocks/particles.cs";
  constexpr const char* kOgre = "ogre/ogre-samples/particle/Examples.particle";
  int compared = 0;
  for (const auto& [file, effect, live] : std::initializer_list<WorkedExample>{
           {kTorque, "SmokeEmitter", 3000.0 / 400},
           {kTorque, "FireEmitter", 5000.0 / 50},
           {kTorque, "TorchFireEmitter", (500 + 800) / 2.0 / 15},
           {kOgre, "Examples_PurpleFountain", 75 * 3},
           {kOgre, "Examples_Snow", 100 * 20},
           {"ogre/ogre-samples/particle/smoke.particle", "Examples_Smoke", 15 * 4},
           {"pex/starling/jellyfish.pex", "jellyfish", 299},
           {"pex/starling/fire.pex", "fire", 499},
           {"pex/cocos2d/Comet.plist", "Comet", 1000}}) {
    const std::filesystem::path path = corpus_folder() / file;
    if (!std::filesystem::exists(path)) continue;
    ++compared;
    Importing importing;
    importing.inputs = {{path, read_text(path)}};
    Playback playback(importing.run().output(std::string(effect) + ".xml"));
    playback.run(25);
    constexpr int kSteps = 1200;
    double mean = 0;
    for (int step = 0; step < kSteps; ++step)
      mean += static_cast<double>(playback.run(1.0 / 60).counts().live) / kSteps;
    fmt::print("| {} | {:.1f} | {:.1f} |\n", effect, live, mean);
    EXPECT_NEAR(mean, live, 0.05 * live) << effect;
  }
  if (compared == 0) GTEST_SKIP() << "the corpus has none of the worked examples";
}

}  // namespace
}  // namespace mote::test::corpus_tests
