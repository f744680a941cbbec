// The game's GL state neither changes the picture nor is changed.

#include <fmt/format.h>

#include <map>
#include <random>

#include "tests/support/studio.hpp"

namespace mote::test::host_state_tests {
namespace {

constexpr GLuint kUnits = 16;

// clang-format off
const std::vector<GLenum> kSwitches = {
    GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_DITHER, GL_POLYGON_OFFSET_FILL, GL_RASTERIZER_DISCARD,
    GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_SCISSOR_TEST, GL_STENCIL_TEST};
const std::vector<GLenum> kDesktopSwitches = {
    GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE5, GL_COLOR_LOGIC_OP, GL_DEPTH_CLAMP, GL_FRAMEBUFFER_SRGB,
    GL_MULTISAMPLE, GL_POLYGON_SMOOTH, GL_PRIMITIVE_RESTART, GL_PROGRAM_POINT_SIZE,
    GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_MASK};
const std::vector<GLenum> kValues = {
    GL_ACTIVE_TEXTURE, GL_ARRAY_BUFFER_BINDING, GL_BLEND_COLOR, GL_BLEND_DST_ALPHA, GL_BLEND_DST_RGB,
    GL_BLEND_EQUATION_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_SRC_RGB,
    GL_COLOR_CLEAR_VALUE, GL_COLOR_WRITEMASK, GL_CULL_FACE_MODE, GL_CURRENT_PROGRAM, GL_DEPTH_FUNC,
    GL_DEPTH_RANGE, GL_DEPTH_WRITEMASK, GL_DRAW_FRAMEBUFFER_BINDING, GL_ELEMENT_ARRAY_BUFFER_BINDING,
    GL_FRONT_FACE, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_POLYGON_OFFSET_UNITS,
    GL_READ_FRAMEBUFFER_BINDING, GL_RENDERBUFFER_BINDING, GL_SCISSOR_BOX, GL_STENCIL_FUNC,
    GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
    GL_VERTEX_ARRAY_BINDING, GL_VIEWPORT};
const std::vector<GLenum> kDesktopValues = {
    GL_LOGIC_OP_MODE, GL_POLYGON_MODE, GL_PRIMITIVE_RESTART_INDEX, GL_PROVOKING_VERTEX,
    GL_UNPACK_SWAP_BYTES};
// clang-format on

GLuint make_program(bool es) {
  const GLuint program = MOTE_GL(glCreateProgram)();
  for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    const std::array source = {
        es ? "#version 300 es\n" : "#version 330 core\n",
        stage == GL_VERTEX_SHADER ? "void main() { gl_Position = vec4(0); }" : "void main() {}"};
    const GLuint shader = MOTE_GL(glCreateShader)(stage);
    MOTE_GL(glShaderSource)(shader, 2, source.data(), nullptr);
    MOTE_GL(glCompileShader)(shader);
    MOTE_GL(glAttachShader)(program, shader);
  }
  MOTE_GL(glLinkProgram)(program);
  return program;
}

GLuint generated(void (*generate)(GLsizei, GLuint*)) {
  GLuint name = 0;
  generate(1, &name);
  return name;
}

class HostState : public Studio {
 protected:
  using Snapshot = std::map<std::string, std::array<GLfloat, 4>>;

  static std::vector<GLenum> for_this_api(std::vector<GLenum> names,
                                          const std::vector<GLenum>& desktop) {
    if (!GetParam()) names.insert(names.end(), desktop.begin(), desktop.end());
    return names;
  }

