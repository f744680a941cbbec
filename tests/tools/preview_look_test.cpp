// `mote render` in HDR, and with scenery.

#include <cmath>

#include "tests/support/preview_test.hpp"
#include "tests/support/studio.hpp"
#include "tools/gl/tone_mapper.hpp"

namespace mote::test::preview_look_tests {
namespace {

using PreviewLook = PreviewTest;
using tools::Image;

double encoded(double light) { return 1.055 * std::pow(light, 1 / 2.4) - 0.055; }
double decoded(double value) { return std::pow((value + 0.055) / 1.055, 2.4); }
double rolled_off(double light) { return 1 - 0.5 * std::exp(1 - 2 * light); }
glm::dvec4 grey(double value) { return {value, value, value, 1}; }

// From 1 m above the ground, a pixel is 0.1 m.
const std::string kFromAbove = " --ground --eye 0,1,1e-6 --look 0,0,0 --fov 90 --size 20x20 ";

TEST_F(PreviewLook, HdrBlendsInLinearLightAndLeavesDimColoursAlone) {
  const Image image = render(square(1, "0.5 0.5 0.5 1", "blend='additive'"),
                             kHeadOn + "--hdr --size 16x16 --background 0.4");
  EXPECT_TRUE(shows(image.at(0, 0), grey(0.4)));
  EXPECT_TRUE(shows(image.at(8, 8), grey(encoded(decoded(0.4) + decoded(0.5)))));
}

TEST_F(PreviewLook, HdrRollsOffBrightLightTowardsWhite) {
  const std::string options = kHeadOn + "--hdr --bloom 0 --size 4x4 ";
  EXPECT_TRUE(shows(render(square(9, "1 1 1 1"), options).at(1, 1), grey(encoded(rolled_off(1)))));
  EXPECT_TRUE(shows(render(square(9, "1 1 1 1"), options + "--exposure 0.25").at(1, 1),
                    grey(encoded(0.25))));
  const double spill = encoded(0.04 * (6 - 1));
  EXPECT_TRUE(shows(render(square(9, "6 0 0 1"), options).at(1, 1), {1, spill, spill, 1}));
}

TEST_F(PreviewLook, ATintAFadeAndExposureMultiplyThePicture) {
  const Image image =
      render(square(1, "1 1 1 1"), kHeadOn +
                                       "--size 16x16 --background 0.4 --tint 1,0.5,0 "
                                       "--exposure 0.5 --fade-out 1@0.75");
  EXPECT_TRUE(shows(image.at(0, 0), grey(0.2)));
  EXPECT_TRUE(shows(image.at(8, 8), {0.5 * glm::mix(glm::dvec3(0.4), {1, 0.5, 0}, 0.75), 1}));
}

// The square is half a metre from the eye and the ground a whole one. Both are white.
TEST_F(PreviewLook, ParticlesAndTheGroundShareEachKindOfFog) {
  const auto with_height = [](double far) {
    return std::exp(-0.5 * std::exp(-1) * (std::exp(far) - 1));
  };
  const std::vector<std::pair<std::string, double (*)(double)>> fogs = {
      {"'start=0.25;end=2'", [](double far) { return 1 - (far - 0.25) / 1.75; }},
      {"density=0.7", [](double far) { return std::exp(-0.7 * far); }},
      {"squared=0.7", [](double far) { return std::exp(-0.49 * far * far); }},
      {"'density=0.5;falloff=1'", with_height}};
  for (const auto& [fog, through] : fogs) {
    const std::string narrow =
        "--ground --eye 0,1,1e-6 --look 0,0,0 --fov 1 --size 9x9 --ground-color 1 --ambient 1 "
        "--sun 0 --fog " +
        fog;
    const std::string ops =
        "<Burst count='1'/><Init name='position.y' value='0.5'/><KillAge age='9'/><InitSize "
        "size='0.004'/><Billboard texture='builtin:square'/>";
    const Image image = render(emitter(ops), narrow);
    EXPECT_TRUE(shows(image.at(4, 4), grey(through(0.5)))) << fog;
    EXPECT_TRUE(shows(image.at(4, 0), grey(through(1)))) << fog;
  }
}

TEST_F(PreviewLook, OnlyLightAboveOneBlooms) {
  const std::string options = kHeadOn + "--hdr --size 64x64 ";
  EXPECT_EQ(render(square(0.5, "1 1 1 1"), options).at(20, 32).g, 0);
  EXPECT_EQ(render(square(0.5, "0 9 0 1"), options + "--bloom 0").at(20, 32).g, 0);
  const Image glow = render(square(0.5, "0 9 0 1"), options);
  EXPECT_GT(glow.at(20, 32).g, glow.at(12, 32).g);
  EXPECT_GT(glow.at(12, 32).g, 0);
  EXPECT_EQ(glow.at(20, 32).r, 0);
  EXPECT_NEAR(glow.at(20, 32).g, glow.at(43, 32).g, 1) << "it is even on both sides";
}

TEST(ToneMapper, FollowsAChangeOfSizeAndLeavesTheTargetBound) {
  const Canvas canvas(8, 8);
  const gl::Api gl = tools::load_gl(Canvas::get_proc_address);
  const GLint framebuffer = gl.integer(GL_DRAW_FRAMEBUFFER_BINDING);
  tools::ToneMapper tone_mapper(Canvas::get_proc_address);
  for (const glm::ivec2 size : {glm::ivec2(70, 33), glm::ivec2(1, 1)}) {
    const tools::GlTarget light(gl, size, GL_RGBA16F);
    light.bind();
    Canvas::clear({2, 0.2, 0, 1});
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl.Viewport(0, 0, 8, 8);
    tone_mapper.draw(light.color(), size, {.bloom = 1});
    // Half of the light is above 1, so the bloom makes it 3, 0.3, 0; then 0.04 × (3 − 1) spills.
    EXPECT_NEAR(canvas.read().at(7, 0).g, 255 * encoded(0.3 + 0.08), 2);
    EXPECT_EQ(gl.integer(GL_DRAW_FRAMEBUFFER_BINDING), framebuffer);
    EXPECT_EQ(MOTE_GL(glGetError)(), GLenum{GL_NO_ERROR});
  }
}

TEST_F(PreviewLook, SupersamplingGivesAnEdgeItsShareOfThePixel) {
  // The square's edge is 2.25 pixels from the middle.
  const Image image = render(square(1.125, "1 1 1 1"), kHeadOn + "--size 8x8 --supersample 4");
  EXPECT_TRUE(shows(image.at(5, 4), grey(1)));
  EXPECT_TRUE(shows(image.at(6, 4), grey(0.25)));
}

TEST_F(PreviewLook, CollideWorldHitsTheGroundAtItsLevel) {
  const std::string drop = emitter(
      "<Burst count='1'/><KillAge age='9'/><InitVelocity velocity='0 -1 0'/><CollideWorld "
      "kill='true'/>");
  render(drop, "--size 4x4 --ground --ground-level -2 --time 1.9");
  EXPECT_EQ(err, "");
  render(drop, "--size 4x4 --ground --ground-level -2 --time 2.1");
  EXPECT_HAS(err, "there is nothing to draw");
}

TEST_F(PreviewLook, TheGroundTakesLightsAndShadows) {
  constexpr double kCheck =
      1.025;  // of the square that the origin is a corner of, towards +X and +Z
  const std::string once = "<Burst count='1'/><KillAge age='9'/>";
  const Image lit =
      render(emitter(once + "<Init name='position' value='0.25 0.5 0.25'/><InitSize size='1e-4'/>"
                            "<Light color='#f00' radius='1'/>"),
             kFromAbove + "--ambient 0 --sun 0 --ground-color 0.8");
  EXPECT_TRUE(shows(lit.at(12, 12), {0.8 * kCheck * 0.75 * 0.75, 0, 0, 1}));

  // The sun's rays go 0.55 along X and −0.45 along Z for each 0.7 that they fall.
  const Image shaded = render(
      emitter(once +
              "<Init name='position' value='-0.85 1.4 1.15'/><InitSize size='0.3'/>"
              "<InitColor color='1 1 1 0.5'/><Sprite texture='builtin:square' shadow='true'/>"),
      kFromAbove + "--ambient 0 --sun 1 --ground-color 1");
  const double sunny = kCheck * 0.7 / std::sqrt(0.55 * 0.55 + 0.7 * 0.7 + 0.45 * 0.45);
  EXPECT_TRUE(shows(shaded.at(7, 7), grey(sunny)));
  EXPECT_TRUE(shows(shaded.at(12, 12), grey(sunny / 2)));

  const Image slanted =
      render(emitter(once + "<InitSize size='1e-4'/>"),
             kFromAbove + "--ambient 0 --sun 1 --ground-color 1 --sun-from 4,3,0");
  EXPECT_TRUE(shows(slanted.at(12, 12), grey(kCheck * 0.6)));
}

TEST_F(PreviewLook, TheSceneIsDrawnWhenAskedAndSoftensParticles) {
  folder.write("wall.obj", "v -9 -9 -0.25\nv 9 -9 -0.25\nv 0 9 -0.25\nf 1 2 3\n");
  const std::string puff = square(1, "1 0 0 1", "softness='1'");
  const std::string options =
      kHeadOn + "--size 8x8 --scene wall.obj --ambient 1 --sun 0 --scene-color '#00f' ";
  EXPECT_TRUE(shows(render(puff, options).at(4, 4), {1, 0, 0, 1}));
  // A wall gets 0.8 of the ambient light.
  EXPECT_TRUE(shows(render(puff, options + "--show-scene").at(4, 4), {0.25, 0, 0.75 * 0.8, 1}));
}

TEST_F(PreviewLook, TheSceneCastsAShadowOnTheGround) {
  folder.write("roof.obj", "v -1 1.4 1\nv -0.7 1.4 1\nv -0.7 1.4 1.3\nv -1 1.4 1.3\nf 1 2 3 4\n");
  const Image image =
      render(square(1e-4, "1"), kFromAbove + "--scene roof.obj --show-scene --ambient 0 --sun 1");
  EXPECT_TRUE(shows(image.at(12, 12), grey(0)));
  EXPECT_GT(image.at(7, 7).r, 80);
}

}  // namespace
}  // namespace mote::test::preview_look_tests
