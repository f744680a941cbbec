// The opaque things behind a preview: a sky, a ground, and triangles that stand on it.
#pragma once

#include "tools/gl/gl_objects.hpp"
#include "tools/play/stage.hpp"

namespace mote::tools {

// An sRGB colour as a target of this kind holds it.
glm::vec3 in_target_terms(TargetKind target, const glm::vec3& color);

// A level plane with a faint check of one metre. It fades into whatever was drawn before, or
// under a sky, goes on to the horizon.
struct Ground {
  glm::dvec3 center{0};
  float radius = 20;  // where it has faded to nothing
  double level = 0;   // its y; that of `center` is not used
};

// In sRGB.
struct Sky {
  glm::vec3 horizon{0};
  glm::vec3 zenith{0};
};

struct BackdropView {
  TargetKind target = TargetKind::Plain;  // Plain or Hdr
  Lighting lighting;                      // its `lights` are not used
  std::span<const PointLight> lights;     // Frame::lights of a frame built for the same camera
  ShadowMap shadows;
  std::optional<Sky> sky;
  std::optional<Ground> ground;
  glm::vec3 color{0.5F};  // of the ground, in sRGB
  glm::vec3 triangle_color{0.5F};
  Fog fog;  // in the target's terms; its `max_opacity` and `by_depth` are not used
  float exposure = 1;

  // For the particles that stand before it.
  [[nodiscard]] GlView particle_view() const {
    return {.target = target, .lighting = lighting, .fog = fog, .exposure = exposure};
  }
};

// All but the ground's place, the shadows and the lights. The colour of `fog` is sRGB.
BackdropView backdrop_view(TargetKind target, const Ambience& ambience, const Fog& fog,
                           float exposure);

class Backdrop {
 public:
  // For any current OpenGL 3.3 core context.
  explicit Backdrop(GlLoader loader);
  Backdrop(const Backdrop&) = delete;
  Backdrop& operator=(const Backdrop&) = delete;
  ~Backdrop();

  // They are copied.
  void set_solids(const Solids& solids);

  // Writes colour and depth to the bound framebuffer, and leaves GL's state as it was.
  void draw(const Camera& camera, const BackdropView& view) const;

 private:
  enum class Surface : std::uint8_t { Triangles, Ground, Shadows, Sky, Edge };  // as in the shader

  void set_light(const Camera& camera, const BackdropView& view) const;
  void set_fog(const Camera& camera, const Fog& fog) const;
  void draw_ground(const Camera& camera, const Ground& ground, const Lighting& lighting) const;
  // `to_place` takes its corners to positions from the camera.
  void draw_surface(Surface surface, const glm::dmat4& to_place) const;

  gl::Api gl_;
  GlProgram program_;
  GLuint buffer_ = 0;    // a position and a normal for the ground's corners, then the triangles'
  GLsizei corners_ = 0;  // of the triangles
};

}  // namespace mote::tools