  static Snapshot snapshot() {
    Snapshot state;
    const auto note = [&](GLenum name, GLuint index = 0) {
      MOTE_GL(glGetFloatv)(name, state[fmt::format("{:#x}[{}]", name, index)].data());
    };
    for (const GLenum name : for_this_api(kSwitches, kDesktopSwitches))
      state[fmt::format("{:#x}", name)][0] = MOTE_GL(glIsEnabled)(name);
    for (const GLenum name : for_this_api(kValues, kDesktopValues)) note(name);
    GLint active = 0;
    MOTE_GL(glGetIntegerv)(GL_ACTIVE_TEXTURE, &active);
    for (GLuint unit = 0; unit < kUnits; ++unit) {
      MOTE_GL(glActiveTexture)(GL_TEXTURE0 + unit);
      note(GL_TEXTURE_BINDING_2D, unit);
      note(GL_SAMPLER_BINDING, unit);
    }
    MOTE_GL(glActiveTexture)(active);
    if (GetParam()) return state;
    std::array<GLboolean, 4> mask{};
    MOTE_GL(glGetBooleani_v)(GL_COLOR_WRITEMASK, 2, mask.data());
    std::ranges::copy(mask, state["third mask"].begin());
    state["third blend"][0] = MOTE_GL(glIsEnabledi)(GL_BLEND, 2);
    return state;
  }

  GLuint below(GLuint limit) {
    return std::uniform_int_distribution<GLuint>(0, limit - 1)(random_);
  }
  GLboolean flag() { return below(2) == 0 ? GL_FALSE : GL_TRUE; }
  GLenum one_of(std::initializer_list<GLenum> choices) {
    return choices.begin()[below(static_cast<GLuint>(choices.size()))];
  }

  void scramble_drawing() {
    for (const GLenum name : for_this_api(kSwitches, kDesktopSwitches))
      (flag() == GL_TRUE ? MOTE_GL(glEnable) : MOTE_GL(glDisable))(name);
    const auto factor = [&] {
      return one_of({GL_ZERO, GL_DST_COLOR, GL_SRC_ALPHA, GL_CONSTANT_COLOR});
    };
    MOTE_GL(glBlendFuncSeparate)(factor(), factor(), factor(), factor());
    MOTE_GL(glBlendEquationSeparate)
    (one_of({GL_MIN, GL_FUNC_SUBTRACT}), one_of({GL_MAX, GL_FUNC_ADD}));
    MOTE_GL(glBlendColor)(flag(), 0.25F, flag(), 0.5F);
    MOTE_GL(glColorMask)(flag(), flag(), flag(), flag());
    MOTE_GL(glDepthFunc)(one_of({GL_NEVER, GL_GREATER, GL_ALWAYS}));
    MOTE_GL(glDepthMask)(flag());
    MOTE_GL(glCullFace)(one_of({GL_FRONT, GL_FRONT_AND_BACK}));
    MOTE_GL(glFrontFace)(one_of({GL_CW, GL_CCW}));
    MOTE_GL(glScissor)(static_cast<GLint>(below(30)), 2, 9, 9);
    MOTE_GL(glStencilFunc)(GL_NEVER, 1, 1);
    MOTE_GL(glPolygonOffset)(1, 1e9F);
    MOTE_GL(glSampleCoverage)(0, GL_FALSE);
    if (GetParam()) return;
    MOTE_GL(glPolygonMode)(GL_FRONT_AND_BACK, one_of({GL_POINT, GL_LINE}));
    MOTE_GL(glLogicOp)(GL_XOR);
    MOTE_GL(glProvokingVertex)(one_of({GL_FIRST_VERTEX_CONVENTION, GL_LAST_VERTEX_CONVENTION}));
    MOTE_GL(glPrimitiveRestartIndex)(below(50));
    MOTE_GL(glColorMaski)(2, flag(), flag(), flag(), flag());
    (flag() == GL_TRUE ? MOTE_GL(glEnablei) : MOTE_GL(glDisablei))(GL_BLEND, 2);
  }

