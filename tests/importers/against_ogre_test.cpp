// Plays each script in OGRE and, imported, in Mote, and compares the particles.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <regex>

#include "tests/importers/importing.hpp"
#include "tests/importers/real_ogre.hpp"

namespace mote::test::against_ogre_tests {
namespace {

constexpr int kStepsBetweenLooks = 7;
constexpr double kInfinite = std::numeric_limits<double>::infinity();

// The particles of every look of every run, together.
struct Cloud {
  void add(const Particle& p) {
    const glm::dvec3 at = position(p);
    ++count;
    sum += at;
    squares += at * at;
    products += at * glm::dvec3(at.y, at.z, at.x);
    sizes += p.size;
    colors += glm::dvec3(p.color[0], p.color[1], p.color[3]);
  }
  [[nodiscard]] glm::dvec3 mean() const { return sum / count; }
  [[nodiscard]] glm::dvec3 spread() const {
    return glm::sqrt(glm::max(squares / count - mean() * mean(), 0.0));
  }
  [[nodiscard]] glm::dvec3 covariance() const {
    return products / count - mean() * glm::dvec3(mean().y, mean().z, mean().x);
  }
  // The root mean square distance from the mean.
  [[nodiscard]] double scale() const { return glm::length(spread()); }

  double count = 0;
  double sizes = 0;
  glm::dvec3 sum{0}, squares{0}, products{0}, colors{0};
};

struct Comparison {
  // OGRE's particles count only within `reach` of the origin along each axis.
  Comparison(const std::string& script, const std::vector<std::byte>& effect, int seconds, int runs,
             double reach = kInfinite) {
    const EffectCost cost = *effect_cost(effect);
    std::srand(1);
    for (int run = 0; run < runs; ++run) {
      play_in_ogre(script, cost.name, 60 * seconds, [&](int step, const Particle& p) {
        const glm::dvec3 away = glm::abs(position(p));
        if (step % kStepsBetweenLooks == 0 && std::max({away.x, away.y, away.z}) <= reach)
          ogre.add(p);
      });
      Playback playback(effect, kWholeSteps, {.seed = static_cast<std::uint32_t>(run)});
      for (int step = 0; step < 60 * seconds; ++step) {
        playback.run(1.0 / 60);
        looks += step % kStepsBetweenLooks == 0 ? 1 : 0;
        for (std::uint32_t i = 0; i < cost.emitters.size() && step % kStepsBetweenLooks == 0; ++i) {
          if (playback.world.emitter_info(playback.effect, i)->texture.empty()) continue;
          for (const Particle& p : playback.particles(i)) mote.add(p);
        }
      }
    }
  }

  [[nodiscard]] double live_gap() const { return std::abs(mote.count / ogre.count - 1); }
  [[nodiscard]] double mean_gap() const {
    return distance(mote.mean(), ogre.mean()) / ogre.scale();
  }
  [[nodiscard]] double spread_gap() const {
    return distance(mote.spread(), ogre.spread()) / ogre.scale();
  }

  void expect_agreement() const {
    EXPECT_LE(live_gap(), 0.05) << mote.count / looks << " against " << ogre.count / looks;
    EXPECT_LE(mean_gap(), 0.05) << show(mote.mean()) << " against " << show(ogre.mean());
    EXPECT_LE(spread_gap(), 0.05) << show(mote.spread()) << " against " << show(ogre.spread());
  }

