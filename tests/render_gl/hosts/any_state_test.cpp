// Finds every switch and every value that a context has by asking GL of each number in turn, so
// that it depends on no list like the renderer's. It is compiled by itself, for <GL/gl.h>.

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>

#include "tests/support/drawn.hpp"
#include "tests/support/log_lines.hpp"
#include "tools/gl/canvas.hpp"

namespace mote::test::any_state_tests {
namespace {

using tools::Canvas;

enum class Profile : std::uint8_t { Compatibility, Core, Es };

constexpr int kSide = 64;
constexpr GLenum kLastName = 0x9596;  // Mesa crashes if it is asked for the UUIDs that follow

bool accepted() { return MOTE_GL(glGetError)() == GL_NO_ERROR; }
void turn(GLenum name, bool on) { (on ? MOTE_GL(glEnable) : MOTE_GL(glDisable))(name); }

GLuint framebuffer_with(GLsizei samples) {
  GLuint framebuffer = 0;
  MOTE_GL(glGenFramebuffers)(1, &framebuffer);
  MOTE_GL(glBindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
  for (const bool is_depth : {false, true}) {
    GLuint storage = 0;
    MOTE_GL(glGenRenderbuffers)(1, &storage);
    MOTE_GL(glBindRenderbuffer)(GL_RENDERBUFFER, storage);
    MOTE_GL(glRenderbufferStorageMultisample)
    (GL_RENDERBUFFER, samples, is_depth ? GL_DEPTH24_STENCIL8 : GL_RGBA16F, kSide, kSide);
    MOTE_GL(glFramebufferRenderbuffer)
    (GL_FRAMEBUFFER, is_depth ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
     storage);
  }
  return framebuffer;
}

// Takes the place of a canvas's, and goes with it.
void make_compatibility_context() {
  constexpr auto kWanted = std::to_array<EGLint>(
      {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
       EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT, EGL_NONE});
  EGLDisplay display = eglGetCurrentDisplay();
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kWanted.data());
  ASSERT_EQ(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), EGL_TRUE);
  eglDestroyContext(display, context);
  MOTE_GL(glIsEnabled)(GL_ALPHA_TEST);
  ASSERT_TRUE(accepted()) << "it is no compatibility context";
}

// Draws into a multisampled target of floats, on which the most state tells.
class AnyState : public testing::TestWithParam<Profile> {
 protected:
  using Picture = std::vector<float>;
  using Snapshot = std::map<std::pair<GLenum, GLuint>, std::vector<float>>;  // by name and index

  void SetUp() override {
    if (GetParam() == Profile::Compatibility) make_compatibility_context();
    resolved_ = framebuffer_with(0);
    target_ = framebuffer_with(4);
    MOTE_GL(glViewport)(0, 0, kSide, kSide);
    ASSERT_TRUE(accepted());
    std::array<float, 1024> room{};
    for (GLenum name = 1; name <= kLastName; ++name) {
      MOTE_GL(glIsEnabled)(name);
      if (accepted()) switches.push_back(name);
      MOTE_GL(glGetFloatv)(name, room.data());
      const bool changes_by_itself = name == GL_TIMESTAMP || name == 0x9049 /* free memory */ ||
                                     (name >= GL_VBO_FREE_MEMORY_ATI && name <= 0x87FD);
      if (accepted() && !changes_by_itself) values_.push_back(name);
    }
    playback_.start();
    start_renderer();
    expected = picture_with([](bool) {});
    ASSERT_GT(std::ranges::max(expected), 2) << "it must have light that clamping would cut";
  }

  void start_renderer() {
    renderer.emplace(GlSettings{.get_proc_address = Canvas::get_proc_address, .log = log.sink()});
  }