  void scramble_bindings() {
    for (GLuint unit = 0; unit < kUnits; ++unit) {
      MOTE_GL(glActiveTexture)(GL_TEXTURE0 + unit);
      MOTE_GL(glBindTexture)(GL_TEXTURE_2D, flag() * generated(MOTE_GL(glGenTextures)));
      const GLuint sampler = generated(MOTE_GL(glGenSamplers));
      MOTE_GL(glSamplerParameteri)(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
      MOTE_GL(glBindSampler)(unit, flag() * sampler);
    }
    MOTE_GL(glActiveTexture)(GL_TEXTURE0 + below(kUnits));
    MOTE_GL(glUseProgram)(flag() * program_);
    MOTE_GL(glBindVertexArray)(generated(MOTE_GL(glGenVertexArrays)));
    for (const GLenum target : {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_UNPACK_BUFFER}) {
      MOTE_GL(glBindBuffer)(target, flag() * generated(MOTE_GL(glGenBuffers)));
    }
    MOTE_GL(glPixelStorei)(GL_UNPACK_ALIGNMENT, 1 << below(4));
    for (const GLenum name :
         for_this_api({GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS},
                      {GL_UNPACK_SWAP_BYTES})) {
      MOTE_GL(glPixelStorei)(name, static_cast<GLint>(below(3)));
    }
  }

  // Enough for `clear`.
  static void tidy() {
    for (const GLenum name : for_this_api(kSwitches, kDesktopSwitches)) MOTE_GL(glDisable)(name);
    MOTE_GL(glColorMask)(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    MOTE_GL(glDepthMask)(GL_TRUE);
  }

 private:
  std::mt19937 random_{7};
  GLuint program_ = make_program(GetParam());
};
MOTE_TEST_ON_GL_AND_ES(HostState);

TEST_P(HostState, AtRandomThroughInitDrawAndDestroyNeitherMattersNorChanges) {
  Playback playback(project_effect("docs/images/kinds.xml"));
  World& world = playback.run(2).world;
  camera = Camera::look_at({14, 4, 7}, {2, 2, 0}, {});
  view.lighting = {.ambient = glm::vec3(0.3F), .sun_color = glm::vec3(0.7F), .shadows = true};
  const Camera sun = Camera::looking_along(view.lighting.sun_direction, {}, 12);
  ASSERT_TRUE(renderer.draw_shadows(world, sun));
  draw(world);
  ASSERT_GT(covered(), 300);
  const Picture expected = picture;
  RecordProperty("version", reinterpret_cast<const char*>(MOTE_GL(glGetString)(GL_VERSION)));

  for (int round = 0; round < 8; ++round) {
    const auto as_a_guest = [&](const char* what, const std::function<void()>& act) {
      scramble_drawing();
      scramble_bindings();
      const Snapshot before = snapshot();
      ASSERT_EQ(MOTE_GL(glGetError)(), GL_NO_ERROR) << "the test's own";
      act();
      EXPECT_EQ(MOTE_GL(glGetError)(), GL_NO_ERROR) << what;
      for (const auto& [name, value] : snapshot())
        EXPECT_EQ(value, before.at(name)) << what << " changed " << name;
    };
    tidy();
    clear();
    std::optional<GlRenderer> guest;
    as_a_guest("init", [&] {
      guest.emplace(GlSettings{.get_proc_address = Canvas::get_proc_address,
                               .allow_persistent_mapping = round % 2 == 0});
    });
    as_a_guest("shadows", [&] { EXPECT_TRUE(guest->draw_shadows(world, sun)); });
    as_a_guest("draw", [&] { EXPECT_TRUE(guest->draw(world, camera, view)); });
    as_a_guest("destroy", [&] { guest.reset(); });
    read_back();
    EXPECT_TRUE(picture == expected) << "round " << round;
  }
}

TEST_P(HostState, AnAdvancedBlendEquationIsPutBack) {
  MOTE_GL(glBlendEquation)(GL_MULTIPLY_KHR);
  if (MOTE_GL(glGetError)() != GL_NO_ERROR) GTEST_SKIP() << "this context has no advanced blending";
  const Snapshot before = snapshot();
  draw("<InitSize size='8'/>" + kSquare);
  expect_pixel(0, 0, Rgb(1));
  EXPECT_EQ(snapshot(), before);
}

}  // namespace
}  // namespace mote::test::host_state_tests
