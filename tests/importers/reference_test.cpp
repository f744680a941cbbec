// Compares imported effects with what their own engine gives, where the folder that MOTE_CORPUS
// names has an expected.tsv. Its columns are the file, a time, and the count, centre and spread of
// what is drawn then.

#include <fmt/format.h>

#include <glm/geometric.hpp>
#include <map>
#include <sstream>

#include "tests/importers/importing.hpp"

namespace mote::test::reference_tests {
namespace {

constexpr int kSeeds = 8;
constexpr double kCountTolerance = 0.15;
constexpr double kPlaceTolerance = 0.2;  // of the spread
constexpr double kLeastDistance = 1e-3;  // allowed even where the spread is 0

struct Moment {
  double time = 0;
  double count = 0;
  glm::dvec3 center{0};
  double spread = 0;  // the root mean square distance from the centre
};

std::map<std::string, std::vector<Moment>> read_table(const std::filesystem::path& path) {
  std::map<std::string, std::vector<Moment>> effects;
  std::istringstream lines(read_text(path));
  std::string line;
  std::getline(lines, line);
  while (std::getline(lines, line)) {
    std::istringstream cells(line);
    std::string file;
    Moment moment;
    std::getline(cells, file, '\t');
    if (cells >> moment.time >> moment.count >> moment.center.x >> moment.center.y >>
        moment.center.z >> moment.spread)
      effects[file].push_back(moment);
  }
  return effects;
}

// The importer writes each start tag's `visible` before any child element.
std::vector<std::uint32_t> drawn_emitters(const std::string& xml) {
  std::vector<std::uint32_t> drawn;
  std::size_t at = 0;
  for (std::uint32_t index = 0; (at = xml.find("<Emitter ", at + 1)) != std::string::npos;
       ++index) {
    if (xml.find("visible=\"false\"", at) > xml.find('>', at)) drawn.push_back(index);
  }
  return drawn;
}

Moment measure(Playback& playback, const std::vector<std::uint32_t>& emitters) {
  Moment moment;
  std::vector<glm::dvec3> places;
  for (const std::uint32_t index : emitters) {
    for (const Particle& particle : playback.particles(index)) places.push_back(position(particle));
  }
  moment.count = static_cast<double>(places.size());
  for (const glm::dvec3& place : places) moment.center += place / moment.count;
  for (const glm::dvec3& place : places)
    moment.spread += glm::dot(place - moment.center, place - moment.center) / moment.count;
  moment.spread = std::sqrt(moment.spread);
  return moment;
}

std::vector<Moment> mean_moments(const Importing& imported, const std::vector<Moment>& expected) {
  const std::vector<std::byte> bytes = imported.compiled();
  const std::vector<std::uint32_t> emitters = drawn_emitters(imported.xml());
  std::vector<Moment> means(expected.size());
  std::vector<int> samples(expected.size());  // seeds with no particles have no centre
  for (std::uint32_t seed = 1; seed <= kSeeds; ++seed) {
    Playback playback(bytes, kWholeSteps, {.seed = seed});
    double time = 0;
    for (std::size_t i = 0; i < means.size(); ++i) {
      playback.wait(expected[i].time - std::exchange(time, expected[i].time));
      const Moment moment = measure(playback, emitters);
      means[i].count += moment.count / kSeeds;
      if (moment.count == 0) continue;
      const double weight = 1.0 / ++samples[i];
      means[i].center += weight * (moment.center - means[i].center);
      means[i].spread += weight * (moment.spread - means[i].spread);
    }
  }
  return means;
}

bool agrees(const Moment& actual, const Moment& expected) {
  const double allowed = std::max(kPlaceTolerance * expected.spread, kLeastDistance);
  return std::abs(actual.count - expected.count) <= kCountTolerance * expected.count &&
         distance(actual.center, expected.center) <= allowed &&
         std::abs(actual.spread - expected.spread) <= allowed;
}

TEST(CorpusReference, CountsCentersAndSpreadsAreThoseOfTheEngine) {
  const std::filesystem::path table = corpus_folder() / "expected.tsv";
  if (corpus_folder().empty() || !std::filesystem::exists(table))
    GTEST_SKIP() << "MOTE_CORPUS names no folder with an expected.tsv";
  const auto effects = read_table(table);
  ASSERT_FALSE(effects.empty());
  fmt::print("{:<32}{:>6}{:>9}{:>9}{:>9}{:>9}{:>11}\n", "Effect", "Time", "Count", "Mote's",
             "Spread", "Mote's", "Centre off");
  std::size_t matches = 0;
  for (const auto& [file, expected] : effects) {
    const std::filesystem::path path = corpus_folder() / file;
    Importing imported;
    imported.inputs = {{path, read_text(path)}};
    if (imported.run().summary.imported.empty()) {
      ADD_FAILURE() << imported.log;
      continue;
    }
    const std::vector<Moment> actual = mean_moments(imported, expected);
    for (std::size_t i = 0; i < actual.size(); ++i) {
      fmt::print("{:<32}{:6.2f}{:9.1f}{:9.1f}{:9.3f}{:9.3f}{:11.3f}{}\n",
                 i == 0 ? path.stem().string() : "", expected[i].time, expected[i].count,
                 actual[i].count, expected[i].spread, actual[i].spread,
                 distance(actual[i].center, expected[i].center),
                 agrees(actual[i], expected[i]) ? "" : "  differs");
    }
    matches += std::ranges::equal(actual, expected, agrees) ? 1 : 0;
  }
  fmt::print("{} of {} effects match at every moment\n", matches, effects.size());
  EXPECT_GE(10 * matches, 9 * effects.size());
}

}  // namespace
}  // namespace mote::test::reference_tests
