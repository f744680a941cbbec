// Files as people save them, and files that are built to do harm.

#include <fmt/format.h>

#include <random>

#include "compiler/src/import/limits.hpp"
#include "tests/import/importing.hpp"

namespace mote::test::hostile_tests {
namespace {

// Each has one non-ASCII character, and a fault after it on line 3.
const std::array<std::string, 4> kSamples = {
    "$n = 2;\ndatablock ParticleEmitterData(E : DefaultEmitter) {\n/* \xC3\xA9 */ oops = "
    "$n;\nthetaMax = 9 * $n; };",
    "particle_system S {\nemitter Ring {\n/* \xC3\xA9 */ oops 1\nangle 9\n}\naffector Scaler "
    "{\nrate 2\n} }",
    "<particleEmitterConfig>\n<maxParticles value='9'/>\n<!--\xC3\xA9--><oops value='1'/>\n<speed "
    "value='3'/></particleEmitterConfig>",
    "<plist><dict>\n<key>maxParticles</key><real>9</real>\n   "
    "<key>oops</key><string>\xC3\xA9</string></dict></plist>"};

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string log_of(const std::string& text) { return Importing().give("fx", text).run().log; }

TEST(ImportedFiles, EveryEncodingGivesTheSameEffectAndPlaces) {
  for (const std::string& sample : kSamples) {
    Importing clean;
    clean.give("fx", sample).run();
    EXPECT_CONTAINS(clean.log, "fx:3:");
    const std::string latin1 = replaced(sample, "\xC3\xA9", "\xE9");
    std::string little;
    std::string big;
    for (const char c : latin1) {
      little += {c, '\0'};
      big += {'\0', c};
    }
    for (const std::string& saved :
         {"\xEF\xBB\xBF" + sample, latin1, "\xFF\xFE" + little, "\xFE\xFF" + big, little, big,
          replaced(sample, "\n", "\r\n"), replaced(sample, "\n", "\r"),
          replaced(sample, " ", "\xC2\xA0")}) {
      Importing other;
      EXPECT_EQ(other.give("fx", saved).run().log, clean.log);
      EXPECT_EQ(other.xml(), clean.xml());
    }
  }
}

TEST(ImportedFiles, AnotherFormatIsRefused) {
  for (const char* text :
       {"hello", "<Effect><Emitter/></Effect>", "\x89PNG", "{\"maxParticles\": 3}"})
    EXPECT_CONTAINS(log_of(text), "error: this is not a Torque script");
  EXPECT_CONTAINS(log_of("<plist><dict><key>frames</key><dict/></dict></plist>"),
                  "no particle effect");
  EXPECT_EQ(log_of("// nothing yet\n"), "");
}

TEST(ImportLimits, SizeAndCount) {
  const std::string system = "particle_system S { emitter Point { } }\n";
  EXPECT_EQ(log_of(system + std::string(importer::kMaxInputBytes - system.size(), ' ')), "");
  EXPECT_CONTAINS(log_of(system + std::string(importer::kMaxInputBytes, ' ')), "larger than 8 MiB");
  EXPECT_CONTAINS(log_of(system + repeated("a ", 200'000)), "a script may hold 200000 words");
  EXPECT_CONTAINS(log_of(repeated("$a=1;", 200'002)), "a script may hold 200000 values");
  EXPECT_CONTAINS(log_of(repeated("particle_system S { }\n", 1001)),
                  "a file may hold 1000 effects");
  EXPECT_CONTAINS(log_of("particle_system S { emitter Point { }\n" + repeated("x 1\n", 500) + "}"),
                  "more than 100 warnings");
}

TEST(ImportLimits, Nesting) {
  const auto nested = [](std::size_t depth) {
    return log_of("datablock ParticleEmitterData(E : DefaultEmitter) { thetaMax = " +
                  repeated("(", depth) + "1" + repeated(")", depth) + "; };");
  };
  EXPECT_LACKS(nested(63), "error");
  EXPECT_CONTAINS(nested(64), "nested more than 64 deep");
  EXPECT_CONTAINS(nested(100'000), "nested more than 64 deep");
  EXPECT_CONTAINS(log_of("particle_system S " + repeated("{", 100'000)),
                  "nested more than 64 deep");
  EXPECT_CONTAINS(
      log_of("<plist>" + repeated("<dict>", 100'000) + repeated("</dict>", 100'000) + "</plist>"),
      "no particle effect");

  std::string torque =
      "datablock ParticleEmitterData(E) { particles = P70; };datablock ParticleData(P0) { };";
  for (int i = 1; i <= 70; ++i)
    torque += fmt::format("datablock ParticleData(P{} : P{}) {{ }};", i, i - 1);
  EXPECT_CONTAINS(log_of(torque), "more than 64 parents up");
}

TEST(ImportLimits, Expansion) {
  std::string ogre = "particle_system S : S40 { }\nabstract particle_system S0 { quota 1 }\n";
  for (int i = 1; i <= 40; ++i)
    ogre += fmt::format("abstract particle_system S{0} : S{1} S{1} {{ }}\n", i, i - 1);
  EXPECT_CONTAINS(log_of(ogre), "too much to import");
  EXPECT_CONTAINS(log_of("$a = x;" + repeated("$a = $a @ $a;", 60) +
                         "datablock ParticleEmitterData(E) { particles = $a @ $a; };"),
                  "longer than 1024 bytes");
}

TEST(ImportedFiles, DamagedOnesImportOrFailButNeverGiveBadXml) {
  std::mt19937 random(9);
  Importing importing;
  importing.options.force = true;
  importing.give("fx", "");
  std::size_t imported = 0;
  for (int round = 0; round < 600; ++round) {
    std::string& text = importing.inputs[0].bytes = kSamples[round % kSamples.size()];
    const std::array<std::string, 10> pieces = {"",  "{",   "}",  "\"",   ":",
                                                "-", "e30", "\n", "\xFF", std::string(1, '\0')};
    text.replace(random() % text.size(), random() % 3, pieces[random() % pieces.size()]);
    imported += importing.run().summary.imported.size();
    EXPECT_LACKS(importing.log, "what Mote can compile") << text;
  }
  EXPECT_GT(imported, 100);
}

}  // namespace
}  // namespace mote::test::hostile_tests
