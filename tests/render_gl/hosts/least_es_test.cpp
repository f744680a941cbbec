// The renderer keeps to what OpenGL ES 3.0 and WebGL 2 allow. tests/web has it in a real browser.

#include "tests/render_gl/hosts/least_es.hpp"

namespace mote::test::least_es_tests {
namespace {

// With no depth buffer, and leaves it bound.
GLuint framebuffer_of(std::initializer_list<GLenum> formats, GLsizei samples = 0) {
  GLuint framebuffer = 0;
  MOTE_GL(glGenFramebuffers)(1, &framebuffer);
  MOTE_GL(glBindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
  GLenum attachment = GL_COLOR_ATTACHMENT0;
  for (const GLenum format : formats) {
    GLuint storage = 0;
    MOTE_GL(glGenRenderbuffers)(1, &storage);
    MOTE_GL(glBindRenderbuffer)(GL_RENDERBUFFER, storage);
    MOTE_GL(glRenderbufferStorageMultisample)(GL_RENDERBUFFER, samples, format, kSide, kSide);
    MOTE_GL(glFramebufferRenderbuffer)(GL_FRAMEBUFFER, attachment++, GL_RENDERBUFFER, storage);
  }
  EXPECT_EQ(MOTE_GL(glCheckFramebufferStatus)(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
  return framebuffer;
}

GLint integer(GLenum name) {
  GLint value = 0;
  MOTE_GL(glGetIntegerv)(name, &value);
  return value;
}

class LeastEs : public Studio {
 protected:
  LeastEs() { pretence = {}; }

  GlRenderer& start(bool web, bool restores = true) {
    pretence.web = web;
    least_.emplace(
        GlSettings{.get_proc_address = least_es, .restore_state = restores, .log = kNoLog});
    EXPECT_TRUE(least_->status());
    return *least_;
  }

  Playback every_path{project_effect("tests/render_gl/hosts/every_path.xml")};

 private:
  std::optional<GlRenderer> least_;
};
INSTANTIATE_TEST_SUITE_P(, LeastEs, testing::Values(true), [](const auto&) { return "Es"; });

TEST_P(LeastEs, WebGlDrawsTheSameAndUploadsOnlyWhatTheFrameHas) {
  World& world = every_path.start().world;
  draw(world);
  ASSERT_GT(covered(), 1000);
  const Picture expected = picture;

  pretence.unpacking = {{kFlipY, 1}, {kPremultiply, 1}};
  GlRenderer& web = start(true);
  ASSERT_TRUE(web.warm_up(world, every_path.effect, camera));
  for (int frame = 0; frame < 5; ++frame) {
    pretence.bytes_uploaded = 0;
    const FrameReport report = draw(world, web);
    EXPECT_TRUE(picture == expected);
    EXPECT_EQ(pretence.bytes_uploaded, report.vertex_bytes + report.index_bytes);
  }
  EXPECT_EQ(pretence.unpacking[kFlipY] + pretence.unpacking[kPremultiply], 2);
}

TEST_P(LeastEs, WebGlsBuffersGrowAndLeaveTheGamesVertexArrayAlone) {
  GlRenderer& web = start(true, false);
  std::array<GLuint, 2> names{};
  MOTE_GL(glGenVertexArrays)(1, &names[0]);
  MOTE_GL(glGenBuffers)(1, &names[1]);
  MOTE_GL(glBindVertexArray)(names[0]);
  MOTE_GL(glBindBuffer)(GL_ELEMENT_ARRAY_BUFFER, names[1]);

  Playback playback(
      burst(256,
            "<Let name='y' value='mod(id, 64) - 31.5'/><Beam from='vec3(-32, y, 0)' "
            "to='vec3(32, y, 0)' segments='250' width='1' texture='builtin:square'/>"));
  playback.start();
  for (int frame = 0; frame < 2; ++frame) {
    const FrameReport report = draw(playback.world, web);
    EXPECT_GT(report.vertex_bytes, 4U << 20);
    EXPECT_GT(report.index_bytes, 1U << 20);
    EXPECT_EQ(covered(), kSide * kSide);
  }
  MOTE_GL(glBindVertexArray)(names[0]);
  EXPECT_EQ(integer(GL_ELEMENT_ARRAY_BUFFER_BINDING), static_cast<GLint>(names[1]));
}

TEST_P(LeastEs, WebGlRefusesBothKindsOfConstantInOneBlendAndDrawsTheRest) {
  Playback playback(R"(<Effect>
      <Emitter><Burst count="1"/><InitSize size="40"/>
        <Billboard srcBlend="CONSTANT_COLOR" dstBlend="ONE_MINUS_CONSTANT_ALPHA" blendColor="1 0 0 1"/></Emitter>
      <Emitter><Burst count="1"/><InitSize size="4"/><Billboard texture="builtin:square" layer="1"/></Emitter></Effect>)");
  clear();
  const Result<FrameReport> drawn = start(true).draw(playback.start().world, camera);
  read_back();
  ASSERT_FALSE(drawn);
  EXPECT_EQ(drawn.error().code, ErrorCode::Unsupported);
  EXPECT_EQ(covered(), 16);
}

TEST_P(LeastEs, TheGamesOtherDrawBuffersAreLeftAlone) {
  constexpr std::array<GLenum, 3> kBuffers = {GL_COLOR_ATTACHMENT0, GL_NONE, GL_COLOR_ATTACHMENT2};
  framebuffer_of({GL_RGBA8, GL_RGBA8, GL_RGBA8});
  MOTE_GL(glDrawBuffers)(kBuffers.size(), kBuffers.data());
  const glm::vec4 color(background);
  MOTE_GL(glClearBufferfv)(GL_COLOR, 2, &color.r);
  draw(every_path.start().world, start(false));
  EXPECT_GT(covered(), 1000);
  for (GLenum index = 0; index < kBuffers.size(); ++index)
    EXPECT_EQ(integer(GL_DRAW_BUFFER0 + index), static_cast<GLint>(kBuffers[index]));
  MOTE_GL(glReadBuffer)(GL_COLOR_ATTACHMENT2);
  read_back();
  EXPECT_EQ(covered(), 0);
}

TEST_P(LeastEs, ATargetOfFullFloatsIsRefusedAndOneOfHalvesIsNot) {
  GlRenderer& least = start(false);
  World& world = every_path.start().world;
  framebuffer_of({GL_RGBA16F});
  EXPECT_TRUE(least.draw(world, camera, {.target = TargetKind::Hdr}));
  framebuffer_of({GL_RGBA32F});
  const Result<FrameReport> drawn = least.draw(world, camera, {.target = TargetKind::Hdr});
  ASSERT_FALSE(drawn);
  EXPECT_NE(std::string(drawn.error().message).find("EXT_float_blend"), std::string::npos);
}

TEST_P(LeastEs, ATextureOfFullFloatsIsNotFiltered) {
  GlRenderer& least = start(false);
  const GLuint texture = Canvas::upload(image_of(1, [](glm::dvec2) { return Rgba(1); }));
  const std::array<glm::vec4, 2> texels = {{{1, 0, 0, 1}, {0, 1, 0, 1}}};
  MOTE_GL(glTexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA32F, 2, 1, 0, GL_RGBA, GL_FLOAT, texels.data());
  least.set_texture("wide.png", texture);
  Playback playback(burst(1, "<InitSize size='32'/><Billboard texture='wide.png'/>"));
  draw(playback.start().world, least);
  expect_pixel(-1, 0, {1, 0, 0});
  expect_pixel(0, 0, {0, 1, 0});
}

// OpenGL ES resolves samples only into the very same format.
TEST_P(LeastEs, DistortionReadsAMultisampledTargetOfEachFormat) {
  GlRenderer& least = start(false);
  Playback playback(burst(
      1,
      "<InitSize size='32'/><InitColor color='0.5 0.5 0.5'/><Billboard texture='builtin:square' "
      "blend='distort'><Pixel distort='vec2(0.1, 0)'/></Billboard>"));
  playback.start();
  const GLint canvas_framebuffer = integer(GL_DRAW_FRAMEBUFFER_BINDING);
  background = Rgba(1);
  const auto copy = [](GLuint from, GLuint to) {
    MOTE_GL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, from);
    MOTE_GL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, to);
    MOTE_GL(glBlitFramebuffer)
    (0, 0, kSide, kSide, 0, 0, kSide, kSide, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    MOTE_GL(glBindFramebuffer)(GL_FRAMEBUFFER, to);
  };
  for (const GLenum format : {GL_R8, GL_RG8, GL_RGB8, GL_RGB565, GL_RGB10_A2, GL_RGBA8, GL_R16F,
                              GL_RG16F, GL_R11F_G11F_B10F}) {
    const GLuint resolved = framebuffer_of({format});
    const GLuint sampled = framebuffer_of({format}, 4);
    clear();
    EXPECT_TRUE(least.draw(playback.world, camera));
    copy(sampled, resolved);
    copy(resolved, canvas_framebuffer);
    read_back();
    EXPECT_NEAR(at(0, 0).r, 0.5, format == GL_RGB565 ? 1.0 / 31 : kTolerance) << std::hex << format;
  }
}

}  // namespace
}  // namespace mote::test::least_es_tests
