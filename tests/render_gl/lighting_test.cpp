// Lit particles, soft edges and shadows.

#include <fmt/format.h>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "tests/support/studio.hpp"

namespace mote::test::lighting_tests {
namespace {

using glm::dvec3;

using Lit = Studio;
MOTE_TEST_ON_GL_AND_ES(Lit);

// Centred on the pixel at (0, 0), where a billboard's normal is the way to the eye.
const std::string kOnAPixel = "<InitOBB center='0.5 0.5 0' size='0'/><InitSize size='9'/>";
const std::string kLitSquare = "<Billboard texture='builtin:square' lit='true'/>";

TEST_P(Lit, OneEmitterHoldsEmissiveAndLitParticles) {
  view.lighting.ambient = {0.25, 0.5, 0};
  draw(burst(3,
             "<InitSize size='8'/><Init name='position.x' value='10 * id'/><InitColor color='0.8 "
             "0.8 0.8'/><Billboard texture='builtin:square' lit='id / 2'/>"));
  expect_pixel(0, 0, Rgb(0.8));
  expect_pixel(10, 0, {0.5, 0.6, 0.4});
  expect_pixel(20, 0, {0.2, 0.4, 0});
  EXPECT_EQ(renderer.stats().draw_calls, 1U);
}

TEST_P(Lit, ThePictureIsTheSameInAGamesOwnAxesAndUnits) {
  const std::string scene = R"(<Effect>
    <Emitter><Burst count='30'/><InitOBB size='6'/><InitSize size='2'/><Billboard texture='builtin:smoke' lit='true' shadow='true'/></Emitter>
    <Emitter><Burst count='1'/><Init name='position' value='2 1 4'/><InitSize size='2'/><Mesh mesh='builtin:cube' orientation='20 30 0' lit='true'/></Emitter>
    <Emitter visible='false'><Burst count='1'/><Init name='position' value='-2 2 3'/><Light color='#f00' radius='6'/></Emitter></Effect>)";
  const auto picture_in = [&](const Axes& axes, auto map, auto look_at, auto perspective) {
    const auto units = static_cast<float>(axes.units_per_meter);
    Playback playback(scene, {.axes = axes});
    camera =
        Camera::from_matrices(look_at(map({3, 4, 12}), dvec3(0), map({0, 1, 0})),
                              perspective(1.0F, 1.0F, 0.1F * units, 99 * units), axes.handedness);
    const std::array lamps = {SceneLight{map({3, -1, 4}), 5 * units, {0, 1, 0}}};
    view.lighting = {.ambient = glm::vec3(0.1F),
                     .sun_color = glm::vec3(0.7F),
                     .sun_direction = map({1, -2, -1}),
                     .shadows = true,
                     .lights = lamps};
    EXPECT_TRUE(renderer.draw_shadows(
        playback.start().world,
        Camera::looking_along(view.lighting.sun_direction, {}, 8 * units, axes)));
    draw(playback.world);
    return picture;
  };
  const Picture plain = picture_in(
      {}, [](dvec3 p) { return p; }, glm::lookAtRH<double, glm::defaultp>,
      glm::perspectiveRH_NO<float>);
  EXPECT_GT(covered(), 500);
  const Picture own = picture_in(
      {UpAxis::Z, Handedness::Left, 128}, [](dvec3 p) { return 128.0 * dvec3(p.x, p.z, p.y); },
      glm::lookAtLH<double, glm::defaultp>, glm::perspectiveLH_NO<float>);
  EXPECT_LE(greatest_difference(own, plain), kTolerance);
}

TEST_P(Lit, SunlightWrapsRoundAPuffAndStopsAtAMeshsEdge) {
  view.lighting = {.ambient = glm::vec3(0.1F), .sun_color = {0.9, 0.6, 0}};
  for (const auto& [direction, cosine] : {std::pair(glm::vec3(0, 0, -2), 1.0),
                                          {{0, 3, -4}, 0.8},
                                          {{1, 0, 0}, 0.0},
                                          {{0, 0, 1}, -1.0}}) {
    view.lighting.sun_direction = direction;
    draw(kOnAPixel + kLitSquare);
    expect_pixel(0, 0, 0.1 + Rgb(0.9, 0.6, 0) * ((2 + cosine) / 3));
    draw(kOnAPixel + "<Mesh mesh='builtin:cube' lit='true' scale='1 2 0.5'/>");
    expect_pixel(0, 0, 0.1 + Rgb(0.9, 0.6, 0) * std::max(cosine, 0.0));
  }
}

TEST_P(Lit, APuffIsBrighterOnTheSideOfTheSun) {
  view.lighting = {.ambient = {}, .sun_color = glm::vec3(1), .sun_direction = {-1, 0, 0}};
  draw(kOnAPixel + kLitSquare + "<InitRotation rotation='90'/>");
  expect_pixel(3, 0, Rgb((2 + 3 / 4.5) / 3));
  expect_pixel(-3, 0, Rgb((2 - 3 / 4.5) / 3));
}

TEST_P(Lit, TheGamesPointLightsAndTheEffectsOwnFallOffToTheirRadius) {
  camera.position = {0, 0, 7};
  const std::vector<SceneLight> lights = {{{0.5, 0.5, 5}, 10, {1, 0, 0}},
                                          {{0.5, 0.5, 11}, 10, {0, 0, 1}}};
  view.lighting = {.ambient = {}, .lights = lights};
  const std::string xml =
      "<Effect><Emitter><Burst count='1'/>" + kOnAPixel + kLitSquare +
      "</Emitter><Emitter visible='false'><Burst count='1'/><InitOBB center='0.5 0.5 3' "
      "size='0'/><Light color='0 1 0' intensity='2' radius='5'/></Emitter></Effect>";
  draw(xml);
  expect_pixel(0, 0, {0.75 * 0.75, 2 * 0.64 * 0.64, 0});
  view.lighting.effect_lights = false;
  draw(xml);
  expect_pixel(0, 0, {0.75 * 0.75, 0, 0});
}

class Softness : public Studio {
 protected:
  // Before a wall 20 m from the camera.
  void expect_fading(const glm::mat4& projection, bool clip_from_zero = false) {
    camera = {.position = {0, 0, 20}, .projection = projection};
    const glm::vec4 wall = projection * glm::vec4(0, 0, -20, 1);
    depth = clip_from_zero ? wall.z / wall.w : wall.z / wall.w / 2 + 0.5F;
    view.depth_texture = depth_texture(depth);
    for (const double gap : {-1.0, 1.0, 3.0, 6.0}) {
      const std::string placed =
          fmt::format("<InitOBB center='0 0 {}' size='0'/><InitSize size='40'/>", gap);
      const double share = std::clamp(gap / 4, 0.0, 1.0);
      draw(placed + "<Billboard texture='builtin:square' softness='4'/>");
      expect_pixel(15, -12, glm::mix(kBackground, Rgb(1), share));
      draw(placed +
           "<InitColor color='0 0 0'/><Billboard texture='builtin:square' softness='4' "
           "blend='multiply'/>");
      expect_pixel(15, -12, kBackground * (1 - share));
      draw(placed + kSquare);
      expect_pixel(15, -12, gap > 0 ? Rgb(1) : kBackground);
    }
  }
};
MOTE_TEST_ON_GL_AND_ES(Softness);

TEST_P(Softness, FadesNearTheScenesDepthInEveryProjection) {
  expect_fading(glm::perspective(1.5F, 1.0F, 0.5F, 100.0F));
  expect_fading(glm::perspective(1.5F, 1.0F, 100.0F, 0.5F));
  expect_fading(glm::infinitePerspective(1.5F, 1.0F, 0.5F));
  expect_fading(glm::ortho(-32.0F, 32.0F, -32.0F, 32.0F, 0.0F, 100.0F));
  expect_fading(glm::ortho(-32.0F, 32.0F, -32.0F, 32.0F, 100.0F, 0.0F));
}

TEST_P(Softness, AndWithReversedDepthFromZeroToOne) {
  const auto clip_control = reinterpret_cast<PFNGLCLIPCONTROLPROC>(
      Canvas::get_proc_address(GetParam() ? "glClipControlEXT" : "glClipControl"));
  clip_control(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  if (MOTE_GL(glGetError)() != GL_NO_ERROR) GTEST_SKIP() << "this context has no clip control";
  expect_fading(glm::perspectiveRH_ZO(1.5F, 1.0F, 100.0F, 0.5F), true);
}

class Shadows : public Studio {
 protected:
  Shadows() {
    view.lighting = {.ambient = {}, .sun_color = glm::vec3(1), .sun_direction = {0, -1, 0}};
  }

  ShadowMap cast(World& world) {
    const Result<ShadowMap> map =
        renderer.draw_shadows(world, Camera::looking_along(view.lighting.sun_direction, {}, 40));
    EXPECT_TRUE(map) << map.error().message;
    return *map;
  }

  // What the game's ground shader would read.
  static double sunlight_at(const ShadowMap& map, const dvec3& place) {
    const glm::ivec2 texel(map.world_to_map * glm::dvec4(place, 1) *
                           static_cast<double>(GlSettings().shadow_map_size));
    GLuint framebuffer = 0;
    MOTE_GL(glGenFramebuffers)(1, &framebuffer);
    MOTE_GL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, framebuffer);
    MOTE_GL(glFramebufferTexture2D)
    (GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, map.texture, 0);
    GLint type = 0;
    MOTE_GL(glGetFramebufferAttachmentParameteriv)
    (GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, &type);
    std::array<float, 4> floats{};
    std::array<std::uint8_t, 4> bytes{};
    if (type == GL_FLOAT) {
      MOTE_GL(glReadPixels)(texel.x, texel.y, 1, 1, GL_RGBA, GL_FLOAT, floats.data());
    } else {
      MOTE_GL(glReadPixels)(texel.x, texel.y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
    }
    MOTE_GL(glDeleteFramebuffers)(1, &framebuffer);
    return floats[3] + bytes[3] / 255.0;
  }

  // Leaves in `picture` the share of its sunlight that each pixel keeps.
  void draw_shares(World& world) {
    view.lighting.shadows = false;
    draw(world);
    const Picture sunny = picture;
    cast(world);
    view.lighting.shadows = true;
    draw(world);
    for (std::size_t i = 0; i < picture.size(); ++i) picture[i] /= sunny[i];
  }
};
MOTE_TEST_ON_GL_AND_ES(Shadows);

TEST_P(Shadows, TheGroundGetsWhatTheCastersAboveItLetThrough) {
  view.lighting.sun_direction = {1, -1, 0};
  Playback playback(R"xml(<Effect>
      <Emitter><Burst count="3"/><Init name="position" value="vec3(-5 - id, 10 + id, 7)"/><InitSize size="4"/><InitColor color="1 0 0 0.5"/>
        <Billboard texture="builtin:square" shadow="true"/></Emitter>
      <Emitter><Burst count="1"/><InitOBB center="0 5 -9" size="0"/><InitSize size="4"/><Mesh mesh="builtin:cube" shadow="true"/></Emitter>
      <Emitter><Burst count="1"/><InitSize size="30"/><Billboard texture="builtin:square"/></Emitter></Effect>)xml");
  const ShadowMap map = cast(playback.start().world);
  EXPECT_NEAR(sunlight_at(map, {5, 0, 7}), 0.125, kTolerance);
  EXPECT_NEAR(sunlight_at(map, {5, 0, -9}), 0, kTolerance);
  EXPECT_NEAR(sunlight_at(map, {5, 0, 0}), 1, kTolerance);
  EXPECT_NEAR(sunlight_at(map, {-5, 0, 7}), 1, kTolerance);

  playback.world.kill(playback.instance);
  EXPECT_NEAR(sunlight_at(cast(playback.world), {5, 0, 7}), 1, kTolerance);
  EXPECT_EQ(MOTE_GL(glGetError)(), GL_NO_ERROR);
}

TEST_P(Shadows, ALitParticleLosesOnlyWhatLiesBetweenItAndTheSun) {
  Playback playback(R"xml(<Effect>
      <Emitter><Burst count="2"/><Init name="position.y" value="40 * id - 20"/><InitSize size="6"/><InitColor color="1 1 1 0.5"/>
        <Billboard texture="builtin:square" shadow="true"/></Emitter>
      <Emitter><Burst count="4"/><Init name="position" value="id < 3 ? vec3(0, 28 * id - 28, 0) : vec3(20, -28, 0)"/><InitSize size="4"/>
        <Billboard texture="builtin:square" lit="true"/></Emitter></Effect>)xml");
  camera.position.z = 9;
  draw_shares(playback.start().world);
  expect_pixel(0, 28, Rgb(1));
  expect_pixel(0, 0, Rgb(0.5));
  expect_pixel(0, -28, Rgb(0.25));
  expect_pixel(20, -28, Rgb(1));
}

TEST_P(Shadows, SmokeDarkensItsOwnFarSide) {
  background = {0, 0, 0, 1};
  Playback playback(burst(400,
                          "<InitSphere radius='20'/><InitSize size='8'/><InitColor color='1 1 1 "
                          "0.4'/><Billboard texture='builtin:smoke' lit='true' shadow='true'/>"));
  camera = Camera::look_at({0, 0, 50}, {}, {});
  for (const int side : {1, -1}) {
    view.lighting.sun_direction = {-side, 0, 0};
    draw_shares(playback.start().world);
    EXPECT_GT(at(19 * side, 0).r, 0.75);
    EXPECT_LT(at(-16 * side, 0).r, 0.5);
  }
}

}  // namespace
}  // namespace mote::test::lighting_tests
