// The rings of mapped memory, and what happens when they fill or GL fails.

#include <future>
#include <string_view>
#include <thread>

#include "tests/render_gl/watched_gl.hpp"
#include "tests/support/heap.hpp"

namespace mote::test::streaming_tests {
namespace {

MOTE_TEST_ON_GL_AND_ES(Streaming);

TEST_P(Streaming, AFrameIsBuiltOnOneThreadAndDrawnOnAnotherWhileTheWorldGoesOn) {
  Playback playback(burst(
      1,
      "<InitSize size='8'/><InitColor color='#f00'/><InitVelocity velocity='20 0 0'/>" + kSquare));
  playback.start();
  const FrameMemory memory = *renderer.map();
  Frame frame;
  std::promise<void> built;
  const std::jthread game([&] {
    playback.world.build(camera, memory, frame);
    built.set_value();
    playback.wait(1).world.unload(playback.effect);
  });
  built.get_future().wait();
  clear();
  ASSERT_TRUE(renderer.submit(frame));
  read_back();
  expect_pixel(0, 0, {1, 0, 0});
  EXPECT_EQ(covered(), 64);
}

const std::string kBeam =
    burst(1, "<Beam from='-5 0 0' to='5 0 0' width='2' texture='builtin:square'/>");

// By GL's own word, and not the renderer's.
bool has_buffer_storage() {
  GLint count = 0;
  MOTE_GL(glGetIntegerv)(GL_NUM_EXTENSIONS, &count);
  while (count-- > 0) {
    const std::string_view name =
        reinterpret_cast<const char*>(MOTE_GL(glGetStringi)(GL_EXTENSIONS, count));
    if (name == "GL_ARB_buffer_storage" || name == "GL_EXT_buffer_storage") return true;
  }
  return false;
}

TEST_P(Streaming, TheRingServesManyFramesWithoutWaitingMappedEitherWay) {
  for (const bool persistent : {true, false}) {
    GlRenderer ring(
        {.get_proc_address = watched, .vertex_bytes = 100, .allow_persistent_mapping = persistent});
    Playback playback(kMovingSquare);
    for (int frame = 1; frame <= 20; ++frame) {
      draw(playback.run(1.0 / 60).world, ring);
      expect_pixel(frame, 0, Rgb(1));
      expect_pixel(frame - 2, 0, kBackground);
    }
    EXPECT_EQ(ring.stats().waits, 0U);
    EXPECT_EQ(ring.stats().draw_calls, 20U);
    EXPECT_EQ(ring.stats().persistent_mapping, persistent && has_buffer_storage());
  }
}

TEST_P(Streaming, FramesInFlightKeepTheirOwnVertices) {
  Playback playback(kMovingSquare);
  clear();
  for (int frame = 0; frame < 10; ++frame)
    EXPECT_TRUE(renderer.draw(playback.run(2.0 / 60).world, camera));
  read_back();
  EXPECT_EQ(covered(), 10 * 4);
}

TEST_P(Streaming, AFullVertexBufferDrawsWhatFitsAndReportsTheRest) {
  GlRenderer small(
      {.get_proc_address = watched, .vertex_bytes = 3 * sizeof(BillboardRecord), .index_bytes = 0});
  Playback playback(
      burst(8, "<Init name='position.x' value='4 * id'/><InitSize size='2'/>" + kSquare));
  EXPECT_EQ(draw(playback.start().world, small).skipped, 5U);
  EXPECT_EQ(covered(), 3 * 4);
}

TEST_P(Streaming, AFailedMapOrUnmapOfEitherBufferLosesOneFrameAndIsReported) {
  GlRenderer unlucky({.get_proc_address = watched, .allow_persistent_mapping = false});
  Playback playback(kBeam);
  std::uint64_t lost = 0;
  for (int* countdown : {&watch.maps_before_failure, &watch.unmaps_before_failure}) {
    for (const int buffer : {0, 1}) {
      *countdown = buffer;
      clear();
      EXPECT_EQ(unlucky.draw(playback.start().world, camera).error().code, ErrorCode::Graphics);
      read_back();
      EXPECT_EQ(covered(), 0);
      draw(playback.world, unlucky);
      EXPECT_EQ(covered(), 10 * 2);
      EXPECT_EQ(unlucky.stats().lost_frames, ++lost);
    }
  }
}

TEST_P(Streaming, ARefusedPersistentMapFallsBackToMappingEachFrame) {
  if (!has_buffer_storage()) GTEST_SKIP() << "this context has no buffer storage";
  watch.maps_before_failure = 0;
  GlRenderer fallback({.get_proc_address = watched});
  ASSERT_NE(watch.maps_before_failure, 0) << "it did not try to map";
  draw(Playback(kBeam).start().world, fallback);
  EXPECT_EQ(covered(), 10 * 2);
  EXPECT_FALSE(fallback.stats().persistent_mapping);
}

TEST_P(Streaming, AShadowMapThatCannotHoldFloatsFallsBackToBytes) {
  watch.framebuffers_to_refuse = 2;
  EXPECT_EQ(GlRenderer({.get_proc_address = watched}).status().error().code, ErrorCode::Graphics);
  watch.framebuffers_to_refuse = 1;
  GlRenderer fallback({.get_proc_address = watched});
  Playback playback(kCasterAndReceiver);
  ASSERT_TRUE(
      fallback.draw_shadows(playback.start().world, Camera::looking_along({0, -1, 0}, {}, 40)));
  view.lighting = {.ambient = {}, .sun_color = glm::vec3(1.5F), .shadows = true};
  draw(playback.world, fallback);
  expect_pixel(0, 0, Rgb(0.5));  // from the side it gets two thirds, and the caster takes half
}

TEST_P(Streaming, WithoutRestoringStateItAsksGlNothingAndDrawsTheSame) {
  GlRenderer trusting({.get_proc_address = watched, .restore_state = false});
  Playback playback(project_effect("docs/images/kinds.xml"));
  draw(playback.run(1).world);
  const Picture expected = picture;
  watch.queries = 0;
  draw(playback.world, trusting);
  EXPECT_TRUE(picture == expected);
  EXPECT_EQ(watch.queries, 0);
  EXPECT_TRUE(MOTE_GL(glIsEnabled)(GL_BLEND));
}

// A beam of 250 segments on each row of pixels, four times over: 5.1 MB of vertices and 1.5 MB of
// indices.
const std::string kManySegments = burst(
    256,
    "<Let name='y' value='mod(id, 64) - 31.5'/><Beam from='vec3(-32, y, 0)' to='vec3(32, y, 0)' "
    "segments='250' width='1' texture='builtin:square'/>");

TEST_P(Streaming, BuffersThatAreNotStatedGrowWithNothingLostAndThenStay) {
  Playback playback(kManySegments);
  for (const bool persistent : {true, false}) {
    GlRenderer growing({.get_proc_address = watched, .allow_persistent_mapping = persistent});
    Frame frame;
    const FrameMemory memory = *growing.map();
    std::jthread([&] { playback.start().world.build(camera, memory, frame); }).join();
    EXPECT_GT(frame.report().vertex_bytes, memory.vertices.size());
    EXPECT_GT(frame.report().index_bytes, memory.indices.size());
    EXPECT_EQ(frame.report().drawn, 256U * 250);
    clear();
    ASSERT_TRUE(growing.submit(frame));
    read_back();
    EXPECT_EQ(covered(), kSide * kSide);

    watch.buffers_made = 0;
    for (int again = 0; again < 4; ++again) {
      const std::size_t before = heap_allocations() - watch.driver_allocations;
      EXPECT_EQ(growing.draw(playback.world, camera)->drawn, 256U * 250);
      EXPECT_EQ(heap_allocations() - watch.driver_allocations, before);
      MOTE_GL(glFinish)();
    }
    EXPECT_EQ(watch.buffers_made, 0);
  }
}

TEST_P(Streaming, OneThatIsStatedStaysWhileTheOtherGrows) {
  GlRenderer mixed({.get_proc_address = watched, .index_bytes = 240 * 250 * sizeof(StripRecord)});
  const FrameReport report = draw(Playback(kManySegments).start().world, mixed);
  EXPECT_EQ(report.drawn, 240U * 250);
  EXPECT_TRUE(report.ran_out_of(FrameLimit::Indices) && !report.ran_out_of(FrameLimit::Vertices));
  EXPECT_EQ(covered(), kSide * kSide);
}

TEST_P(Streaming, IfGlRefusesToGrowOneFrameIsLostAndTheNextShowsWhatFits) {
  watch.largest_buffer = 4 << 20;
  GlRenderer cramped({.get_proc_address = watched});
  Playback playback(kManySegments);
  EXPECT_EQ(cramped.draw(playback.start().world, camera).error().code, ErrorCode::OutOfMemory);
  EXPECT_EQ(draw(playback.world, cramped).drawn, (4 << 20) / (2 * 251 * sizeof(StripVertex)) * 250);
  EXPECT_EQ(covered(), kSide * kSide);
  EXPECT_EQ(cramped.stats().lost_frames, 1U);
}

TEST_P(Streaming, TheTableOfMaterialsGrowsUnlessItIsStated) {
  std::string xml = "<Effect>";
  for (int emitter = 0; emitter < 20; ++emitter) {
    xml += "<Emitter><Burst count='1'/><InitSize size='2'/><InitOBB size='0' center='" +
           std::to_string(3 * emitter - 30) + " 0 0'/>";
    for (int variant = 1; variant <= 64; ++variant)
      xml += "<Variant softness='" + std::to_string(64 * emitter + variant) + "'/>";
    xml += "<Billboard texture='" + std::to_string(emitter) + "'/></Emitter>";
    supply(std::to_string(emitter), {emitter / 20.0, 1, 0, 1});
  }
  Playback playback(xml + "</Effect>");
  draw(playback.start().world);
  for (int emitter = 0; emitter < 20; ++emitter)
    expect_pixel(3 * emitter - 30, 0, {emitter / 20.0, 1, 0});

  GlRenderer stated({.get_proc_address = watched, .frame = {.max_materials = 1024}});
  Frame frame;
  playback.world.build(camera, *stated.map(), frame);
  EXPECT_EQ(stated.submit(frame).error().code, ErrorCode::InvalidArgument);
}

TEST_P(Streaming, TheRingGrowsToTheViewsInFlightUnlessItIsStated) {
  Playback playback(kMovingSquare);
  const auto after_60_views = [&](std::size_t lag, std::optional<std::uint32_t> buffers) {
    watch = {.gpu_lag = lag};
    GlRenderer ring(
        {.get_proc_address = watched, .vertex_bytes = 100, .index_bytes = 0, .buffers = buffers});
    for (int turn = 0; turn < 60; ++turn) {
      draw(playback.start().world, ring);
      EXPECT_EQ(covered(), 4);
    }
    return std::pair<std::uint64_t, std::uint64_t>(ring.stats().buffers, ring.stats().waits);
  };
  using Counts = std::pair<std::uint64_t, std::uint64_t>;
  EXPECT_EQ(after_60_views(8, std::nullopt), Counts(9, 0));  // two frames of four views
  EXPECT_EQ(after_60_views(8, 3), Counts(3, 60 - 3));
  EXPECT_EQ(after_60_views(1000, std::nullopt), Counts(48, 60 - 48));
}

}  // namespace
}  // namespace mote::test::streaming_tests
