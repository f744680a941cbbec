// Draws with real GL and reads the pixels back, once on OpenGL and once on OpenGL ES.
#pragma once

#include <GL/glcorearb.h>
#include <gtest/gtest.h>

#include <functional>

#include "tests/support/drawn.hpp"
#include "tools/gl/canvas.hpp"

namespace mote::test {

using tools::Canvas;
using Rgb = glm::dvec3;
using Rgba = glm::dvec4;

inline constexpr int kSide = 64;
inline constexpr double kTolerance = 2.0 / 255;
inline const Rgb kBackground(0.2, 0.4, 0.6);
inline const std::string kSquare = "<Billboard texture='builtin:square'/>";

// The bottom row first.
using Picture = std::vector<Rgba>;

// In any channel but alpha, of any pixel.
double greatest_difference(const Picture& a, const Picture& b);
double greatest_difference(const Rgb& a, const Rgb& b);

// The colour that `paint` gives for each texel's centre, with (0, 0) at the top left.
tools::Image image_of(int side, const std::function<Rgba(glm::dvec2 uv)>& paint);

// Of the picture's size, with no filter set, as a game that only attaches it leaves it.
GLuint depth_texture(const std::function<float(glm::dvec2 from_middle)>& depth);
inline GLuint depth_texture(float depth) {
  return depth_texture([=](glm::dvec2) { return depth; });
}

// The first camera is flat_view(), so a pixel is a metre. The parameter is true for OpenGL ES.
class Studio : public testing::TestWithParam<bool> {
 protected:
  explicit Studio(TargetKind target = TargetKind::Plain);

  // Each clears, draws and reads back. `xml` is an effect, or the ops of one particle.
  void draw(const std::string& xml);
  FrameReport draw(World& world) { return draw(world, renderer); }
  FrameReport draw(World& world, GlRenderer& with);

  void clear() const { Canvas::clear(background, depth); }
  // Into `picture`. Fails the test if there has been a GL error.
  void read_back();
  void supply(const std::string& name, const Rgba& color, const TextureOptions& options = {});

  // The pixel whose lower left corner is at (x, y), from the middle of the picture.
  [[nodiscard]] Rgb at(int x, int y) const {
    return picture[(kSide / 2 + y) * kSide + kSide / 2 + x];
  }
  void expect_pixel(int x, int y, const Rgb& expected) const;
  // Pixels that are not the background.
  [[nodiscard]] int covered() const;

  Canvas canvas;
  GlRenderer renderer{{.get_proc_address = Canvas::get_proc_address}};
  Camera camera = flat_view();
  GlView view;
  Rgba background{kBackground, 1};
  float depth = 1;
  Picture picture;

 private:
  bool holds_floats_;
};

}  // namespace mote::test

#define MOTE_TEST_ON_GL_AND_ES(Suite)                \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Bool(), \
                           [](const auto& each) { return each.param ? "Es" : "Gl"; })