  [[nodiscard]] Snapshot snapshot() const {
    Snapshot state;
    const auto note = [&](GLenum name, GLuint index, const auto& ask) {
      std::array<float, 1024> room;  // NOLINT(*-member-init): only the first few are kept
      std::fill_n(room.begin(), 16, 0.0F);
      ask(room.data());
      if (accepted()) state[{name, index}].assign(room.begin(), room.begin() + 16);
    };
    const auto get_floats = MOTE_GL(glGetFloatv);
    for (const GLenum name : values_) note(name, 0, [&](float* to) { get_floats(name, to); });
    for (const GLenum name : switches)
      note(name, 0, [&](float* to) { to[15] = MOTE_GL(glIsEnabled)(name); });
    for (const GLenum name : {GL_BLEND, GL_SCISSOR_TEST})
      note(name, 1, [&](float* to) { *to = MOTE_GL(glIsEnabledi)(name, 1); });
    for (const GLenum name :
         {GL_COLOR_WRITEMASK, GL_BLEND_SRC_RGB, GL_BLEND_EQUATION_RGB, GL_VIEWPORT}) {
      note(name, 1, [&](float* to) {
        std::array<GLint, 4> whole{};
        MOTE_GL(glGetIntegeri_v)(name, 1, whole.data());
        std::ranges::copy(whole, to);
      });
    }
    if (GetParam() == Profile::Compatibility) {
      note(GL_TEXTURE_LOD_BIAS, 1, [&](float* to) {
        MOTE_GL(glGetTexEnvfv)(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, to);
      });
    }
    return state;
  }

  Status draw() {
    const Camera sun = Camera::looking_along(view_.lighting.sun_direction, {}, 40);
    const Result<ShadowMap> cast = renderer->draw_shadows(playback_.world, sun);
    const Result<FrameReport> drawn = renderer->draw(playback_.world, flat_view(), view_);
    return cast ? drawn.error() : cast.error();
  }

  Picture picture_of(const std::function<void()>& act, float farthest = 1) const {
    Canvas::clear({0.2, 0.4, 0.6, 1}, farthest);
    act();
    MOTE_GL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, resolved_);
    MOTE_GL(glBlitFramebuffer)
    (0, 0, kSide, kSide, 0, 0, kSide, kSide, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    MOTE_GL(glBindFramebuffer)(GL_FRAMEBUFFER, resolved_);
    Picture picture(std::size_t{4} * kSide * kSide);
    MOTE_GL(glReadPixels)(0, 0, kSide, kSide, GL_RGBA, GL_FLOAT, picture.data());
    MOTE_GL(glBindFramebuffer)(GL_FRAMEBUFFER, target_);
    EXPECT_TRUE(accepted());
    return picture;
  }

  // `set` is called with true before, and with false afterwards. It may name what GL lacks.
  Picture picture_with(const std::function<void(bool)>& set, bool new_renderer = false) {
    return picture_of([&] {
      set(true);
      accepted();
      const Snapshot before = snapshot();
      if (new_renderer) start_renderer();
      EXPECT_TRUE(draw());
      EXPECT_TRUE(accepted());
      for (const auto& [key, value] : snapshot()) {
        if (value != before.at(key))
          ADD_FAILURE() << fmt::format("{:#x}[{}] has changed", key.first, key.second);
      }
      set(false);
      accepted();
    });
  }

  void expect_refusal(const std::function<void(bool)>& set, const std::string& cause) {
    const Picture empty = picture_of([] {});
    const Picture drawn = picture_of([&] {
      set(true);
      const Status status = draw();
      const GlRenderer another({.get_proc_address = Canvas::get_proc_address, .log = kNoLog});
      set(false);
      for (const Status& each : {status, another.status()}) {
        ASSERT_FALSE(each);
        EXPECT_NE(std::string(each.error().message).find(cause), std::string::npos);
      }
    });
    EXPECT_TRUE(drawn == empty);
    EXPECT_TRUE(picture_with([](bool) {}) == expected);
  }

  Canvas canvas{kSide, kSide, {.es = GetParam() == Profile::Es}};
  LogLines log;
  std::optional<GlRenderer> renderer;
  std::vector<GLenum> switches;
  Picture expected;

