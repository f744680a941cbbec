// With several samples, a pixel is shaded though its middle is outside the triangle.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "tests/render_gl/framebuffers.hpp"
#include "tests/support/studio.hpp"

namespace mote::test {
namespace {

class Multisampling : public Studio {
 protected:
  Multisampling() { background = {0, 0, 0, 1}; }

  // As `draw`, with four samples a pixel.
  void draw_smoothly(const std::string& xml) {
    GLint plain = 0;
    MOTE_GL(glGetIntegerv)(GL_DRAW_FRAMEBUFFER_BINDING, &plain);
    const GLuint sampled = new_framebuffer(GL_RGBA8, 4);
    clear();
    Playback playback(xml.starts_with("<Effect") ? xml : burst(1, xml));
    EXPECT_TRUE(renderer.draw(playback.start().world, camera, view));
    blit_color(sampled, plain);
    MOTE_GL(glBindFramebuffer)(GL_FRAMEBUFFER, plain);
    read_back();
  }

  // The surface is green, and red where `share` is outside 0 to 1.
  static std::string alarm(const std::string& share) {
    return fmt::format("<Pixel color='abs({} - 0.5) > 0.502 ? vec3(1, 0, 0) : vec3(0, 1, 0)'/>",
                       share);
  }

  void expect_soft_edges_and_no_red() const {
    EXPECT_GT(std::ranges::count_if(picture,
                                    [](const Rgba& each) { return each.g > 0.1 && each.g < 0.9; }),
              10);
    EXPECT_EQ(std::ranges::count_if(picture, [](const Rgba& each) { return each.r > 0; }), 0);
  }
};
MOTE_TEST_ON_GL_AND_ES(Multisampling);

TEST_P(Multisampling, UvStaysInsideTheSurface) {
  for (const char* op :
       {"Billboard", "Mesh mesh='builtin:cube' axis='1 2 3'", "Ring normal='0 0 1'"}) {
    SCOPED_TRACE(op);
    const std::string name(op, std::strcspn(op, " "));
    draw_smoothly(
        fmt::format("<InitSize size='21'/><Init name='rotation' value='25'/><{} "
                    "texture='builtin:square'>{}</{}>",
                    op, alarm("uv.y"), name));
    expect_soft_edges_and_no_red();
  }
}

TEST_P(Multisampling, AStripsColoursStayBetweenThoseOfItsEnds) {
  draw_smoothly(
      burst(2,
            "<Init name='position' value='vec3(3.3 * id, 1.7 * id, 0)'/><InitSize size='30'/>"
            "<Init name='color' value='vec4(id, 1, 1, 1)'/><Ribbon texture='builtin:square'>" +
                alarm("particleColor.r") + "</Ribbon>"));
  expect_soft_edges_and_no_red();
}

// Derivatives of a centroid would pick other levels along the diagonal.
TEST_P(Multisampling, NoSeamShowsBetweenTriangles) {
  for (const char* step : {"", "<Pixel uv='2 * uv'/>"}) {
    const std::string ops = fmt::format(
        "<InitSize size='50'/><Init name='rotation' value='10'/>"
        "<Billboard texture='builtin:hexes' wrap='repeat'>{}</Billboard>",
        step);
    draw(ops);
    const Picture expected = picture;
    draw_smoothly(ops);
    for (int y = -16; y < 16; ++y) {
      for (int x = -16; x < 16; ++x)
        expect_pixel(x, y, expected[(kSide / 2 + y) * kSide + kSide / 2 + x]);
    }
  }
}

}  // namespace
}  // namespace mote::test
