// The game's fog and exposure.

#include <fmt/format.h>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/gtc/color_space.hpp>

#include "tests/support/log_lines.hpp"
#include "tests/support/studio.hpp"

namespace mote::test::fog_tests {
namespace {

const Rgb kFog(0.7, 0.1, 0.4);
const Rgb kColor(0.8, 0.4, 0.2);  // which the small record's bytes hold exactly
constexpr double kAlpha = 0.6;
const std::string kPainted = "<InitSize size='40'/><InitColor color='0.8 0.4 0.2 0.6'/>";
const std::string kWhite = "<InitSize size='4000'/>" + kSquare;

// A quarter of what is at the origin shows.
struct Fogged : Studio {
  explicit Fogged(TargetKind target = TargetKind::Plain) : Studio(target) {
    camera.position.z = 30;
    view.fog = {.kind = FogKind::Linear, .color = kFog, .start = 15, .end = 35};
  }

  void draw_blended(const std::string& blend) {
    SCOPED_TRACE(blend);
    const char* const steps = blend == "blend='distort'" ? "<Pixel distort='0.1 0'/>" : "";
    draw(kPainted +
         fmt::format("<Billboard texture='builtin:square' {}>{}</Billboard>", blend, steps));
  }
};
MOTE_TEST_ON_GL_AND_ES(Fogged);

TEST_P(Fogged, WhatCoversGoesToItsColourAndTheRestToNoEffect) {
  const auto fogged = [](const Rgb& color) { return glm::mix(kFog, color, 0.25); };
  const auto faded = [](const Rgb& result) { return glm::mix(kBackground, result, 0.25); };
  for (const auto& [blend, expected] : std::vector<std::pair<std::string, Rgb>>{
           {"blend='alpha'", glm::mix(kBackground, fogged(kColor), kAlpha)},
           {"blend='additive'", faded(kBackground + kColor * kAlpha)},
           {"blend='premultiplied'",
            kBackground * (1 - kAlpha) + glm::mix(kFog * kAlpha, kColor, 0.25)},
           {"blend='subtractive'", faded(kBackground * (1.0 - kColor))},
           {"blend='multiply'", faded(kBackground * kColor)},
           {"blend='opaque'", fogged(kColor)},
           {"blend='distort'", faded(glm::mix(kBackground, kBackground * kColor, kAlpha))},
           {"srcBlend='ONE' dstBlend='ONE'", faded(kBackground + kColor)},
           {"srcBlend='DST_COLOR' dstBlend='SRC_COLOR'", faded(2.0 * kBackground * kColor)},
           {"srcBlend='ONE' dstBlend='ZERO'", fogged(kColor)}}) {
    SCOPED_TRACE(blend);
    draw_blended(blend);
    expect_pixel(1, 1, expected);
  }
}

TEST_P(Fogged, ADecalTakesThatOfTheSurfaceThatItLiesOn) {
  depth = (25 + 50) / 100.0F;  // 25 m off, where half shows
  view.depth_texture = depth_texture(depth);
  draw(kPainted + "<Decal texture='builtin:square' normal='0 0 1' depth='8'/>");
  expect_pixel(1, 1, glm::mix(kBackground, glm::mix(kFog, kColor, 0.5), kAlpha));
}

TEST_P(Fogged, EachKindFollowsItsFormulaFromTheEyeOrByDepth) {
  camera.projection = glm::perspective(glm::radians(90.0F), 1.0F, 1.0F, 99.0F);
  for (const bool by_depth : {false, true}) {
    const double way = (by_depth ? 30 : 30 * std::hypot(1, 24.5 / 32, 0.5 / 32)) - 5;
    for (const auto& [kind, shown] : {std::pair(FogKind::Linear, 1 - way / 45),
                                      {FogKind::Exponential, std::exp(-0.03 * way)},
                                      {FogKind::Squared, std::exp(-std::pow(0.03 * way, 2))}}) {
      view.fog = {
          .kind = kind, .color = {}, .start = 5, .end = 50, .density = 0.03F, .by_depth = by_depth};
      draw(kWhite);
      expect_pixel(24, 0, Rgb(shown));
    }
  }
  view.fog = {.kind = FogKind::Exponential, .color = {}, .density = 3e38F, .max_opacity = 0.8F};
  draw(kWhite);
  expect_pixel(24, 0, Rgb(0.2));
}

TEST_P(Fogged, HeightFogIsTheSumAlongTheWayInAnyAxesAndFarFromTheOrigin) {
  for (const Axes& axes : {Axes(), Axes{UpAxis::Z, Handedness::Left, 100}}) {
    const double units = axes.units_per_meter;
    const auto map = [&](glm::dvec3 meters) {
      return axes.from_y_up() * (meters + glm::dvec3(0, 1e7, 0)) * units;
    };
    const auto scale = static_cast<float>(units);
    camera = Camera::look_at(map({0, 2, 30}), map({0, 2, 0}), {90, 1, scale, 99 * scale}, axes);
    view.fog = {.kind = FogKind::Height,
                .color = {},
                .start = 4 * scale,
                .density = 0.02F / scale,
                .height = (1e7 - 3) * units,
                .falloff = 0.1F / scale};
    draw(Playback(burst(1, kWhite), {.axes = axes}, {.position = map({0, 0, 0})}).start().world);
    for (const int row : {-20, 0, 25}) {
      const glm::dvec3 ray = glm::dvec3(0.5, row + 0.5, 32) * (30.0 / 32);
      const double step = (glm::length(ray) - 4) / 200;
      double sum = 0;
      for (int i = 0; i < 200; ++i)
        sum +=
            step * 0.02 * std::exp(-0.1 * (2 + glm::normalize(ray).y * (4 + (i + 0.5) * step) + 3));
      expect_pixel(0, row, Rgb(std::exp(-sum)));
    }
  }
}

TEST_P(Fogged, ABadNumberIsRefusedWithItsCauseAndNothingIsDrawn) {
  LogLines lines;
  GlRenderer own({.get_proc_address = Canvas::get_proc_address, .log = lines.sink()});
  Playback playback(burst(1, kWhite));
  const std::array<ShadowCascade, 5> five;
  const std::array flat = {ShadowCascade{.tile = {0, 0, 0, 1}}};
  const std::array lost = {ShadowCascade{.world_to_map = glm::dmat4(NAN)}};
  const std::array layered = {ShadowCascade{.layer = 1}};
  const auto sun = [](GLuint texture, std::span<const ShadowCascade> cascades) {
    return GlView{.lighting = {.sun_shadows = {.texture = texture, .cascades = cascades}}};
  };
  const GLuint map = depth_texture(1);
  const std::vector<std::pair<GlView, const char*>> table = {
      {{.fog = {.kind = FogKind::Linear, .start = 5, .end = 5}}, "end"},
      {{.fog = {.kind = FogKind::Linear, .start = NAN}}, "start must"},
      {{.fog = {.kind = FogKind::Linear, .color = {0, -1, 0}}}, "color"},
      {{.fog = {.kind = FogKind::Squared, .density = -1}}, "density"},
      {{.fog = {.kind = FogKind::Squared, .max_opacity = 2}}, "max_opacity"},
      {{.fog = {.kind = FogKind::Height, .falloff = INFINITY}}, "falloff"},
      {{.fog = {.kind = FogKind::Height, .height = NAN}}, "height"},
      {{.exposure = NAN}, "exposure"},
      {sun(map, five), "1 to 4"},
      {sun(map, flat), "tile"},
      {sun(map, lost), "world_to_map"},
      {sun(map, layered), "no array"},
      {sun(9999, std::span(five).first(1)), "no texture"}};
  clear();
  for (const auto& [bad, cause] : table) {
    const Error error = own.draw(playback.start().world, camera, bad).error();
    EXPECT_EQ(error.code, ErrorCode::InvalidArgument) << cause;
    EXPECT_NE(std::string_view(error.message).find(cause), std::string_view::npos) << error.message;
  }
  read_back();
  EXPECT_EQ(covered(), 0);
  EXPECT_EQ(lines.size(), table.size());
}

struct FoggedSrgb : Fogged {
  FoggedSrgb() : Fogged(TargetKind::Srgb) {}
};
MOTE_TEST_ON_GL_AND_ES(FoggedSrgb);

TEST_P(FoggedSrgb, TintAndFogAreInLinearLight) {
  draw(Playback(burst(1, kWhite), kWholeSteps, {.tint = {kColor, 1}}).start().world);
  expect_pixel(0, 0,
               glm::convertLinearToSRGB(glm::mix(kFog, glm::convertSRGBToLinear(kColor), 0.25)));
}

struct FoggedHdr : Fogged {
  FoggedHdr() : Fogged(TargetKind::Hdr) {}
};
MOTE_TEST_ON_GL_AND_ES(FoggedHdr);

TEST_P(FoggedHdr, ExposureScalesLightAndFogButNoFactorOnTheScene) {
  const Rgb color = glm::convertSRGBToLinear(kColor);
  view.exposure = 4;
  draw_blended("blend='alpha'");
  expect_pixel(0, 0, glm::mix(kBackground, 4.0 * glm::mix(kFog, color, 0.25), kAlpha));
  view.fog = {};
  for (const auto& [blend, expected] : std::vector<std::pair<std::string, Rgb>>{
           {"blend='additive'", kBackground + 4.0 * color * kAlpha},
           {"blend='subtractive'", kBackground * (1.0 - color)},
           {"blend='multiply'", kBackground * color},
           {"blend='distort'", glm::mix(kBackground, kBackground * color, kAlpha)}}) {
    SCOPED_TRACE(blend);
    draw_blended(blend);
    expect_pixel(0, 0, expected);
  }
}

}  // namespace
}  // namespace mote::test::fog_tests
