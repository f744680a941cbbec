// Files as people save them, and files that are built to do harm.

#include <fmt/format.h>

#include <random>

#include "importers/common/image.hpp"
#include "tests/importers/importing.hpp"
#include "tests/support/text.hpp"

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
         {"\xEF\xBB\xBF" + sample, latin1, "\xFF\xFE" + little, "\xFE\xFF" + big,
          replaced(sample, "\n", "\r\n"), replaced(sample, "\n", "\r"),
          replaced(sample, " ", "\xC2\xA0")}) {
      Importing other;
      EXPECT_EQ(other.give("fx", saved).run().log, clean.log);
      EXPECT_EQ(other.xml(), clean.xml());
    }
    // With no mark, only XML shows that it is UTF-16.
    for (const std::string& unmarked : {little, big})
      EXPECT_CONTAINS(log_of(unmarked), sample[0] == '<' ? clean.log : "no byte order mark");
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

TEST(ImportedFiles, WhatIsAmbiguousNamesItsCause) {
  EXPECT_CONTAINS(log_of(replaced(kSamples[0], "9 * $n", "2,5")),
                  "a decimal is written with a point");
  EXPECT_CONTAINS(log_of(replaced(kSamples[2], "'3'", "“3”")), "straight quotes");
  EXPECT_CONTAINS(log_of(replaced(kSamples[2], "speed value='3'", "startColor red='255'")),
                  "startColorRed: this looks like 0 to 255");
}

TEST(ImportedFiles, OfAFieldThatIsGivenTwiceTheLastCountsWithAWarning) {
  // Each gives a speed of 7 m/s, and then one of 3 m/s on line 2.
  for (const std::string text :
       {"datablock ParticleEmitterData(E : DefaultEmitter) { ejectionVelocity = 7;\n"
        "EjectionVelocity = 3; };",
        "particle_system S { emitter Point { velocity 7\nvelocity 3 } }",
        "<particleEmitterConfig><maxParticles value='9'/><speed value='700'/>\n"
        "<speed value='300'/></particleEmitterConfig>"}) {
    Importing importing;
    EXPECT_CONTAINS(importing.give("fx", text).run().xml(), "speed=\"3\"");
    EXPECT_CONTAINS(importing.log.substr(importing.log.find("fx:2:")), "is given again");
    EXPECT_LACKS(log_of(replaced(text, "7", "3")), "given again");
  }
  // To override a parent, or to change a datablock afterwards, is no slip.
  EXPECT_EQ(log_of("particle_system A { quota 1\nemitter Point { } }\n"
                   "particle_system B : A { quota 2 }"),
            "");
  EXPECT_LACKS(log_of("datablock ParticleEmitterData(E : DefaultEmitter) { thetaMax = 1; };"
                      "E.thetaMax = 2;"),
               "given again");
}

// The log for what `make` gives lacks `refusal` at `limit`, and has it with one more.
template <class Make>
void expect_limit(std::size_t limit, const std::string& refusal, Make make) {
  EXPECT_LACKS(log_of(make(limit)), refusal);
  EXPECT_CONTAINS(log_of(make(limit + 1)), refusal);
}

TEST(ImportLimits, SizeAndCount) {
  const std::string system = "particle_system S { emitter Point { } }\n";
  expect_limit(8 << 20, "larger than 8 MiB",
               [&](std::size_t n) { return system + std::string(n - system.size(), ' '); });
  expect_limit(200'000, "may hold 200000 words",
               [&](std::size_t n) { return system + repeated("a ", n - 4); });
  expect_limit(200'000, "may hold 200000 fields", [](std::size_t n) {
    return "<particleEmitterConfig>" + repeated("<a/>", n) + "</particleEmitterConfig>";
  });
  EXPECT_LACKS(log_of(repeated("$a=1;", 200'000)), "may hold");
  EXPECT_CONTAINS(log_of(repeated("$a=1;", 200'002)), "a script may hold 200000 values");
  expect_limit(1000, "may hold 1000 effects",
               [](std::size_t n) { return repeated("particle_system S { }\n", n); });
  expect_limit(1024, "longer than 1024 bytes",
               [&](std::size_t n) { return system + std::string(n, 'a'); });
  expect_limit(100, "more than 100 warnings", [](std::size_t n) {
    return "particle_system S { emitter Point { }\n" + repeated("x 1\n", n) + "}";
  });
  expect_limit(50, "from 1 to 50 frames", [](std::size_t n) {
    return fmt::format(
        "material M {{ technique {{ pass {{ texture_unit {{ anim_texture f.png {} 1 }} }} }} }}\n"
        "particle_system S {{ emitter Point {{ }} material M }}",
        n);
  });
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

  expect_limit(64, "blocks are nested more than 64 deep", [](std::size_t n) {
    return "particle_system S { }\n" + repeated("a { ", n) + repeated("} ", n);
  });
  expect_limit(64, "more than 64 parents up", [](std::size_t n) {
    return fmt::format(
               "datablock ParticleEmitterData(E) {{ particles = P{}; }};datablock ParticleData(P0) "
               "{{ }};",
               n) +
           numbered(n, "datablock ParticleData(P{1} : P{0}) {{ }};");
  });
}

TEST(ImportLimits, Expansion) {
  const auto doubled = [](std::size_t times) {
    return log_of(
        fmt::format("particle_system S : S{} {{ }}\nabstract particle_system S0 {{ quota 1 }}\n",
                    times) +
        numbered(times, "abstract particle_system S{1} : S{0} S{0} {{ }}\n"));
  };
  EXPECT_LACKS(doubled(12), "too much to import");
  EXPECT_CONTAINS(doubled(40), "too much to import");
  EXPECT_CONTAINS(log_of("$a = x;" + repeated("$a = $a @ $a;", 60) +
                         "datablock ParticleEmitterData(E) { particles = $a @ $a; };"),
                  "longer than 1024 bytes");
}

// Each of these asks for work in the square of its size.
TEST(ImportLimits, WorkThatIsAskedForAgainAndAgain) {
  const std::string parents = "particle_system S : " + repeated("P ", 20'000) + "{ }\n";
  for (const std::string& script :
       {"abstract particle_system P { quota 1 }\n" + parents,
        "set $a " + repeated("x ", 5000) + repeated("\nparticle_system S { }", 1000)}) {
    EXPECT_CONTAINS(log_of(script), "too much to import");
  }
  EXPECT_CONTAINS(log_of("$a = \"$$1" + repeated("+1", 499) + "\"; datablock ParticleData(P) {" +
                         repeated("a = $a;", 500) + "};"),
                  "a script may hold 200000 values");
}

TEST(ImportLimits, ThePixelsOfOneFilesImages) {
  Importing importing;
  importing.put("ramp.png", importer::encode_png({2048, 2048}))
      .give("s.particle", "particle_system S { emitter Point { }\n" +
                              repeated("affector ColourImage { image ramp.png }\n", 33) + "}")
      .run();
  EXPECT_LACKS(importing.log, "s.particle:33:24:");
  // 8 × 4,096² is 32 × 2,048².
  EXPECT_CONTAINS(importing.log, "s.particle:34:24: warning: image: 'ramp.png' is past the");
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
