// Particle Designer's .pex and .plist, against the formulas of Starling and Cocos.

#include <fmt/format.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "importers/common/image.hpp"
#include "importers/common/limits.hpp"
#include "tests/importers/designer_files.hpp"
#include "tests/support/statistics.hpp"

namespace mote::test::designer_tests {
namespace {

struct Plist : Importing {
  explicit Plist(const Fields& fields) {
    put("dot.png", clear_png());
    give("fx.plist", plist_text(fields)).run();
  }
};

struct Pex : Importing {
  explicit Pex(const Fields& fields, const std::string& more = "") {
    std::string text = "<particleEmitterConfig><texture name='WIDE.png'/>" + more;
    for (const auto& [key, value] : with_defaults(fields))
      text += fmt::format("<{} value='{}'/>\n", key, value);
    put("wide.png", png_of({{9, 9, 9, 9}, {9, 9, 9, 9}}));
    give("fx.pex", text + "</particleEmitterConfig>").run();
  }
};

double live(const Importing& effect, double seconds) {
  return static_cast<double>(Playback(effect.compiled()).run(seconds).counts().live);
}

TEST(Designer, EachEngineHasItsOwnRate) {
  EXPECT_EQ(live(Pex({}), 1), 50);
  EXPECT_EQ(live(Plist(Fields{{"maxParticles", "300.7"}}), 1), 150);
  EXPECT_EQ(live(Plist(Fields{{"emissionRate", "20"}}), 1), 20);
  EXPECT_EQ(live(Plist(Fields{{"emissionRate", "20"}, {"duration", "0.5"}}), 1), 10);
}

TEST(Designer, ALifeOfZeroRefillsEveryFrame) {
  Fields fields = {
      {"maxParticles", "2000"}, {"particleLifespan", "0"}, {"particleLifespanVariance", "2"}};
  EXPECT_NEAR(live(Plist(fields), 3), 1970, 30);
  fields["duration"] = "0.01";
  EXPECT_NEAR(live(Plist(fields), 1), 500, 80);  // one burst, of which a quarter live this long
}

TEST(Designer, YRunsUpInAPlistAndDownInAPex) {
  const Fields thrown = {{"speed", "200"}, {"angle", "30"}};
  Fields with_gravity = thrown;
  with_gravity["gravityy"] = "-400";
  const auto expect_arc = [](const Importing& effect, double up, double scale) {
    const Particle p = effect.particles(1).at(0);
    EXPECT_WITHIN(position(p) / scale,
                  glm::dvec3(100 * std::sqrt(3) * p.age, up * (100 - 200 * p.age) * p.age, 0),
                  0.01);
  };
  Plist plist(with_gravity);
  expect_arc(plist, 1, 0.01);
  expect_arc(Pex(thrown, "<gravity x='0' y='-400'/>"), -1, 0.01);
  plist.options = {plist.options.folder, {}, 1, true, true};
  expect_arc(plist.run(), -1, 1);
}

TEST(Designer, RadialAndTangentialAccelerationMatchASmallStepIntegration) {
  const Fields fields = {
      {"speed", "100"}, {"radialAcceleration", "-40"}, {"tangentialAcceleration", "60"}};
  const Particle p = Plist(fields).particles(1.5).at(0);
  glm::dvec3 at(0);
  glm::dvec3 speed(1, 0, 0);
  for (int step = 0; step < 10000; ++step) {
    at += speed * (p.age / 10000.0);
    const glm::dvec3 out = glm::normalize(at);
    speed += (-0.4 * out + 0.6 * glm::dvec3(-out.y, out.x, 0)) * (p.age / 10000.0);
  }
  EXPECT_WITHIN(position(p), at, 0.005);
  EXPECT_LT(Pex(fields).particles(1.5).at(0).position[1], -0.5);
}

TEST(Designer, RadialModeOrbitsFromTheStartRadiusToTheEnd) {
  Fields fields = {{"emitterType", "1"}, {"maxRadius", "300"},      {"minRadius", "100"},
                   {"angle", "10"},      {"rotatePerSecond", "90"}, {"speed", "500"}};
  for (const Particle& p : Plist(fields).particles(2)) {
    const double angle = glm::radians(10.0 + 90 * p.age);
    EXPECT_WITHIN(position(p), (p.age - 3.0) * glm::dvec3(std::cos(angle), std::sin(angle), 0),
                  1e-4);
  }
  fields["minRadius"] = "-1";
  EXPECT_NEAR(glm::length(position(Plist(fields).particles(2).at(0))), 3, 1e-4);
}

TEST(Designer, SizeAndColourRunFromStartToFinish) {
  for (const Particle& p :
       Plist(
           Fields{{"finishParticleSize", "50"}, {"startColorRed", "3"}, {"finishColorAlpha", "1"}})
           .particles(2)) {
    EXPECT_NEAR(p.size, 0.1 + 0.2 * p.age, 1e-5);
    EXPECT_NEAR(p.color[0], 1 - p.age / 2, 1e-5);  // Cocos holds the ends
    EXPECT_NEAR(p.color[3], p.age / 2, 1e-5);
  }
  for (const Particle& p :
       Pex({}, "<startColor red='3' green='0' blue='0' alpha='1'/>").particles(2))
    EXPECT_NEAR(p.color[0], std::min(3 - 1.5 * p.age, 1.0), 1e-5);
  const Plist varied(
      {{"maxParticles", "999"}, {"startParticleSizeVariance", "5"}, {"finishParticleSize", "-1"}});
  EXPECT_LT(non_uniformity(
                measure(varied.particles(2), [](const Particle& p) { return p.size * 10 - 0.5; })),
            kUniformLimit);
  EXPECT_CONTAINS(Plist(Fields{{"rotationStart", "10"}, {"rotationEnd", "100"}}).xml(),
                  R"(rotation="-10" spin="-90 / )");
}

TEST(Designer, Blends) {
  const Fields premultiplied = {{"blendFuncSource", "1"}, {"blendFuncDestination", "771"}};
  EXPECT_CONTAINS(Pex(premultiplied).xml(),
                  R"(<Billboard texture="wide.png" order="oldestFirst" aspect="2"/>)");
  EXPECT_LACKS(Plist(premultiplied).xml(), "lend=");
  EXPECT_CONTAINS(
      Pex(Fields{{"blendFuncSource", "SOURCE_ALPHA"}, {"blendFuncDestination", "772"}}).xml(),
      "blend=\"additive\"");
  const Plist added({{"blendFuncSource", "1"}, {"textureFileName", "dot.png"}});
  EXPECT_CONTAINS(added.xml(), R"(srcBlend="ONE" dstBlend="ONE")");
  EXPECT_EQ(importer::decode_image(added.output("dot_premultiplied.png")).pixels,
            (std::vector<std::uint8_t>{100, 50, 25, 128}));
}

// The engines multiply the texel by its alpha as they load it, and the factor does so again.
TEST(Designer, ASourceFactorOfSrcAlphaMultipliesByTheTexelsAlphaTwice) {
  for (const char* destination : {"1", "771"}) {
    Fields fields = {{"blendFuncDestination", destination}};
    const Pex pex(fields);
    EXPECT_CONTAINS(pex.xml(), "wide_premultiplied.png");
    EXPECT_LACKS(pex.xml(), "srcBlend");
    fields["textureImageData"] = embedded(clear_png());
    EXPECT_EQ(importer::decode_image(Plist(fields).output("fx_premultiplied.png")).pixels,
              (std::vector<std::uint8_t>{100, 50, 25, 128}));
  }
}

TEST(Designer, YCoordFlippedMovesParticlesAgainstTheirVelocityInCocos2dxAlone) {
  Fields fields = {{"speed", "100"},
                   {"angle", "30"},
                   {"gravityy", "-50"},
                   {"radialAcceleration", "-40"},
                   {"tangentialAcceleration", "60"},
                   {"yCoordFlipped", "-1"}};
  const Particle p = Plist(fields).particles(1.5).at(0);
  glm::dvec3 at(0);
  glm::dvec3 speed(std::sqrt(3) / 2, 0.5, 0);
  for (int step = 0; step < 10000; ++step) {
    at -= speed * (p.age / 10000.0);
    const glm::dvec3 out = glm::normalize(at);
    speed += (-0.4 * out + glm::dvec3(-0.6 * out.y, 0.6 * out.x - 0.5, 0)) * (p.age / 10000.0);
  }
  EXPECT_WITHIN(position(p), at, 0.005);

  const auto goes_right = [](const Importing& effect) {
    return effect.particles(0.1).at(0).position[0] > 0;
  };
  EXPECT_TRUE(goes_right(Pex(fields)));
  Fields creator = fields;
  creator["spriteFrameUuid"] = "";
  EXPECT_TRUE(goes_right(Plist(creator)));
  fields["yCoordFlipped"] = "1";
  EXPECT_TRUE(goes_right(Plist(fields)));
  EXPECT_LACKS(Plist(fields).log, "yCoordFlipped");
}

TEST(Designer, YCoordFlippedMirrorsAnOrbit) {
  const Plist flipped({{"emitterType", "1"},
                       {"maxRadius", "300"},
                       {"minRadius", "300"},
                       {"angle", "10"},
                       {"rotatePerSecond", "90"},
                       {"yCoordFlipped", "-1"}});
  for (const Particle& p : flipped.particles(2)) {
    const double angle = glm::radians(10.0 + 90 * p.age);
    EXPECT_WITHIN(position(p), 3.0 * glm::dvec3(-std::cos(angle), std::sin(angle), 0), 1e-4);
  }
}

TEST(Designer, ACountOfZeroIsForTheGameToSet) {
  const Plist stated(Fields{{"maxParticles", "0"}, {"emissionRate", "500"}});
  EXPECT_CONTAINS(stated.log, "warning: maxParticles: 0 leaves it to the game");
  EXPECT_EQ(live(stated, 1), 500);
  const Plist open(Fields{{"maxParticles", "0"}});
  EXPECT_EQ(live(open, 1), 50);
  Playback playback(open.compiled());
  ASSERT_TRUE(playback.world.set(playback.instance, "maxParticles", 600.0F));
  EXPECT_EQ(playback.run(1).counts().live, 300);
  EXPECT_CONTAINS(Plist(Fields{{"maxParticles", "0"}, {"particleLifespan", "0"}}).xml(),
                  "<Burst count=\"100\"/>");
}

TEST(Designer, AnEmbeddedTextureIsExtractedUnlessTheFileIsBeside) {
  const std::string data = embedded(opaque_png());
  EXPECT_EQ(Plist(Fields{{"textureFileName", "../../star.tiff"}, {"textureImageData", data}})
                .output("star.png"),
            opaque_png());
  EXPECT_EQ(Plist(Fields{{"textureImageData", data}}).output("fx.png"), opaque_png());
  EXPECT_EQ(importer::decode_image(
                Plist(Fields{{"textureFileName", "dot.png"}, {"textureImageData", data}})
                    .output("dot_premultiplied.png"))
                .pixels[3],
            128);
  EXPECT_CONTAINS(Plist(Fields{{"textureImageData", data.substr(0, 30)}}).log,
                  "the embedded texture is damaged");
  EXPECT_CONTAINS(
      Plist(Fields{{"textureImageData", embedded(std::string(importer::kMaxImageBytes + 1, 'x'))}})
          .log,
      "the embedded texture unpacks to more than 64 MiB");
}

// With no colour an effect is invisible, which is warned of.
constexpr const char* kWhite = "<startColor red='1' green='1' blue='1' alpha='1'/>";

TEST(Designer, ASourcePositionIsLeftOutWithAWarningAndAComment) {
  const Pex placed({}, "\n<sourcePosition x='160' y='240.5'/>");
  EXPECT_CONTAINS(placed.log, "fx.pex:2:2: warning: sourcePosition:");
  EXPECT_CONTAINS(placed.xml(), "(160, 240.5) in pixels");
  EXPECT_WITHIN(position(placed.particles(1).at(0)), glm::dvec3(0), 1e-6);
  EXPECT_CONTAINS(Plist(Fields{{"sourcePositiony", "-8"}}).xml(), "(0, -8) in pixels");
  EXPECT_EQ(Pex({}, kWhite + std::string("<sourcePosition x='0' y='0'/>")).log, "");
}

TEST(Designer, FieldsMatchInAnyCaseAndOthersAreReported) {
  const Pex forked(Fields{{"FinishParticleSizeVariance", "5"}, {"fadeInTime", "1"}}, kWhite);
  EXPECT_EQ(forked.summary.warnings, 1);
  EXPECT_CONTAINS(forked.log, "fx.pex:5:2: warning: 'fadeInTime' is no field of the format");
  EXPECT_CONTAINS(Plist(Fields{{"maxParticles", "-1"}}).log,
                  "error: cannot import 'fx': maxParticles must be a number, from 0 up");
  EXPECT_CONTAINS(Pex({}, "<speed value=1/>").log, "error: malformed XML");
}

TEST(Designer, AFieldThatHoldsNoNumberIsReported) {
  EXPECT_CONTAINS(Pex({}, kWhite + std::string("<radialAcceleration value=''/>")).log,
                  "warning: radialAcceleration: it holds no number, and is read as 0");
}

TEST(Designer, ABinaryPropertyList) {
  using namespace std::string_literals;
  // A dictionary of three keys: an integer, a double and a float.
  std::string bytes = "bplist00";
  std::string offsets;
  for (const std::string& object :
       {"\xD3\1\2\3\4\5\6"s, "\x5CmaxParticles"s, "\x5F\x10\x10particleLifespan"s,
        "\x58"
        "duration"s,
        "\x11\x01\x2C"s, "\x23\x40\x04\0\0\0\0\0\0"s, "\x22\xBF\x80\0\0"s}) {
    offsets += static_cast<char>(bytes.size());
    bytes += object;
  }
  const std::string zeros(7, '\0');
  bytes += offsets + "\0\0\0\0\0\0\1\1"s + zeros + '\7' + zeros + '\0' + zeros +
           static_cast<char>(bytes.size());
  Importing importing;
  EXPECT_CONTAINS(importing.give("fx.plist", bytes).run().xml(), "<Spawn rate=\"120\"/>");
  for (std::size_t length = 8; length < bytes.size(); ++length) {
    importing.inputs[0].bytes = bytes.substr(0, length);
    EXPECT_EQ(importing.run().summary.failed, 1) << length;
  }
}

TEST(BinaryPlist, ReferencesCannotMultiplyItsObjectsOrGoRound) {
  using namespace std::string_literals;
  for (const char step : {'\0', '\1'}) {
    // Each of 60 arrays holds itself twice, or the next.
    std::string bytes = "bplist00";
    std::string offsets;
    for (char index = 0; index <= 60; ++index) {
      offsets += static_cast<char>(bytes.size());
      bytes += index < 60 ? "\xA2" + std::string(2, static_cast<char>(index + step)) : "\x09";
    }
    const std::string zeros(7, '\0');
    bytes += offsets + "\0\0\0\0\0\0\1\1"s + zeros + char{61} + zeros + '\0' + zeros +
             static_cast<char>(bytes.size());
    Importing importing;
    EXPECT_EQ(importing.give("fx.plist", bytes).run().summary.failed, 1);
    EXPECT_CONTAINS(importing.log, "this binary property list is damaged");
  }
}

}  // namespace
}  // namespace mote::test::designer_tests
