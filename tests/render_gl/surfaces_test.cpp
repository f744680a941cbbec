// Distortion, decals, opaque particles, the faces of meshes, and the edges of images.

#include <fmt/format.h>

#include <glm/ext/matrix_clip_space.hpp>

#include "tests/render_gl/framebuffers.hpp"
#include "tests/support/studio.hpp"

namespace mote::test::surfaces_tests {
namespace {

std::string one(const std::string& position, const std::string& color, const std::string& drawing,
                int size = 64) {
  return fmt::format(
      "<Emitter><Burst count='1'/><Init name='position' value='{}'/><InitSize size='{}'/>"
      "<InitColor color='{}'/>{}</Emitter>",
      position, size, color, drawing);
}

std::string all_of(const std::string& emitters) { return "<Effect>" + emitters + "</Effect>"; }

// Pixel (x, y) is (x + 32.5, y + 32.5, 0) / 64.
const std::string kRamp =
    one("0 0 -9", "1",
        "<Billboard texture='builtin:square'><Pixel color='vec3(uv.x, 1 - uv.y, 0)'/></Billboard>");
Rgb ramp_at(double x, double y) { return Rgb(x + 32.5, y + 32.5, 0) / 64.0; }

std::string lens(const std::string& position, const std::string& color = "1") {
  return one(position, color,
             "<Billboard texture='builtin:square' blend='distort'><Pixel distort='0.125 "
             "-0.25'/></Billboard>",
             20);
}

// In flat_view().
float depth_of(double z) { return static_cast<float>(0.5 - z / 100); }

using Distortion = Studio;
MOTE_TEST_ON_GL_AND_ES(Distortion);

TEST_P(Distortion, BendsWhatIsBehindAndNotWhatIsInFront) {
  draw(all_of(one("8 -16 5", "#00f", kSquare, 4) + one("-5 5 5", "#00f", kSquare, 4) +
              lens("0 0 0") + kRamp));
  expect_pixel(0, 0, ramp_at(8, -16));
  expect_pixel(-5, 5, {0, 0, 1});
  expect_pixel(15, 0, ramp_at(15, 0));
  EXPECT_EQ(renderer.stats().scene_copies, 1U);
  draw(all_of(kRamp));
  EXPECT_EQ(renderer.stats().scene_copies, 1U) << "a frame with none takes no copy";
}

TEST_P(Distortion, TakesItsColourAndOpacityAndLeavesOutWhatStandsBeforeIt) {
  draw(all_of(kRamp + lens("0 0 0", "1 0.5 1 0.5")));
  expect_pixel(0, 0, (ramp_at(0, 0) + ramp_at(8, -16) * Rgb(1, 0.5, 1)) / 2.0);
  view.depth_texture = depth_texture([](glm::dvec2 at) { return depth_of(at.x > 10 ? 5 : -20); });
  draw(all_of(kRamp + lens("0 0 0")));
  expect_pixel(0, 0, ramp_at(8, -16));
  expect_pixel(5, 0, ramp_at(5, 0));
}

TEST_P(Distortion, CopiesAMultisampledTargetOfAnyFormatAndKeepsToItsViewport) {
  GLint plain = 0;
  MOTE_GL(glGetIntegerv)(GL_DRAW_FRAMEBUFFER_BINDING, &plain);
  Playback playback(all_of(kRamp + lens("0 0 0") + lens("0 -22 0")));
  playback.start();
  for (const GLenum format : {GL_RGBA8, GL_RGB8, GL_RGB10_A2, GL_RGBA16F}) {
    SCOPED_TRACE(format);
    const GLuint resolved = new_framebuffer(format, 0);
    const GLuint sampled = new_framebuffer(format, 4);
    clear();
    MOTE_GL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, plain);
    MOTE_GL(glViewport)(32, 32, 32, 32);
    ASSERT_TRUE(renderer.draw(playback.world, camera, view));
    GLint reading = 0;
    MOTE_GL(glGetIntegerv)(GL_READ_FRAMEBUFFER_BINDING, &reading);
    EXPECT_EQ(reading, plain);
    blit_color(sampled, resolved);
    blit_color(resolved, plain);
    MOTE_GL(glBindFramebuffer)(GL_FRAMEBUFFER, plain);
    read_back();
    expect_pixel(16, 16, ramp_at(8.5, -15.5));
    expect_pixel(16, 5, ramp_at(8.5, -31.5));  // its bottom row, and not the view below
  }
}

struct SrgbDistortion : Studio {
  SrgbDistortion() : Studio(TargetKind::Srgb) {}
};
MOTE_TEST_ON_GL_AND_ES(SrgbDistortion);

TEST_P(SrgbDistortion, LeavesColoursAsTheyAre) {
  draw(all_of(kRamp + lens("0 0 0")));
  expect_pixel(0, 0, ramp_at(8, -16));
}

using Decals = Studio;
MOTE_TEST_ON_GL_AND_ES(Decals);

TEST_P(Decals, LieOnTheSceneWithinTheirDepthAndAreFlatWithoutIt) {
  const std::string mark =
      all_of(one("0 0 0", "1",
                 "<Decal normal='0 0 1' depth='4' texture='builtin:square'><Pixel color='vec3(uv, "
                 "0.5 + surfacePosition.z / 10)'/></Decal>",
                 32));
  draw(mark);
  EXPECT_EQ(covered(), 32 * 32);
  expect_pixel(6, 8, {22.5 / 32, 7.5 / 32, 0.5});
  view.depth_texture = depth_texture([](glm::dvec2 at) { return depth_of(at.x / 2); });
  draw(mark);
  EXPECT_EQ(covered(), 16 * 32);
  expect_pixel(6, 8, {22.5 / 32, 7.5 / 32, 0.825});
}

TEST_P(Decals, ShowFromInsideTheirBoxAndUnderAllThatStandsOnThem) {
  camera = Camera::look_at({0, 0, 3}, {}, {.fov = 90});
  const glm::vec4 wall = camera.projection * glm::vec4(0, 0, -3, 1);
  depth = wall.z / wall.w / 2 + 0.5F;
  view.depth_texture = depth_texture(depth);
  draw(all_of(
      one("1 1 0.5", "#0f0", "<Billboard texture='builtin:square' blend='opaque'/>", 1) +
      one("-1 -1 0.5", "#00f", kSquare, 1) +
      one("0 0 2", "#f00", "<Decal normal='0 0 1' depth='5' texture='builtin:square'/>", 20)));
  expect_pixel(0, 0, {1, 0, 0});
  expect_pixel(12, 12, {0, 1, 0});
  expect_pixel(-12, -12, {0, 0, 1});
}

using Solids = Studio;
MOTE_TEST_ON_GL_AND_ES(Solids);

TEST_P(Solids, OpaqueParticlesCutThroughEachOtherAndHideWhatIsBehind) {
  const std::string cut = "texture='builtin:square' blend='opaque'><Pixel alpha='uv.y'/>";
  draw(all_of(one("0 0 -30", "#00f", kSquare) +
              one("0 0 0", "#f00", "<Sprite normal='1 0 1' " + cut + "</Sprite>") +
              one("0 0 0", "#0f0", "<Sprite normal='-1 0 1' " + cut + "</Sprite>")));
  expect_pixel(-9, -1, {1, 0, 0});
  expect_pixel(9, -1, {0, 1, 0});
  expect_pixel(9, 0, {0, 0, 1});
}

TEST_P(Solids, ATwoSidedMeshDrawsItsFarSideFirstEvenWhenMirrored) {
  const std::string by_side =
      "><Pixel color='surfacePosition.z > 0 ? vec3(1, 0, 0) : vec3(0, 1, 0)'/></Mesh>";
  for (const char* turn :
       {"orientation='0 0 0'", "orientation='0 180 0'", "scale='-1 1 1'", "scale='1 1 -1'"}) {
    SCOPED_TRACE(turn);
    draw(all_of(one("0 0 0", "1 1 1 0.5",
                    fmt::format("<Mesh mesh='builtin:cube' twoSided='true' {}{}", turn, by_side),
                    20)));
    expect_pixel(0, 0, kBackground / 4.0 + Rgb(0.5, 0.25, 0));
    draw(all_of(one("0 0 0", "1 1 1 0.5",
                    fmt::format("<Mesh mesh='builtin:cube' {}{}", turn, by_side), 20)));
    expect_pixel(0, 0, kBackground / 2.0 + Rgb(0.5, 0, 0));
  }
}

TEST_P(Solids, TrianglesThatCrossShowTheNearerOnEachSideWithTheirOwnColours) {
  const TempFolder folder;
  folder.write("x.obj",
               "v -1 -1 1 1 0 0\nv 1 -1 -1 1 0 0\nv 0 2 0 1 0 0\nv -1 -1 -1 0 1 0\nv 1 -1 1 0 1 "
               "0\nv 0 2 0 0 1 0\nf 1 2 3\nf 4 5 6\n");
  for (const bool reversed : {false, true}) {
    camera.projection = glm::ortho(-32.0F, 32.0F, -32.0F, 32.0F, reversed ? 50.0F : -50.0F,
                                   reversed ? -50.0F : 50.0F);
    depth = reversed ? 0 : 1;
    Playback playback(bytecode(all_of(one("0 0 0", "1 1 1 0.75", "<Mesh mesh='x.obj'/>", 20)), {},
                               folder.path / "x.xml"));
    draw(playback.start().world);
    expect_pixel(-6, -9, kBackground / 16.0 + Rgb(0.75, 0.1875, 0));
    expect_pixel(6, -9, kBackground / 16.0 + Rgb(0.1875, 0.75, 0));
  }
}

using ImageEdges = Studio;
MOTE_TEST_ON_GL_AND_ES(ImageEdges);

// A white disc on clear black.
tools::Image dot() {
  return image_of(32, [](glm::dvec2 uv) {
    return glm::distance(uv, glm::dvec2(0.5)) < 0.3 ? Rgba(1) : Rgba(0);
  });
}

TEST_P(ImageEdges, AClearTexelLendsNoColourNearOrFar) {
  background = Rgba(1);
  renderer.set_texture("dot.png", Canvas::upload(dot()));
  draw("<InitSize size='55'/><Billboard texture='dot.png'/>");
  EXPECT_EQ(covered(), 0);
  const TempFolder folder;
  folder.write("packed.png", "");
  const CompileOptions pack = {.pack = [](const std::filesystem::path&) {
    return DecodedImage{32, 32, dot().pixels};
  }};
  for (const int size : {55, 23, 9, 3}) {
    Playback playback(bytecode(all_of(one("0 0 0", "1", "<Billboard texture='packed.png'/>", size)),
                               pack, folder.path / "x.xml"));
    draw(playback.start().world);
    EXPECT_EQ(covered(), 0) << size;
  }
}

TEST_P(ImageEdges, NoTileShowsItsNeighbourAtAnySize) {
  background = {0, 0, 0, 1};
  for (const int side : {96, 100}) {
    renderer.set_texture("tiles.png", Canvas::upload(image_of(side, [](glm::dvec2 uv) {
                           return glm::all(glm::lessThan(glm::abs(uv - 0.5), glm::dvec2(1.0 / 6)))
                                      ? Rgba(1, 0, 0, 1)
                                      : Rgba(0, 1, 0, 1);
                         })));
    for (const int size : {60, 25, 11, 5, 2}) {
      draw(all_of(
          one("0.3 0.1 0", "1", "<Billboard texture='tiles.png' tiles='3 3' frames='4'/>", size)));
      for (const Rgba& pixel : picture) ASSERT_LE(pixel.g, kTolerance) << side << " at " << size;
      expect_pixel(0, 0, {1, 0, 0});
    }
  }
}

TEST_P(ImageEdges, ATextureThatRepeatsDoesNotLeakAndAPartPastOneGoesOnAsItsWrapSays) {
  renderer.set_texture(
      "ramp.png",
      Canvas::upload(image_of(128, [](glm::dvec2 uv) { return Rgba(uv.x, uv.x > 0.5, 0, 1); })));
  MOTE_GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
  draw(all_of(one("0.4 0 0", "1", "<Billboard texture='ramp.png'/>", 10)));
  EXPECT_EQ(at(-5, 0).g, 0);
  for (const auto& [wrap, red] : {std::pair("", 0.25),
                                  {"wrap='repeat'", 0.25},
                                  {"wrap='mirror'", 0.75},
                                  {"wrap='clamp'", 126.0 / 128}}) {
    draw(all_of(
        one("0.5 0 0", "1", fmt::format("<Billboard texture='ramp.png' uv='0 0 2 2' {}/>", wrap))));
    expect_pixel(8, 0, {red, red > 0.5, 0});
  }
}

TEST_P(ImageEdges, NearestGivesSharpTexels) {
  renderer.set_texture("two.png", Canvas::upload(image_of(
                                      2, [](glm::dvec2 uv) { return Rgba(uv.x > 0.5, 0, 0, 1); })));
  draw("<InitSize size='64'/><Billboard texture='two.png' filter='nearest'/>");
  expect_pixel(-1, 0, {0, 0, 0});
  expect_pixel(0, 0, {1, 0, 0});
}

TEST_P(ImageEdges, ATaperedStripsImageIsStraight) {
  draw(
      "<Beam from='-32 0 0' to='32 0 0' width='64' taper='0.75' repeat='1' "
      "texture='builtin:square'><Pixel color='vec3(uv, 0)'/></Beam>");
  for (const int x : {-20, 0, 20}) {
    const double u = (x + 32.5) / 64;
    expect_pixel(x, 5, {u, 0.5 - 5.5 / (64 - 48 * u), 0});
  }
}

}  // namespace
}  // namespace mote::test::surfaces_tests