 private:
  Playback playback_{project_effect("tests/render_gl/hosts/every_path.xml")};
  GlView view_ = {
      .target = TargetKind::Hdr,
      .lighting = {.ambient = glm::vec3(0.3F), .sun_color = glm::vec3(0.7F), .shadows = true}};
  std::vector<GLenum> values_;
  GLuint resolved_ = 0;
  GLuint target_ = 0;
};
INSTANTIATE_TEST_SUITE_P(, AnyState,
                         testing::Values(Profile::Compatibility, Profile::Core, Profile::Es),
                         [](const auto& each) {
                           return each.param == Profile::Es     ? "Es"
                                  : each.param == Profile::Core ? "Gl"
                                                                : "Compatibility";
                         });

// So that each test and stage would tell, if it were on. A context ignores those that it lacks.
void make_switches_harmful() {
  const std::array<GLubyte, 128> no_pixels{};
  MOTE_GL(glAlphaFunc)(GL_GREATER, 0.5F);
  MOTE_GL(glPolygonStipple)(no_pixels.data());
  MOTE_GL(glFogf)(GL_FOG_DENSITY, 100);
  MOTE_GL(glClipPlane)(GL_CLIP_PLANE0, std::array<GLdouble, 4>{0, 0, 0, -1}.data());
  MOTE_GL(glShadeModel)(GL_FLAT);
  MOTE_GL(glLogicOp)(GL_CLEAR);
  MOTE_GL(glCullFace)(GL_FRONT_AND_BACK);
  MOTE_GL(glScissor)(0, 0, 1, 1);
  MOTE_GL(glStencilFunc)(GL_NEVER, 1, 1);
  MOTE_GL(glDepthFunc)(GL_NEVER);
  MOTE_GL(glPolygonOffset)(1, 1e9F);
  MOTE_GL(glSampleCoverage)(0, GL_FALSE);
  MOTE_GL(glSampleMaski)(0, 0);
  MOTE_GL(glMinSampleShading)(1);
  MOTE_GL(glPrimitiveRestartIndex)(2);
  accepted();
}

TEST_P(AnyState, NoSwitchChangesThePictureOrIsChanged) {
  make_switches_harmful();
  ASSERT_GT(switches.size(), GetParam() == Profile::Compatibility ? 80U : 10U);
  std::erase(switches, GL_MULTISAMPLE);  // it is the game's choice for its target
  const auto flip = [](GLenum name) { turn(name, MOTE_GL(glIsEnabled)(name) == GL_FALSE); };
  const auto flip_all = [&](bool) { std::ranges::for_each(switches, flip); };
  if (picture_with(flip_all, true) == expected) return;
  ADD_FAILURE() << "together they change it";
  for (const GLenum name : switches)
    EXPECT_TRUE(picture_with([&](bool) { flip(name); }) == expected) << fmt::format("{:#x}", name);
}

TEST_P(AnyState, NoValueChangesThePictureOrIsChanged) {
  const auto set_all = [](bool on) {
    for (const GLenum scale : {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE})
      MOTE_GL(glPixelTransferf)(scale, on ? 0.5F : 1);
    for (const GLenum bias : {GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_ALPHA_BIAS})
      MOTE_GL(glPixelTransferf)(bias, on ? 0.25F : 0);
    MOTE_GL(glPixelTransferi)(GL_MAP_COLOR, on ? 1 : 0);
    MOTE_GL(glPixelZoom)(on ? -2 : 1, 1);
    for (const GLenum name :
         {GL_UNPACK_SWAP_BYTES, GL_UNPACK_LSB_FIRST, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,
          GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_IMAGE_HEIGHT})
      MOTE_GL(glPixelStorei)(name, on ? 1 : 0);
    for (GLenum unit = GL_TEXTURE7; unit >= GL_TEXTURE0; --unit) {
      MOTE_GL(glActiveTexture)(unit);
      MOTE_GL(glTexEnvf)(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, on ? 3 : 0);
    }
    for (const GLenum stage : {GL_CLAMP_VERTEX_COLOR, GL_CLAMP_FRAGMENT_COLOR, GL_CLAMP_READ_COLOR})
      MOTE_GL(glClampColor)(stage, on ? GL_TRUE : GL_FIXED_ONLY);
    MOTE_GL(glPolygonMode)(GL_FRONT_AND_BACK, on ? GL_LINE : GL_FILL);
    MOTE_GL(glPolygonMode)(GL_BACK, on ? GL_POINT : GL_FILL);
    MOTE_GL(glProvokingVertex)(on ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
    // The second draw buffer and the second viewport.
    (on ? MOTE_GL(glEnablei) : MOTE_GL(glDisablei))(GL_BLEND, 1);
    MOTE_GL(glBlendFunci)(1, GL_DST_COLOR, GL_ZERO);
    MOTE_GL(glBlendEquationi)(1, GL_MIN);
    MOTE_GL(glColorMaski)(1, GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);
    accepted();
    MOTE_GL(glViewportIndexedf)(1, 1, 2, 3, 4);
    if (accepted()) (on ? MOTE_GL(glEnablei) : MOTE_GL(glDisablei))(GL_SCISSOR_TEST, 1);
  };
  EXPECT_TRUE(picture_with(set_all, true) == expected);
}

TEST_P(AnyState, ADepthRangeThatFallsIsFollowed) {
  MOTE_GL(glDepthRangef)(1, 0);
  const Picture drawn = picture_of([&] { EXPECT_TRUE(draw()); }, 0);
  EXPECT_TRUE(std::ranges::equal(drawn, expected,
                                 [](float a, float b) { return std::abs(a - b) < 0.01F; }));
}

TEST_P(AnyState, ModesThatWouldTakeTheDrawingAreRefused) {
  const char* const version = GetParam() == Profile::Es ? "#version 300 es\n" : "#version 330\n";
  const GLuint program = MOTE_GL(glCreateProgram)();
  for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    const std::array source = {version, stage == GL_VERTEX_SHADER
                                            ? "void main() { gl_Position = vec4(0); }"
                                            : "void main() {}"};
    const GLuint shader = MOTE_GL(glCreateShader)(stage);
    MOTE_GL(glShaderSource)(shader, 2, source.data(), nullptr);
    MOTE_GL(glCompileShader)(shader);
    MOTE_GL(glAttachShader)(program, shader);
  }
  const char* const captured = "gl_Position";
  MOTE_GL(glTransformFeedbackVaryings)(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
  MOTE_GL(glLinkProgram)(program);
  MOTE_GL(glUseProgram)(program);
  GLuint buffer = 0;
  MOTE_GL(glGenBuffers)(1, &buffer);
  MOTE_GL(glBindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
  MOTE_GL(glBufferData)(GL_TRANSFORM_FEEDBACK_BUFFER, 1024, nullptr, GL_STREAM_READ);
  const auto capture = [](bool on) {
    on ? MOTE_GL(glBeginTransformFeedback)(GL_POINTS) : MOTE_GL(glEndTransformFeedback)();
  };
  expect_refusal(capture, "transform feedback");
  EXPECT_EQ(log.size(), 1U);
  const auto capture_and_pause = [&](bool on) {
    capture(on);
    if (on) MOTE_GL(glPauseTransformFeedback)();
  };
  EXPECT_TRUE(picture_with(capture_and_pause) == expected);
  if (GetParam() != Profile::Compatibility) return;

  expect_refusal([](bool on) { on ? MOTE_GL(glNewList)(1, GL_COMPILE) : MOTE_GL(glEndList)(); },
                 "display list");
  std::array<GLuint, 64> hits{};
  MOTE_GL(glSelectBuffer)(hits.size(), hits.data());
  expect_refusal([](bool on) { MOTE_GL(glRenderMode)(on ? GL_SELECT : GL_RENDER); }, "selection");
}

// GL does not tell whether it is on, and a game may well cull its particles so.
TEST_P(AnyState, ConditionalRenderingIsFollowed) {
  GLuint query = 0;
  MOTE_GL(glGenQueries)(1, &query);
  MOTE_GL(glBeginQuery)(GL_ANY_SAMPLES_PASSED, query);
  MOTE_GL(glEndQuery)(GL_ANY_SAMPLES_PASSED);
  const auto hide = [&](bool on) {
    on ? MOTE_GL(glBeginConditionalRender)(query, GL_QUERY_WAIT)
       : MOTE_GL(glEndConditionalRender)();
  };
  EXPECT_TRUE(picture_with(hide) == picture_of([] {}));
  EXPECT_TRUE(picture_with([](bool) {}) == expected);
}

}  // namespace
}  // namespace mote::test::any_state_tests
