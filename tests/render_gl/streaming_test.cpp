// The rings of mapped memory, and what happens when they fill or GL fails.

#include <algorithm>
#include <future>
#include <set>
#include <string_view>
#include <thread>

#include "tests/support/heap.hpp"
#include "tests/support/log_lines.hpp"
#include "tests/support/studio.hpp"

namespace mote::test::streaming_tests {
namespace {

// What the functions that `watched` hands out have seen, and what they are to refuse.
struct Watch {
  int compiles = 0;
  int queries = 0;
  std::size_t driver_allocations = 0;  // its own compiler's, when it first draws in some state
  int maps_before_failure = -1;
  int unmaps_before_failure = -1;
  int framebuffers_to_refuse = 0;
  int buffers_made = 0;
  GLint64 largest_buffer = INT64_MAX;
  int images_uploaded = 0;
  // The GPU seems not to have passed the last `gpu_lag` fences, until it is waited for.
  std::vector<GLsync> fences;
  std::size_t gpu_lag = 0;
  std::optional<std::set<std::vector<GLint>>> draw_states;  // kept if it is there
} watch;

// What a driver may compile a shader anew for.
void note_draw_state() {
  if (!watch.draw_states) return;
  std::vector<GLint> state;
  for (const GLenum name : {GL_CURRENT_PROGRAM, GL_DRAW_FRAMEBUFFER_BINDING, GL_DEPTH_TEST,
                            GL_DEPTH_FUNC, GL_CULL_FACE, GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB})
    MOTE_GL(glGetIntegerv)(name, &state.emplace_back());
  watch.draw_states->insert(state);
}

void compile_shader(GLuint shader) {
  ++watch.compiles;
  MOTE_GL(glCompileShader)(shader);
}

void link_program(GLuint program) {
  ++watch.compiles;
  MOTE_GL(glLinkProgram)(program);
}

void get_integers(GLenum name, GLint* values) {
  ++watch.queries;
  MOTE_GL(glGetIntegerv)(name, values);
}

void* map_range(GLenum target, GLintptr offset, GLsizeiptr bytes, GLbitfield access) {
  return watch.maps_before_failure-- == 0
             ? nullptr
             : MOTE_GL(glMapBufferRange)(target, offset, bytes, access);
}

GLboolean unmap(GLenum target) {
  const GLboolean kept = MOTE_GL(glUnmapBuffer)(target);
  return watch.unmaps_before_failure-- == 0 ? GL_FALSE : kept;
}

GLenum check_framebuffer(GLenum target) {
  return watch.framebuffers_to_refuse-- > 0 ? GL_FRAMEBUFFER_UNSUPPORTED
                                            : MOTE_GL(glCheckFramebufferStatus)(target);
}

void draw_instances(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
  note_draw_state();
  const std::size_t before = heap_allocations();
  MOTE_GL(glDrawArraysInstanced)(mode, first, count, instances);
  watch.driver_allocations += heap_allocations() - before;
}

void draw_elements(GLenum mode, GLsizei count, GLenum type, const void* indices) {
  note_draw_state();
  const std::size_t before = heap_allocations();
  MOTE_GL(glDrawElements)(mode, count, type, indices);
  watch.driver_allocations += heap_allocations() - before;
}

void make_buffers(GLsizei count, GLuint* buffers) {
  watch.buffers_made += count;
  MOTE_GL(glGenBuffers)(count, buffers);
}

void get_buffer_size(GLenum target, GLenum name, GLint64* size) {
  MOTE_GL(glGetBufferParameteri64v)(target, name, size);
  if (*size > watch.largest_buffer) *size = 0;
}

void make_mipmaps(GLenum target) {
  ++watch.images_uploaded;
  MOTE_GL(glGenerateMipmap)(target);
}

GLsync make_fence(GLenum condition, GLbitfield flags) {
  GLsync fence = MOTE_GL(glFenceSync)(condition, flags);
  if (watch.gpu_lag != 0) watch.fences.push_back(fence);
  if (watch.fences.size() > watch.gpu_lag) watch.fences.erase(watch.fences.begin());
  return fence;
}

GLenum wait_for_fence(GLsync fence, GLbitfield flags, GLuint64 patience) {
  if (watch.gpu_lag == 0) return MOTE_GL(glClientWaitSync)(fence, flags, patience);
  if (patience == 0 && std::ranges::count(watch.fences, fence) != 0) return GL_TIMEOUT_EXPIRED;
  MOTE_GL(glFinish)();
  return GL_ALREADY_SIGNALED;
}

GlFunction watched(const char* function) {
  const std::string_view name = function;
  if (name == "glGenBuffers") return reinterpret_cast<GlFunction>(make_buffers);
  if (name == "glGetBufferParameteri64v") return reinterpret_cast<GlFunction>(get_buffer_size);
  if (name == "glGenerateMipmap") return reinterpret_cast<GlFunction>(make_mipmaps);
  if (name == "glFenceSync") return reinterpret_cast<GlFunction>(make_fence);
  if (name == "glClientWaitSync") return reinterpret_cast<GlFunction>(wait_for_fence);
  if (name == "glCompileShader") return reinterpret_cast<GlFunction>(compile_shader);
  if (name == "glLinkProgram") return reinterpret_cast<GlFunction>(link_program);
  if (name == "glDrawArraysInstanced") return reinterpret_cast<GlFunction>(draw_instances);
  if (name == "glDrawElements") return reinterpret_cast<GlFunction>(draw_elements);
  if (name == "glCheckFramebufferStatus") return reinterpret_cast<GlFunction>(check_framebuffer);
  if (name == "glGetIntegerv") return reinterpret_cast<GlFunction>(get_integers);
  if (name == "glMapBufferRange") return reinterpret_cast<GlFunction>(map_range);
  if (name == "glUnmapBuffer") return reinterpret_cast<GlFunction>(unmap);
  return Canvas::get_proc_address(function);
}

struct Streaming : Studio {
  Streaming() { watch = {}; }
};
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

const std::string kMovingSquare =
    burst(1, "<InitVelocity velocity='60 0 0'/><InitSize size='2'/>" + kSquare);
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

// A half-clear square that shades a lit one from above.
const std::string kCasterAndReceiver = R"(<Effect>
      <Emitter><Burst count="1"/><InitOBB center="0 20 0" size="0"/><InitSize size="6"/><InitColor color="1 1 1 0.5"/>
        <Billboard texture="builtin:square" shadow="true"/></Emitter>
      <Emitter><Burst count="1"/><InitOBB center="0.5 0.5 0" size="0"/><InitSize size="3"/><Billboard texture="builtin:square" lit="true"/></Emitter></Effect>)";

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

TEST_P(Streaming, DrawingEveryKindNeitherCompilesNorAllocates) {
  GlRenderer loaded({.get_proc_address = watched, .buffers = 3});
  ASSERT_GT(std::exchange(watch.compiles, 0), 0);
  Playback playback(project_effect("docs/images/kinds.xml"));
  ASSERT_TRUE(loaded.warm_up(playback.world, playback.effect, camera));
  watch.driver_allocations = 0;
  const std::uint64_t warming_calls = loaded.stats().draw_calls;
  const std::size_t before = heap_allocations();
  for (int frame = 0; frame < 6; ++frame) {
    playback.world.update(0.5);
    EXPECT_TRUE(loaded.draw_shadows(playback.world, Camera::looking_along({0, -1, 0}, {}, 20)));
    EXPECT_TRUE(loaded.draw(playback.world, camera, {.lighting = {.shadows = true}}));
  }
  EXPECT_EQ(heap_allocations() - before, watch.driver_allocations);
  EXPECT_EQ(watch.compiles, 0);
  EXPECT_GT(loaded.stats().draw_calls - warming_calls, 6U * 3);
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

TEST_P(Streaming, MisuseIsRefusedWithACause) {
  EXPECT_EQ(renderer.submit(Frame()).error().code, ErrorCode::InvalidArgument);
  World world;
  GlRenderer shadowless({.get_proc_address = watched, .shadow_map_size = 0});
  EXPECT_EQ(shadowless.draw_shadows(world, camera).error().code, ErrorCode::InvalidArgument);
  EXPECT_TRUE(shadowless.draw(world, camera, {.lighting = {.shadows = true}}));
  GlRenderer unloaded({.get_proc_address = [](const char*) -> GlFunction { return nullptr; }});
  EXPECT_EQ(unloaded.status().error().code, ErrorCode::Unsupported);
  EXPECT_FALSE(unloaded.draw(world, camera));
}

TEST_P(Streaming, ARingHasUpTo256Buffers) {
  const auto code_with = [](std::uint32_t buffers) {
    const GlRenderer ring(
        {.get_proc_address = watched, .vertex_bytes = 100, .index_bytes = 0, .buffers = buffers});
    return ring.status().error().code;
  };
  EXPECT_EQ(code_with(256), ErrorCode::None);
  for (const std::uint32_t buffers : {0U, 257U, 1'000'000U})
    EXPECT_EQ(code_with(buffers), ErrorCode::InvalidArgument) << buffers;
}

TEST_P(Streaming, AFrameThatOutgrowsWhatWasSubmittedNeedsANewMap) {
  Playback playback(kMovingSquare);
  Frame frame;
  playback.start().world.build(camera, *renderer.map(), frame);
  ASSERT_TRUE(renderer.submit(frame));
  std::vector<std::byte> elsewhere(1000);
  Playback(burst(9, kSquare)).start().world.build(camera, {elsewhere}, frame);
  EXPECT_EQ(renderer.submit(frame).error().code, ErrorCode::InvalidArgument);
}

TEST_P(Streaming, OnlyTheFrameThatTheLatestMapHoldsIsTakenAndEachCauseIsLoggedOnce) {
  LogLines lines;
  GlRenderer own({.get_proc_address = watched, .buffers = 1, .log = lines.sink()});
  Playback playback(kMovingSquare);
  World& world = playback.start().world;
  Frame frame;
  Frame other;
  const auto expect_refused = [&](const Frame& given, const std::string& cause) {
    clear();
    EXPECT_EQ(own.submit(given).error().message, cause);
    EXPECT_EQ(own.submit_shadows(given).error().message, cause);
    read_back();
    EXPECT_EQ(covered(), 0);
    EXPECT_EQ(std::ranges::count(lines, "cannot submit a frame: " + cause), 1);
  };
  const std::string too_old = "the frame was not built between the latest map and its first submit";

  ASSERT_TRUE(own.map());
  std::vector<std::byte> elsewhere(100);
  world.build(camera, {elsewhere}, frame);
  expect_refused(frame, "the frame was not built into the memory from map");
  world.build(camera, *renderer.map(), frame);
  expect_refused(frame, "the frame was built for another renderer");
  world.build(camera, *own.map(), frame);
  const FrameMemory memory = *own.map();
  expect_refused(frame, too_old);
  world.build(camera, memory, frame);
  world.build(camera, memory, other);
  expect_refused(frame, "another frame was built into the latest map's memory");

  ASSERT_TRUE(own.submit(other));
  read_back();
  EXPECT_EQ(covered(), 4);
  EXPECT_EQ(world.build(camera, memory, other).drawn, 0U) << "that memory is GL's by now";
  expect_refused(other, too_old);
  EXPECT_EQ(lines.size(), 4U);
}

TEST_P(Streaming, WithNoLogARefusalGoesToStandardErrorOnceUnlessItIsSilenced) {
  testing::internal::CaptureStderr();
  GlRenderer silent({.get_proc_address = watched, .log = kNoLog});
  for (GlRenderer* each : {&silent, &renderer, &renderer}) each->submit(Frame());
  const GlRenderer unmade({});
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "mote: cannot submit a frame: the frame was not built into the memory from map\n"
            "mote: cannot make a renderer: the renderer needs get_proc_address\n");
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

TEST_P(Streaming, AfterWarmingUpADrawUsesNoStateThatIsNewToTheDriver) {
  GlRenderer loading({.get_proc_address = watched});
  Playback playback(project_effect("docs/images/kinds.xml"));
  const EffectId grenade = *playback.world.load(project_effect("effects/grenade.xml"));
  playback.world.play(grenade);
  Camera reversed = camera;
  reversed.projection[2][2] *= -1;
  reversed.projection[3][2] *= -1;
  for (const Camera& each : {camera, reversed}) {
    watch.draw_states.emplace();
    for (const EffectId effect : {playback.effect, grenade})
      ASSERT_TRUE(loading.warm_up(playback.world, effect, each));
    const auto warmed = std::exchange(*watch.draw_states, {});
    ASSERT_TRUE(loading.draw_shadows(playback.wait(0.5).world, camera));
    ASSERT_TRUE(loading.draw(playback.world, each, {.build = {.cull = false}}));
    EXPECT_GE(watch.draw_states->size(), 4U);
    EXPECT_TRUE(std::ranges::includes(warmed, *watch.draw_states));
  }
}

TEST_P(Streaming, WarmingUpManyEffectsAddsNoBuffer) {
  watch.gpu_lag = 1000;
  GlRenderer loading({.get_proc_address = watched});
  Playback playback(kMovingSquare);
  for (int turn = 0; turn < 10; ++turn)
    ASSERT_TRUE(loading.warm_up(playback.world, playback.effect, camera));
  EXPECT_EQ(loading.stats().buffers, 3U);
  EXPECT_EQ(loading.stats().waits, 0U);
}

TEST_P(Streaming, ABuiltInTextureIsPaintedOnceWhenItIsFirstDrawnOrWarmedUp) {
  GlRenderer lazy({.get_proc_address = watched});
  EXPECT_EQ(std::exchange(watch.images_uploaded, 0), 1) << "the placeholder";
  Playback square(kMovingSquare);
  for (int twice = 0; twice < 2; ++twice) draw(square.start().world, lazy);
  EXPECT_EQ(std::exchange(watch.images_uploaded, 0), 1);

  Playback two(burst(1, "<Billboard texture='builtin:disc'/><Trail texture='builtin:spark'/>"));
  ASSERT_TRUE(lazy.warm_up(two.world, two.effect, camera));
  EXPECT_EQ(std::exchange(watch.images_uploaded, 0), 2);
  draw(two.run(0.1).world, lazy);
  EXPECT_EQ(watch.images_uploaded, 0);
  EXPECT_EQ(lazy.warm_up(two.world, {}, camera).error().code, ErrorCode::StaleHandle);
}

TEST_P(Streaming, WarmingUpDrawsEachKindAndChangesNeitherThePictureNorTheShadows) {
  Playback playback(kCasterAndReceiver);
  ASSERT_TRUE(
      renderer.draw_shadows(playback.start().world, Camera::looking_along({0, -1, 0}, {}, 40)));
  const EffectId kinds = *playback.world.load(
      bytecode(burst(1,
                     "<Billboard blend='multiply'/><Mesh mesh='builtin:cube' shadow='true'/>"
                     "<Trail blend='subtractive'/>")));
  const std::uint64_t before = renderer.stats().draw_calls;
  clear();
  ASSERT_TRUE(renderer.warm_up(playback.world, kinds, camera));
  read_back();
  EXPECT_EQ(covered(), 0);
  // The mesh casts a shadow, and each shader has a form for one texture and one for many.
  EXPECT_EQ(renderer.stats().draw_calls - before, 2 * (4U + 1));

  view.lighting = {.ambient = {}, .sun_color = glm::vec3(1.5F), .shadows = true};
  draw(playback.world);
  expect_pixel(0, 0, Rgb(0.5));
}

}  // namespace
}  // namespace mote::test::streaming_tests