  Cloud ogre, mote;
  double looks = 0;
};

// A semicolon stands for a line break.
void expect_same(const std::string& body, int runs = 2) {
  SCOPED_TRACE(body);
  std::string script = "particle_system S;{;quota 5000;" + body + ";};";
  std::ranges::replace(script, ';', '\n');
  Importing importing;
  const Comparison both(script, importing.give("s.particle", script).run().compiled(), 8, runs);
  both.expect_agreement();
  const auto& [ogre, mote, looks] = both;
  EXPECT_WITHIN(mote.covariance(), ogre.covariance(), 0.05 * ogre.scale() * ogre.scale());
  EXPECT_NEAR(mote.sizes / mote.count, ogre.sizes / ogre.count, 0.02 * ogre.sizes / ogre.count);
  EXPECT_WITHIN(mote.colors / mote.count, ogre.colors / ogre.count, 0.02);
}

std::string emitter_block(const std::string& type, const std::string& attributes) {
  return fmt::format("emitter {};{{;emission_rate 400;time_to_live 2;{};}};", type, attributes);
}

TEST(AgainstOgre, EveryShapeFacingEveryWay) {
  for (const char* type : {"Box", "Ellipsoid", "Cylinder", "Ring", "HollowEllipsoid"}) {
    for (const char* facing :
         {"", "direction 0 -1 0;", "direction 1 0 0;", "direction 0 0 -1;",
          "direction 0 1 0;up 1 0 0;", "direction 1 1 1;up 1 -1 0;", "direction 0 1 1;up 1 0 0;"}) {
      expect_same(emitter_block(
          type, std::string(facing) + "position 5 6 7;velocity 5;width 100;height 40;depth 10"));
    }
  }
  expect_same(emitter_block("Cylinder", "direction 1 2 3;width 30;height 30;depth 80"));
  expect_same(emitter_block("Ellipsoid", "position 9 0 0"));
  expect_same(emitter_block("Ring", "depth 0;inner_width 0.9;inner_height 0.1"));
}

TEST(AgainstOgre, ConesAndReferencePoints) {
  for (const int angle : {10, 60, 120, 180})
    expect_same(emitter_block(
        "Point", fmt::format("angle {};direction 1 2 0;velocity_min 5;velocity_max 20", angle)));
  expect_same(emitter_block("Box", "direction_position_reference 0 -80 0 1;velocity 60"));
}

TEST(AgainstOgre, DurationsAndDelays) {
  expect_same(emitter_block("Point", "angle 180;duration 3"));
  expect_same(emitter_block("Point", "angle 180;duration 0.5;repeat_delay 0.7"));
  expect_same(
      emitter_block(
          "Point",
          "angle 180;duration_min 0.4;duration_max 0.8;repeat_delay_min 0.3;repeat_delay_max 0.9"),
      20);
}

TEST(AgainstOgre, Affectors) {
  const std::string spray =
      emitter_block("Point", "angle 50;direction 0 1 0;velocity 30;colour_range_start 0 0.5 1 1");
  for (const char* affector :
       {"LinearForce;{;force_vector 5 -40 0",
        "LinearForce;{;force_vector 50 0 0;force_application average",
        "DirectionRandomiser;{;randomness 400;scope 0.5",
        "DirectionRandomiser;{;randomness 600;keep_velocity true",
        "DeflectorPlane;{;plane_point 0 20 0;plane_normal 0 -1 0;bounce 0.5",
        "DeflectorPlane;{;plane_point 0 20 0;plane_normal 0 1 0", "Scaler;{;rate -70",
        "ColourFader;{;red 0.6;green -0.8;alpha -0.3",
        "ColourFader2;{;red1 0.9;red2 -1;alpha2 -0.5;state_change 0.8",
        "ColourInterpolator;{;time0 0.2;colour0 1 0 0;time1 0.6;colour1 0 1 0"}) {
    expect_same(spray + "affector " + affector + ";}");
  }
}

TEST(AgainstOgre, SharedQuotasAndEmittedEmitters) {
  expect_same("quota 900;" + emitter_block("Box", "position 80 0 0") +
              emitter_block("Point", "time_to_live 1"));
  expect_same(
      "emit_emitter_quota 30;" +
          emitter_block(
              "Point", "emit_emitter trail;emission_rate 10;angle 40;direction 0 1 0;velocity 60") +
          emitter_block("Point", "name trail;emission_rate 30;angle 180;velocity 10") +
          "affector LinearForce;{;force_vector 0 -20 0;}",
      8);
}

void print_row(const std::string& name, const Comparison& both) {
  fmt::print("| {} | {:.1f} | {:.1f} | {:.1f}% | {:.1f}% | {:.1f}% |\n", name,
             both.ogre.count / both.looks, both.mote.count / both.looks, 100 * both.live_gap(),
             100 * both.mean_gap(), 100 * both.spread_gap());
}

// docs/importing.md explains the differences. With its cause taken away, each must agree.
void compare_real_effect(const std::string& script, const std::vector<std::byte>& effect,
                         const std::string& file) {
  const EffectCost cost = *effect_cost(effect);
  SCOPED_TRACE(cost.name + " in " + file);
  // A lone particle needs many more runs for the same certainty.
  const bool is_lone = cost.particles.value == 1;
  const int seconds = is_lone ? 6 : 30;
  const int runs = is_lone ? 5000 : 32;
  const Comparison both(script, effect, seconds, runs);
  print_row(cost.name + " in " + file, both);
  const std::regex burst(R"(emission_rate\s+100\b([^}]*duration\s+)-1)");
  if (cost.name == "Examples/Swarm") {
    const Comparison inside(script, effect, seconds, runs, 50);
    print_row("The same, without those that escape", inside);
    EXPECT_LE(std::max({both.live_gap(), both.mean_gap(), inside.spread_gap()}), 0.05);
  } else if (std::regex_search(script, burst)) {
    // One frame at 6,000 a second is a burst of 100.
    const Comparison bursting(std::regex_replace(script, burst, "emission_rate 6000$1 0.001"),
                              effect, seconds, runs);
    print_row("The same, with a burst of one frame", bursting);
    bursting.expect_agreement();
  } else {
    both.expect_agreement();
  }
}

TEST(AgainstOgre, TheCorpus) {
  if (corpus_folder().empty()) GTEST_SKIP() << "MOTE_CORPUS names no folder";
  const std::vector<importer::Input> inputs = Importing().give_all(corpus_folder()).inputs;
  std::size_t scripts = 0;
  std::size_t compared = 0;
  for (const importer::Input& input : inputs) {
    if (input.path.extension() != ".particle") continue;
    ++scripts;
    Importing importing;
    importing.inputs = {input};
    importing.run();
    for (std::size_t i = 0; i < importing.summary.imported.size(); ++i, ++compared)
      compare_real_effect(input.bytes, importing.compiled(i),
                          input.path.lexically_relative(corpus_folder()).string());
  }
  if (scripts == 0) GTEST_SKIP() << "the corpus has no OGRE script";
  EXPECT_GT(compared, 0U);
}

}  // namespace
}  // namespace mote::test::against_ogre_tests
