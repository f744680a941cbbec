// Cameras, culling, depth, and several views of one step.

#include <fmt/format.h>

#include <glm/ext/matrix_clip_space.hpp>

#include "tests/support/studio.hpp"

namespace mote::test::views_tests {
namespace {

using glm::dvec3;

class Views : public Studio {
 protected:
  // The steps of `draw`, up to submitting.
  FrameReport build(World& world, const BuildOptions& options = {}) {
    const Result<FrameMemory> memory = renderer.map();
    EXPECT_TRUE(memory);
    return world.build(camera, *memory, frame, options);
  }

  FrameReport draw_with(World& world, const BuildOptions& options) {
    clear();
    const FrameReport report = build(world, options);
    EXPECT_TRUE(renderer.submit(frame, view));
    read_back();
    return report;
  }

  Frame frame;
};
MOTE_TEST_ON_GL_AND_ES(Views);

// Each reaches well beyond its particles' positions.
TEST_P(Views, CullingNeverChangesThePicture) {
  const std::string moving = "<InitVelocity velocity='20 0 0'/>";
  const std::vector<std::string> kinds = {
      "<InitSize size='4'/><SizeAge size='1 + 4 * age'/><Billboard $/>",
      "<InitSize size='4'/><InitRotation spin='80'/><Billboard aspect='0.2' pivot='0 1' $/>",
      "<InitSize size='reach'/><Sprite normal='0.3 0.3 1' $/>",
      moving + "<InitSize size='2'/><Streak stretch='1' $/>",
      "<Init name='position.y' value='3 * id'/><Ribbon width='reach' $/>",
      moving + "<Trail width='3' duration='0.9' taper='-4' tailColor='1' $/>",
      "<InitSize size='2'/><Mesh mesh='builtin:cube' scale='1 9 1' direction='1 0.2 0' $/>",
      "<Beam to='vec3(0, reach, 0)' width='2' segments='9' jitter='9' $/>",
      "<Beam to='0 30 0' width='3' sheets='3' forks='8' forkLength='1' $/>"};
  for (std::string ops : kinds) {
    SCOPED_TRACE(ops);
    ops.replace(ops.find('$'), 1, "texture='builtin:square'");
    Playback playback(burst(3, ops, "<Param name='reach' value='1'/>"));
    playback.world.set(playback.instance, "reach", 20.0F);
    playback.run(1, 10);
    int views_culled = 0;
    int views_covered = 0;
    for (int step = -24; step <= 24; ++step) {
      for (const Camera& each :
           {Camera{{4 * step, 0, 0}, glm::mat3(1), flat_view().projection},
            Camera::look_at({0, 5, 50}, {std::sin(step / 8.0), 5, 50 - std::cos(step / 8.0)},
                            {})}) {
        camera = each;
        draw_with(playback.world, {.cull = false});
        const Picture whole = picture;
        views_culled += draw_with(playback.world, {}).culled != 0 ? 1 : 0;
        ASSERT_TRUE(picture == whole) << "step " << step;
        views_covered += picture != Picture(picture.size(), picture[0]) ? 1 : 0;
      }
    }
    EXPECT_GT(views_culled, 20);
    EXPECT_GT(views_covered, 20);
  }
}

// Red 4 m behind a plane at z = 0, and green 4 m before it. They overlap in the middle.
const std::string kTwoDepths =
    burst(2,
          "<Init name='position' value='vec3(8 * id - 4, 0, 8 * id - 4)'/><InitSize "
          "size='16'/><InitColor color='vec4(1 - id, id, 0, 0.5)'/>" +
              kSquare);
const Rgb kRed(1, 0, 0);
const Rgb kGreen(0, 1, 0);

Rgb half_over(const Rgb& behind, const Rgb& color) { return (behind + color) / 2.0; }

TEST_P(Views, OpaqueGeometryHidesWhatIsBehindItInEveryProjectionAndDepthIsNotWritten) {
  for (const glm::mat4& projection :
       {glm::perspective(1.2F, 1.0F, 1.0F, 99.0F), glm::perspective(1.2F, 1.0F, 99.0F, 1.0F),
        glm::ortho(-32.0F, 32.0F, -32.0F, 32.0F, 1.0F, 99.0F),
        glm::ortho(-32.0F, 32.0F, -32.0F, 32.0F, 99.0F, 1.0F)}) {
    camera = {.position = {0, 0, 45}, .projection = projection};
    const auto put_wall_at = [&](float distance) {
      const glm::vec4 clip = projection * glm::vec4(0, 0, -distance, 1);
      depth = clip.z / clip.w / 2 + 0.5F;
    };
    put_wall_at(45);
    draw(kTwoDepths);
    expect_pixel(-8, 0, kBackground);
    expect_pixel(0, 0, half_over(kBackground, kGreen));

    put_wall_at(90);
    draw(kTwoDepths);
    expect_pixel(0, 0, half_over(half_over(kBackground, kRed), kGreen));
    std::string nearest_first = kTwoDepths;
    draw(nearest_first.insert(nearest_first.find("texture"), "reverse='true' "));
    expect_pixel(0, 0, half_over(half_over(kBackground, kGreen), kRed));
  }
}

TEST_P(Views, TheGameCanDrawItsGlassBetweenTwoRangesOfDepth) {
  Playback playback(kTwoDepths);
  clear();
  build(playback.start().world);
  EXPECT_TRUE(renderer.submit(frame, {.depths = {.nearest = 0}}));
  read_back();
  expect_pixel(0, 0, half_over(kBackground, kRed));
  expect_pixel(8, 0, kBackground);

  Canvas::clear({0, 0, 1, 1});
  EXPECT_TRUE(renderer.submit(frame, {.depths = {.farthest = 0}}));
  read_back();
  expect_pixel(0, 0, half_over({0, 0, 1}, kGreen));
  expect_pixel(-8, 0, {0, 0, 1});
}

TEST_P(Views, RangesThatMeetDrawEverythingOnceAndCutStripsWhereTheyCross) {
  Playback playback(R"(<Effect><Emitter><Burst count="1"/><InitColor color="0.5 0 0"/>
      <Beam from="-20 0 -10" to="20 0 10" width="4" blend="additive" texture="builtin:square"/></Emitter>
      <Emitter><Burst count="1"/><InitColor color="0 0.5 0"/><InitSize size="9"/><Billboard blend="additive" texture="builtin:square"/></Emitter></Effect>)");
  draw(playback.start().world);
  const Picture whole = picture;
  clear();
  build(playback.world);
  EXPECT_TRUE(renderer.submit(frame, {.depths = {.nearest = 0}}));
  read_back();
  expect_pixel(-10, 0, kBackground + Rgb(0.5, 0, 0));
  expect_pixel(10, 0, kBackground);
  EXPECT_TRUE(renderer.submit(frame, {.depths = {.farthest = 0}}));
  read_back();
  EXPECT_TRUE(picture == whole);
}

TEST_P(Views, RangesOfRecordsThatMeetGiveTheWholePicture) {
  std::string xml = "<Effect>";
  for (const char* op :
       {"<Billboard blend='additive'/>", "<Streak/>", "<Mesh mesh='builtin:cube'/>",
        "<Mesh mesh='builtin:figure' scale='2'/>", "<Ring segments='4'/>",
        "<Billboard blend='distort'><Pixel distort='0.1 0'/></Billboard>",
        "<Billboard><Pixel color='vec3(uv, id / 4)'/></Billboard>"}) {
    xml += std::string(R"(<Emitter><Burst count="4"/><InitOBB size="30"/><InitSize size="12"/>
        <InitColor color="0 0 0 0.5 .. 1 1 1 0.5"/>)") +
           op + "</Emitter>";
  }
  Playback playback(xml + "</Effect>");
  draw(playback.start().world);
  const Picture whole = picture;
  clear();
  build(playback.world);
  for (std::uint64_t first = 0; first < frame.report().drawn; first += 3) {
    EXPECT_TRUE(renderer.submit(frame, {.records = {first, first + 3}}));
    read_back();
    EXPECT_TRUE(first != 0 || picture != whole);
  }
  EXPECT_TRUE(picture == whole);
}

TEST_P(Views, EachHalfOfASplitScreenIsSortedForItselfWithNoSecondSimulation) {
  Playback playback(kTwoDepths);
  const std::uint64_t hash = playback.start().world.state_hash();
  clear();
  for (const int half : {0, 1}) {
    MOTE_GL(glViewport)(half * kSide / 2, 0, kSide / 2, kSide);
    EXPECT_TRUE(renderer.draw(playback.world,
                              Camera::look_at({0, 0, 60 - 120 * half}, {}, {.aspect = 0.5})));
  }
  read_back();
  expect_pixel(-16, 0, half_over(half_over(kBackground, kRed), kGreen));
  expect_pixel(16, 0, half_over(half_over(kBackground, kGreen), kRed));
  EXPECT_EQ(playback.world.state_hash(), hash);
}

TEST_P(Views, AMirrorShowsTheSameFacesOfAMeshReflected) {
  view.lighting = {
      .ambient = glm::vec3(0.2F), .sun_color = glm::vec3(0.8F), .sun_direction = {-0.6, 0, -0.8}};
  const std::string cube =
      "<InitOBB center='10 0 0' size='0'/><InitSize size='8'/><Mesh mesh='builtin:cube' "
      "lit='true'/>";
  camera.orientation[0] *= -1;
  draw(cube);
  expect_pixel(-10, 0, Rgb(0.84));
  camera = flat_view();
  camera.projection[0] *= -1;
  draw(cube);
  expect_pixel(-10, 0, Rgb(0.84));
}

TEST_P(Views, TheScissorCountsOnlyWhenItIsAskedFor) {
  Playback playback(burst(1, "<InitSize size='64'/>" + kSquare));
  for (const bool keep : {true, false}) {
    clear();
    MOTE_GL(glEnable)(GL_SCISSOR_TEST);
    MOTE_GL(glScissor)(3, 4, 5, 6);
    EXPECT_TRUE(renderer.draw(playback.start().world, camera, {.keep_scissor_and_stencil = keep}));
    MOTE_GL(glDisable)(GL_SCISSOR_TEST);
    read_back();
    EXPECT_EQ(covered(), keep ? 5 * 6 : kSide * kSide);
  }
}

}  // namespace
}  // namespace mote::test::views_tests
