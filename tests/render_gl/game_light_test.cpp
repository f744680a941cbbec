// The game's own shadow map, and its own lighting code.

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "tests/support/log_lines.hpp"
#include "tests/support/studio.hpp"

namespace mote::test::game_light_tests {
namespace {

// It fills the view, and its face is 1 m before its position.
std::string wall(const std::string& steps = "") {
  return burst(1, "<InitSize size='2'/><Mesh mesh='builtin:cube' scale='40 40 1' lit='true'>" +
                      steps + "</Mesh>");
}

// The sun is behind the camera. A map of it sees `radius` to each side of `center`, and holds
// depths from 0 at 51 m before that to 1 at 49 m behind, so the wall's face is at ½.
glm::dmat4 map_of(double radius, const glm::dvec3& center = {}) {
  return glm::translate(glm::dmat4(1), {0.5, 0.5, 0.51}) *
         glm::scale(glm::dmat4(1), {0.5 / radius, 0.5 / radius, -0.01}) *
         glm::translate(glm::dmat4(1), -center);
}

GLint integer(GLenum name) {
  GLint value = 0;
  MOTE_GL(glGetIntegerv)(name, &value);
  return value;
}

struct SceneShadows : Studio {
  SceneShadows() {
    view.lighting = {
        .ambient = glm::vec3(0.2F), .sun_color = glm::vec3(0.8F), .sun_direction = {0, 0, -1}};
  }

