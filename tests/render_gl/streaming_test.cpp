// The rings of mapped memory, and what happens when they fill or GL fails.

#include <future>
#include <string_view>
#include <thread>

#include "tests/support/heap.hpp"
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
} watch;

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
  const std::size_t before = heap_allocations();
  MOTE_GL(glDrawArraysInstanced)(mode, first, count, instances);
  watch.driver_allocations += heap_allocations() - before;
}

void draw_elements(GLenum mode, GLsizei count, GLenum type, const void* indices) {
  const std::size_t before = heap_allocations();
  MOTE_GL(glDrawElements)(mode, count, type, indices);
  watch.driver_allocations += heap_allocations() - before;
}

GlFunction watched(const char* function) {
  const std::string_view name = function;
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

TEST_P(Streaming, AShadowMapThatCannotHoldFloatsFallsBackToBytes) {
  watch.framebuffers_to_refuse = 2;
  EXPECT_EQ(GlRenderer({.get_proc_address = watched}).status().error().code, ErrorCode::Graphics);
  watch.framebuffers_to_refuse = 1;
  GlRenderer fallback({.get_proc_address = watched});
  Playback playback(R"(<Effect>
      <Emitter><Burst count="1"/><InitOBB center="0 20 0" size="0"/><InitSize size="6"/><InitColor color="1 1 1 0.5"/>
        <Billboard texture="builtin:square" shadow="true"/></Emitter>
      <Emitter><Burst count="1"/><InitOBB center="0.5 0.5 0" size="0"/><InitSize size="3"/><Billboard texture="builtin:square" lit="true"/></Emitter></Effect>)");
  ASSERT_TRUE(
      fallback.draw_shadows(playback.start().world, Camera::looking_along({0, -1, 0}, {}, 40)));
  view.lighting = {.ambient = {}, .sun_color = glm::vec3(1.5F), .shadows = true};
  draw(playback.world, fallback);
  expect_pixel(0, 0, Rgb(0.5));  // from the side it gets two thirds, and the caster takes half
}

TEST_P(Streaming, DrawingEveryKindNeitherCompilesNorAllocates) {
  GlRenderer loaded({.get_proc_address = watched});
  ASSERT_GT(std::exchange(watch.compiles, 0), 0);
  Playback playback(project_effect("docs/images/kinds.xml"));
  const std::size_t before = heap_allocations();
  for (int frame = 0; frame < 6; ++frame) {
    playback.world.update(0.5);
    EXPECT_TRUE(loaded.draw_shadows(playback.world, Camera::looking_along({0, -1, 0}, {}, 20)));
    EXPECT_TRUE(loaded.draw(playback.world, camera, {.lighting = {.shadows = true}}));
  }
  EXPECT_EQ(heap_allocations() - before, watch.driver_allocations);
  EXPECT_EQ(watch.compiles, 0);
  EXPECT_GT(loaded.stats().draw_calls, 6U * 3);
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

}  // namespace
}  // namespace mote::test::streaming_tests
