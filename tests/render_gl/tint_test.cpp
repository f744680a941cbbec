// An instance's tint and its fading, under every blend.

#include <fmt/format.h>

#include "tests/support/studio.hpp"

namespace mote::test::tint_tests {
namespace {

const Rgb kColor(0.9, 0.5, 0.2);
constexpr double kAlpha = 0.6;
const std::string kPainted = "<InitSize size='40'/><InitColor color='0.9 0.5 0.2 0.6'/>";
const Rgb kTint(0.5, 1, 0.25);

class Tinted : public Studio {
 protected:
  void draw_tinted(const std::string& ops, const Rgb& tint, double opacity) {
    draw(Playback(burst(1, kPainted + ops), kWholeSteps, {.tint = glm::vec4(tint, opacity)})
             .start()
             .world);
  }

  // Of one period of the dither.
  [[nodiscard]] Rgb mean() const {
    Rgb sum(0);
    for (int pixel = 0; pixel < 64; ++pixel) sum += at(pixel % 8, pixel / 8);
    return sum / 64.0;
  }
};
MOTE_TEST_ON_GL_AND_ES(Tinted);

TEST_P(Tinted, EachPresetTakesTheColourAndFadesTowardsNoEffect) {
  const Rgb color = kColor * kTint;
  for (const auto& [blend, whole] : std::vector<std::pair<const char*, Rgb>>{
           {"alpha", glm::mix(kBackground, color, kAlpha)},
           {"additive", kBackground + color * kAlpha},
           {"premultiplied", kBackground * (1 - kAlpha) + color},
           {"subtractive", kBackground * (1.0 - color)},
           {"multiply", kBackground * color},
           {"opaque", color},
           {"distort", glm::mix(kBackground, kBackground * color, kAlpha)}}) {
    const char* const steps =
        blend == std::string_view("distort") ? "<Pixel distort='0.1 0'/>" : "";
    for (const double opacity : {1.0, 0.75, 0.25}) {
      draw_tinted(fmt::format("<Billboard texture='builtin:square' blend='{}'>{}</Billboard>",
                              blend, steps),
                  kTint, opacity);
      EXPECT_LE(greatest_difference(mean(), glm::mix(kBackground, whole, opacity)), kTolerance)
          << blend << ' ' << opacity;
    }
  }
}

TEST_P(Tinted, SoDoesEveryKindAndAProgramThatReadsNoColour) {
  for (const char* op : {"Sprite normal='0 0 1'", "Decal normal='0 0 1'",
                         "Mesh mesh='builtin:cube'", "Beam from='-20 0 0' to='20 0 0'"}) {
    SCOPED_TRACE(op);
    draw_tinted(fmt::format("<{} texture='builtin:square'/>", op), kTint, 0.5);
    expect_pixel(2, 2, glm::mix(kBackground, kColor * kTint, 0.5 * kAlpha));
  }
  draw_tinted("<Billboard><Pixel color='vec4(1, 0.5, uv.x > -1 ? 1 : 0, 1)'/></Billboard>", kTint,
              0.5);
  expect_pixel(2, 2, glm::mix(kBackground, Rgb(1, 0.5, 1) * kTint, 0.5));
}

// These fade by the alpha, by black, by white, by grey, by an alpha of 1, and by the dither.
TEST_P(Tinted, APairOfFactorsFadesEvenly) {
  for (const auto& [source, destination, whole] :
       std::vector<std::tuple<const char*, const char*, Rgb>>{
           {"ZERO", "ONE_MINUS_SRC_ALPHA", kBackground * (1 - kAlpha)},
           {"ONE_MINUS_DST_COLOR", "ONE", kBackground + kColor * (1.0 - kBackground)},
           {"ZERO", "SRC_COLOR", kBackground * kColor},
           {"DST_COLOR", "SRC_COLOR", 2.0 * kBackground * kColor},
           {"ONE_MINUS_SRC_ALPHA", "SRC_ALPHA", glm::mix(kColor, kBackground, kAlpha)},
           {"ONE", "ZERO", kColor}}) {
    draw_tinted(fmt::format("<Billboard texture='builtin:square' srcBlend='{}' dstBlend='{}'/>",
                            source, destination),
                Rgb(1), 0.25);
    EXPECT_LE(greatest_difference(mean(), glm::mix(kBackground, whole, 0.25)), kTolerance)
        << source << ' ' << destination;
  }
}

TEST_P(Tinted, AShadowFadesWithItsCaster) {
  view.lighting = {.ambient = {}, .sun_color = glm::vec3(1.5F), .shadows = true};
  for (const auto& [blend, alpha] : {std::pair("alpha", kAlpha), {"opaque", 1.0}}) {
    Playback playback(burst(1,
                            "<InitOBB center='0.5 0.5 0' size='0'/><InitSize size='3'/>"
                            "<Billboard texture='builtin:square' lit='true'/>"));
    World& world = playback.world;
    const std::string caster =
        kPainted +
        fmt::format("<Billboard texture='builtin:square' shadow='true' blend='{}'/>", blend);
    world.play(*world.load(bytecode(burst(1, caster))),
               {.position = {0, 30, 0}, .tint = {1, 0, 0, 0.25}});
    ASSERT_TRUE(
        renderer.draw_shadows(playback.start().world, Camera::looking_along({0, -1, 0}, {}, 40)));
    draw(world);
    expect_pixel(0, 0, Rgb(1 - 0.25 * alpha));  // from the side it gets two thirds of the sun
  }
}

TEST_P(Tinted, AThousandTintsShareOneCall) {
  Playback playback(burst(1, "<InitSize size='2'/>" + kSquare), kWholeSteps, {.layers = 0});
  for (int row = 0; row < 32; ++row) {
    for (int column = 0; column < 32; ++column)
      playback.world.play(playback.effect, {.position = {2 * column - 31, 2 * row - 31, 0},
                                            .tint = {column / 31.0, row / 31.0, 0, 1}});
  }
  draw(playback.start().world);
  for (int row = 0; row < 32; ++row) {
    for (int column = 0; column < 32; ++column)
      expect_pixel(2 * column - 32, 2 * row - 32, {column / 31.0, row / 31.0, 0});
  }
  EXPECT_EQ(renderer.stats().draw_calls, 1U);
}

}  // namespace
}  // namespace mote::test::tint_tests
