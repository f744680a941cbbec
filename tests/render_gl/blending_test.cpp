// Blending, against OpenGL's own formulas, on each kind of target.

#include <fmt/format.h>

#include <cmath>

#include "tests/support/studio.hpp"

namespace mote::test::blending_tests {
namespace {

using Blending = Studio;
MOTE_TEST_ON_GL_AND_ES(Blending);

const Rgba kSource(0.9, 0.5, 0.1, 0.6);
const std::string kPainted = "<InitSize size='40'/><InitColor color='0.9 0.5 0.1 0.6'/>";

TEST_P(Blending, EachPresetMatchesItsFactorsForEveryKind) {
  const Rgb source(kSource);
  const std::vector<std::pair<const char*, Rgb>> table = {
      {"alpha", source * kSource.a + kBackground * (1 - kSource.a)},
      {"additive", source * kSource.a + kBackground},
      {"premultiplied", source + kBackground * (1 - kSource.a)},
      {"subtractive", kBackground * (1.0 - source)},
      {"multiply", source * kBackground}};
  double worst = 0;
  for (const char* op : {"Billboard", "Sprite normal='0 0 1'", "Mesh mesh='builtin:cube'",
                         "Beam from='-20 0 0' to='20 0 0' repeat='1'"}) {
    for (const auto& [blend, expected] : table) {
      SCOPED_TRACE(fmt::format("{} {}", op, blend));
      draw(kPainted + fmt::format("<{} texture='builtin:disc' blend='{}'/>", op, blend));
      expect_pixel(0, 0, expected);
      expect_pixel(18, 18, kBackground);  // inside the square, where the texture is clear
      EXPECT_EQ(picture[kSide * kSide / 2 + kSide / 2].a, 1) << "an opaque target stays opaque";
      worst = std::max(worst, greatest_difference(at(0, 0), expected));
    }
  }
  RecordProperty("worst", std::to_string(worst * 255));
}

struct Factor {
  std::string name;
  BlendFactor value;
  Rgb weight;
};

class FactorPairs : public Studio {
 protected:
  FactorPairs() { background.a = 0.8; }

  static std::string ops(const Factor& source, const Factor& destination) {
    return kPainted + fmt::format(
                          "<Billboard texture='builtin:square' srcBlend='{}' dstBlend='{}' "
                          "blendColor='0.1 0.7 0.3 0.45'/>",
                          source.name, destination.name);
  }

  void expect_pair(const Factor& source, const Factor& destination) {
    SCOPED_TRACE(source.name + ' ' + destination.name);
    draw(ops(source, destination));
    expect_pixel(0, 0, Rgb(kSource) * source.weight + kBackground * destination.weight);
  }

