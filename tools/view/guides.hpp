// What the viewer draws besides the effect: a grid, boxes, and the colours of the overdraw view.
#pragma once

#include <array>
#include <vector>

#include "tools/gl/gl_objects.hpp"

namespace mote::tools {

// A pixel with this many fragments or more takes this sRGB colour.
struct HeatLevel {
  int fragments;
  glm::vec3 color;
};
inline const std::array<HeatLevel, 7> kHeatLevels = {{{1, {0.1F, 0.15F, 0.5F}},
                                                      {2, {0.1F, 0.45F, 0.75F}},
                                                      {4, {0.1F, 0.7F, 0.45F}},
                                                      {8, {0.85F, 0.85F, 0.15F}},
                                                      {16, {1, 0.5F, 0.1F}},
                                                      {32, {0.9F, 0.1F, 0.1F}},
                                                      {64, {1, 1, 1}}}};

// Each call draws into the bound framebuffer, and leaves GL's state as it was, but for the stencil
// function.
class Guides {
 public:
  explicit Guides(GlLoader loader);
  Guides(const Guides&) = delete;
  Guides& operator=(const Guides&) = delete;
  ~Guides();

  // The spacing, in metres, that suits a camera at this distance.
  static double grid_spacing(double distance);

  // On y = 0, or on z = 0 if it is `upright`. It fades out around `center`, has the X, Y and Z axes
  // in red, green and blue, and is hidden by what is in the depth buffer.
  void draw_grid(const Camera& camera, const glm::dvec3& center, double spacing,
                 const glm::vec3& color, bool upright) const;
  void draw_boxes(const Camera& camera, std::span<const WorldBox> boxes) const;
  // Paints each pixel by the count in its stencil. The stencil test must be on.
  void draw_heat() const;

 private:
  struct Vertex {
    glm::vec3 position;
    glm::vec4 color;
  };
  void draw(GLenum mode, const glm::mat4& to_clip, std::span<const Vertex> vertices,
            bool tests_depth = false) const;

  gl::Api gl_;
  GlProgram program_;
  GLuint buffer_ = 0;
};

}  // namespace mote::tools