  const Rgb shade{0.2};
  const Rgb sunny{1};
  SunShadows& sun = view.lighting.sun_shadows;
};
MOTE_TEST_ON_GL_AND_ES(SceneShadows);

TEST_P(SceneShadows, DimTheSunBehindACasterEitherWayOfDepthAndFarFromTheOrigin) {
  camera.position = {3e9, -1e9, 2e9};
  Playback playback(wall(), kWholeSteps, {.position = camera.position});
  std::array cascades = {ShadowCascade{map_of(16, camera.position)}};
  sun = {.texture = depth_texture([](glm::dvec2 at) { return at.x < 0 ? 0.45F : 0.55F; }),
         .cascades = cascades};
  for (const bool reversed : {false, true}) {
    sun.reversed_depth = reversed;
    const int side = reversed ? 1 : -1;
    cascades[0].bias = 0.04F;
    draw(playback.start().world);
    expect_pixel(8 * side, 3, shade);
    expect_pixel(-8 * side, 3, sunny);
    expect_pixel(20 * side, 3, sunny);  // beside the map
    cascades[0].bias = 0.06F;
    draw(playback.world);
    expect_pixel(8 * side, 3, sunny);
  }
}

TEST_P(SceneShadows, APointTakesTheFirstTileThatHoldsItAndNothingOfTheNext) {
  // The near cascade is the left half of the atlas, which is clear. The far one is all in shade.
  const auto half = [](double left) {
    return glm::scale(glm::translate(glm::dmat4(1), {left, 0, 0}), {0.5, 1, 1});
  };
  const std::array cascades = {ShadowCascade{half(0) * map_of(15.6), {0, 0, 0.5, 1}},
                               ShadowCascade{half(0.5) * map_of(24), {0.5, 0, 1, 1}}};
  sun = {.texture = depth_texture([](glm::dvec2 at) { return at.x < 0 ? 1.0F : 0.0F; }),
         .cascades = cascades};
  draw(wall());
  expect_pixel(0, 0, sunny);
  expect_pixel(15, 0, sunny);
  expect_pixel(16, 0, shade);
  expect_pixel(0, -20, shade);
  expect_pixel(26, 0, sunny);
}

TEST_P(SceneShadows, CascadesMayBeLayersAndTheGamesTextureAndUnitAreLeftAlone) {
  std::array<GLuint, 2> arrays{};
  const std::array<float, 3> depths = {0, 0, 1};
  MOTE_GL(glGenTextures)(2, arrays.data());
  MOTE_GL(glActiveTexture)(GL_TEXTURE13);
  MOTE_GL(glBindTexture)(GL_TEXTURE_2D_ARRAY, arrays[0]);
  MOTE_GL(glTexImage3D)
  (GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT32F, 1, 1, 3, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
   depths.data());
  MOTE_GL(glBindTexture)(GL_TEXTURE_2D_ARRAY, arrays[1]);
  const std::array cascades = {ShadowCascade{.world_to_map = map_of(8), .layer = 2},
                               ShadowCascade{.world_to_map = map_of(40), .layer = 1}};
  sun = {.texture = arrays[0], .is_array = true, .cascades = cascades};
  draw(wall());
  expect_pixel(0, 0, sunny);
  expect_pixel(12, 0, shade);

  EXPECT_EQ(integer(GL_ACTIVE_TEXTURE), GL_TEXTURE13);
  EXPECT_EQ(integer(GL_TEXTURE_BINDING_2D_ARRAY), static_cast<GLint>(arrays[1]));
  EXPECT_EQ(integer(GL_SAMPLER_BINDING), 0);
  GLint mode = -1;
  MOTE_GL(glBindTexture)(GL_TEXTURE_2D_ARRAY, arrays[0]);
  MOTE_GL(glGetTexParameteriv)(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, &mode);
  EXPECT_EQ(mode, GL_NONE);
}

TEST_P(SceneShadows, MultiplyThoseOfTheParticles) {
  Playback playback(wall());
  World& world = playback.world;
  world.play(*world.load(bytecode(burst(1,
                                        "<InitSize size='90'/><InitColor color='1 1 1 0.5'/>"
                                        "<Billboard texture='builtin:square' shadow='true'/>"))),
             {.position = {0, 0, 200}, .layers = 2});
  ASSERT_TRUE(
      renderer.draw_shadows(playback.start().world, Camera::looking_along({0, 0, -1}, {}, 300)));
  const std::array cascades = {ShadowCascade{map_of(32)}};
  sun = {.texture = depth_texture([](glm::dvec2 at) { return at.x < 0 ? 0.0F : 1.0F; }),
         .cascades = cascades};
  view.lighting.shadows = true;
  view.build.layers = 1;
  draw(world);
  expect_pixel(-8, 0, shade);
  expect_pixel(8, 0, Rgb(0.2 + 0.8 * 0.5));
}

using LightingCode = Studio;
MOTE_TEST_ON_GL_AND_ES(LightingCode);

TEST_P(LightingCode, GetsThePlaceTheNormalAndTheLightInTheWorldsAxes) {
  GlRenderer own({.get_proc_address = Canvas::get_proc_address, .lighting_code = R"(
    vec3 game_light(vec3 position, vec3 normal, vec3 light) {
      return vec3(position.z / 32.0, 0.5 + 0.25 * normal.y, 2.0 * light.b);
    })"});
  const Axes axes = {UpAxis::Z};
  camera = Camera::looking_along({0, 1, 0}, {0, 0, -4}, 32, axes);
  view.lighting.ambient = glm::vec3(0.3F);
  for (const char* steps : {"", "<Pixel alpha='uv.x > -1 ? 1 : 0'/>"}) {
    draw(Playback(wall(steps), {.axes = axes}).start().world, own);
    expect_pixel(0, 20, {20.5 / 32, 0.25, 0.6});
  }
  draw(Playback(burst(1, "<InitSize size='30'/>" + kSquare), {.axes = axes}).start().world, own);
  expect_pixel(0, 0, Rgb(1));  // it is not lit
}

TEST_P(LightingCode, ReadsTheGamesUniformsAndTexturesInEachView) {
  GlRenderer own({.get_proc_address = Canvas::get_proc_address, .lighting_code = R"(
    uniform float game_gain;
    uniform sampler2D game_probe;
    vec3 game_light(vec3 position, vec3 normal, vec3 light) {
      return game_gain * textureLod(game_probe, vec2(0.5), 0.0).rgb;
    })"});
  struct Game {
    GLuint probe = Canvas::upload(image_of(1, [](glm::dvec2) { return Rgba(1, 0.6, 0.2, 1); }));
    float gain = 1;
    int calls = 0;
  } game;
  view.set_uniforms = {
      [](void* user, std::uint32_t program) {
        Game& given = *static_cast<Game*>(user);
        ++given.calls;
        MOTE_GL(glUniform1f)(MOTE_GL(glGetUniformLocation)(program, "game_gain"), given.gain);
        MOTE_GL(glUniform1i)
        (MOTE_GL(glGetUniformLocation)(program, "game_probe"), kFirstGameTextureUnit);
        MOTE_GL(glActiveTexture)(GL_TEXTURE0 + kFirstGameTextureUnit);
        MOTE_GL(glBindTexture)(GL_TEXTURE_2D, given.probe);
      },
      &game};
  Playback playback(wall());
  for (const float gain : {1.0F, 0.5F}) {
    game.gain = gain;
    draw(playback.start().world, own);
    expect_pixel(0, 0, Rgb(1, 0.6, 0.2) * double{gain});
  }
  EXPECT_EQ(game.calls, 2);
}

TEST_P(LightingCode, ThatDoesNotCompileFailsWithTheDriversWords) {
  LogLines lines;
  const GlRenderer unmade(
      {.get_proc_address = Canvas::get_proc_address,
       .log = lines.sink(),
       .lighting_code = "vec3 game_light(vec3 p, vec3 n, vec3 l) {\n return misspelt; }"});
  EXPECT_EQ(unmade.status().error().code, ErrorCode::Graphics);
  ASSERT_FALSE(lines.empty());
  EXPECT_NE(lines[0].find("misspelt"), std::string::npos) << lines[0];
  EXPECT_NE(lines[0].find("0:2"), std::string::npos) << lines[0];

  // Only a pixel program's shader has this name of its own.
  GlRenderer clashing({.get_proc_address = Canvas::get_proc_address,
                       .log = lines.sink(),
                       .lighting_code =
                           "uniform vec3 outputs;\n"
                           "vec3 game_light(vec3 p, vec3 n, vec3 l) { return outputs; }"});
  ASSERT_TRUE(clashing.status());
  Playback playback(wall("<Pixel alpha='uv.x'/>"));
  EXPECT_EQ(clashing.draw(playback.start().world, camera).error().code, ErrorCode::Graphics);
}

}  // namespace
}  // namespace mote::test::game_light_tests