  using F = BlendFactor;
  const std::vector<Factor> sources = {
      {"ZERO", F::Zero, Rgb(0)},
      {"ONE", F::One, Rgb(1)},
      {"SRC_COLOR", F::SrcColor, kSource},
      {"ONE_MINUS_SRC_COLOR", F::OneMinusSrcColor, 1.0 - kSource},
      {"DST_COLOR", F::DstColor, kBackground},
      {"ONE_MINUS_DST_COLOR", F::OneMinusDstColor, 1.0 - kBackground},
      {"SRC_ALPHA", F::SrcAlpha, Rgb(0.6)},
      {"ONE_MINUS_SRC_ALPHA", F::OneMinusSrcAlpha, Rgb(0.4)},
      {"DST_ALPHA", F::DstAlpha, Rgb(0.8)},
      {"ONE_MINUS_DST_ALPHA", F::OneMinusDstAlpha, Rgb(0.2)},
      {"CONSTANT_COLOR", F::ConstantColor, {0.1, 0.7, 0.3}},
      {"ONE_MINUS_CONSTANT_COLOR", F::OneMinusConstantColor, {0.9, 0.3, 0.7}},
      {"CONSTANT_ALPHA", F::ConstantAlpha, Rgb(0.45)},
      {"ONE_MINUS_CONSTANT_ALPHA", F::OneMinusConstantAlpha, Rgb(0.55)},
      {"SRC_ALPHA_SATURATE", F::SrcAlphaSaturate, Rgb(0.2)}};
  const std::span<const Factor> destinations = std::span(sources).first(14);
};
MOTE_TEST_ON_GL_AND_ES(FactorPairs);

// A software renderer compiles anew for each pair, so this draws each factor once in each role, and
// the pairs that are treated apart. For the rest it checks that the frame carries them unchanged.
TEST_P(FactorPairs, EachFactorMatchesItsFormulaAndEveryLegalPairReachesTheFrame) {
  for (std::size_t i = 0; i < sources.size(); ++i)
    expect_pair(sources[i], destinations[(i + 3) % 14]);
  expect_pair(sources[4], destinations[0]);
  for (const Factor& source : sources) {
    for (const Factor& destination : destinations) {
      const bool is_a_preset =
          source.value == F::SrcAlpha &&
          (destination.value == F::One || destination.value == F::OneMinusSrcAlpha);
      if (is_a_preset) {
        expect_pair(source, destination);
      } else {
        EXPECT_EQ(Drawn(burst(1, ops(source, destination))).frame().first()->blend,
                  (BlendFunction{source.value, destination.value, {0.1F, 0.7F, 0.3F, 0.45F}}));
      }
    }
  }
}

// The CTest entry EveryBlendPair runs this on softpipe, which interprets shaders and takes seconds.
TEST_P(FactorPairs, All210MatchTheirFormulas) {
  const std::string_view driver = reinterpret_cast<const char*>(MOTE_GL(glGetString)(GL_RENDERER));
  if (driver.find("llvmpipe") != std::string_view::npos)
    GTEST_SKIP() << "llvmpipe would take minutes; EveryBlendPair runs this on softpipe";
  for (const Factor& source : sources) {
    for (const Factor& destination : destinations) expect_pair(source, destination);
  }
}

TEST_P(Blending, OnePremultipliedEmitterBothCoversAndAdds) {
  draw(burst(
      2,
      "<InitSize size='8'/><Init name='position.x' value='20 * id'/><InitColor color='vec4(0.5, "
      "0.25, 0, id)'/><Billboard texture='builtin:square' blend='premultiplied'/>"));
  expect_pixel(0, 0, kBackground + Rgb(0.5, 0.25, 0));
  expect_pixel(20, 0, {0.5, 0.25, 0});
  EXPECT_EQ(renderer.stats().draw_calls, 1U);
}

TEST_P(Blending, EachOrderAndItsReverse) {
  // Red is the oldest and blue the newest. Green is the farthest and blue the nearest.
  const std::vector<std::pair<const char*, std::array<int, 3>>> table = {
      {"order='depth'", {1, 0, 2}},       {"order='depth' reverse='true'", {2, 0, 1}},
      {"order='oldestFirst'", {0, 1, 2}}, {"order='oldestFirst' reverse='true'", {2, 1, 0}},
      {"order='newestFirst'", {2, 1, 0}}, {"order='newestFirst' reverse='true'", {0, 1, 2}}};
  double worst = 0;
  for (const auto& [attributes, order] : table) {
    SCOPED_TRACE(attributes);
    draw(burst(3, fmt::format("<InitSize size='8'/><Init name='position.z' value='id == 1 ? -5 : "
                              "id'/><InitColor color='0 0 0 0.5'/>"
                              "<Init name='color.rgb' value='vec3(1 - min(id, 1), mod(id, 2), "
                              "floor(id / 2))'/><Billboard texture='builtin:square' {}/>",
                              attributes)));
    Rgb expected = kBackground;
    for (const int channel : order) {
      expected /= 2.0;
      expected[channel] += 0.5;
    }
    expect_pixel(0, 0, expected);
    worst = std::max(worst, greatest_difference(at(0, 0), expected));
  }
  RecordProperty("worst", std::to_string(worst * 255));
}

const Rgba kTexel(0.8, 0.4, 1, 0.6);
const Rgba kPremultipliedTexel(Rgb(kTexel) * kTexel.a, kTexel.a);

TEST_P(Blending, StraightAndPremultipliedTexturesGiveTheSamePicture) {
  supply("straight", kTexel);
  supply("premultiplied", kPremultipliedTexel, {.premultiplied = true});
  const Rgba both = kSource * kTexel;
  const Rgb lit = Rgb(both) * kTexel.a;
  const std::vector<std::pair<const char*, Rgb>> table = {
      {"blend='alpha'", glm::mix(kBackground, Rgb(both), both.a)},
      {"blend='additive'", kBackground + Rgb(both) * both.a},
      {"blend='premultiplied'", kBackground * (1 - both.a) + lit},
      {"blend='subtractive'", kBackground * (1.0 - lit)},
      {"blend='multiply'", kBackground * glm::mix(Rgb(1), Rgb(both), kTexel.a)},
      {"srcBlend='ONE' dstBlend='SRC_ALPHA'", Rgb(both) + kBackground * both.a}};
  for (const char* texture : {"straight", "premultiplied"}) {
    for (const auto& [blend, expected] : table) {
      SCOPED_TRACE(fmt::format("{} {}", texture, blend));
      draw(kPainted + fmt::format("<Billboard texture='{}' {}/>", texture, blend));
      expect_pixel(0, 0, expected);
    }
  }
}

// IEC 61966-2-1, for values that are not near black.
Rgb decoded(const Rgb& color) { return glm::pow((color + 0.055) / 1.055, Rgb(2.4)); }
Rgb encoded(const Rgb& light) { return 1.055 * glm::pow(light, Rgb(1 / 2.4)) - 0.055; }

TEST_P(Blending, ALinearTextureIsEncodedForAPlainTarget) {
  supply("linear", {0.2, 0.4, 0.8, 1}, {.linear = true});
  draw("<InitSize size='8'/><Billboard texture='linear'/>");
  expect_pixel(0, 0, encoded({0.2, 0.4, 0.8}));
}

struct SrgbTarget : Studio {
  SrgbTarget() : Studio(TargetKind::Srgb) { background = {0, 0, 0, 1}; }
};
MOTE_TEST_ON_GL_AND_ES(SrgbTarget);

TEST_P(SrgbTarget, HalfWhiteOverBlackIs188) {
  for (const char* rotation : {"0", "90"}) {  // for each size of record
    draw(fmt::format(
             "<InitSize size='8'/><InitColor color='1 1 1 0.5'/><InitRotation rotation='{}'/>",
             rotation) +
         kSquare);
    EXPECT_NEAR(at(0, 0).r * 255, 188, 1.001);
    RecordProperty(fmt::format("turned{}", rotation), std::to_string(at(0, 0).r * 255));
  }
}

TEST_P(SrgbTarget, AnOpaqueColourComesOutAsItWasPicked) {
  draw("<InitSize size='8'/><InitColor color='#ff8008'/>" + kSquare);
  expect_pixel(0, 0, Rgb(255, 128, 8) / 255.0);
}

TEST_P(SrgbTarget, TexturesOfEachKindAreBlendedInLinearLight) {
  const Rgb light = decoded(kTexel);
  supply("straight", kTexel);
  supply("premultiplied", kPremultipliedTexel, {.premultiplied = true});
  supply("linear", {light, kTexel.a}, {.linear = true});
  supply("both", {light * kTexel.a, kTexel.a}, {.premultiplied = true, .linear = true});
  for (const char* texture : {"straight", "premultiplied", "linear", "both"}) {
    SCOPED_TRACE(texture);
    draw(fmt::format(
        "<InitSize size='8'/><InitColor color='0.9 0.8 0.5'/><Billboard texture='{}'/>", texture));
    expect_pixel(0, 0, encoded(decoded({0.9, 0.8, 0.5}) * light * kTexel.a));
  }
}

struct HdrTarget : Studio {
  HdrTarget() : Studio(TargetKind::Hdr) {}
};
MOTE_TEST_ON_GL_AND_ES(HdrTarget);

TEST_P(HdrTarget, KeepsLightAboveOne) {
  const Rgb light(4, 1, decoded(Rgb(0.5)).b);
  const std::string bright =
      "<InitSize size='8'/><InitColor color='4 1 0.5 0.5'/><Billboard texture='builtin:square' ";
  draw(bright + "/>");
  expect_pixel(0, 0, (kBackground + light) / 2.0);
  draw(burst(2, bright + "blend='additive'/>"));
  expect_pixel(0, 0, kBackground + light);
  draw(bright + "blend='subtractive'/>");
  expect_pixel(0, 0, kBackground * Rgb(0, 0, 1 - light.b));
}

}  // namespace
}  // namespace mote::test::blending_tests
