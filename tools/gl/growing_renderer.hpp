// A GlRenderer, with its frame and its textures, that is made anew whenever a view outgrows it.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "tools/gl/gl_objects.hpp"
#include "tools/pictures/image.hpp"
#include "tools/play/frame_capacity.hpp"

namespace mote::tools {

// The loader's context must be current for as long as it lasts.
class GrowingRenderer {
 public:
  // `buffers` is as in GlSettings. Throws BadInput.
  GrowingRenderer(GlLoader loader, std::uint32_t buffers, Excess excess);
  GrowingRenderer(const GrowingRenderer&) = delete;
  GrowingRenderer& operator=(const GrowingRenderer&) = delete;
  ~GrowingRenderer();

  // `name` must have no texture yet.
  void add_texture(const std::string& name, const Image& image);
  void remove_textures();

  // Draws the shadow map, and builds the frame. Fails if GL has lost this frame; the next may
  // succeed. Throws BadInput if it cannot grow.
  Status build(World& world, const Camera& camera, const Camera& sun);
  // Draws what was built, as often as is wanted.
  Status submit(const GlView& view) { return renderer_->submit(*frame_, view); }

  // These tell of the latest build.
  [[nodiscard]] const Frame& frame() const { return *frame_; }
  [[nodiscard]] const ShadowMap& shadows() const { return shadows_; }
  // Of culling, sorting and filling the frame, without the shadows.
  [[nodiscard]] double build_seconds() const { return build_seconds_; }

 private:
  void make_renderer();
  Status build_to_fit(World& world, const Camera& camera, const BuildOptions& options);

  GlLoader loader_;
  gl::Api gl_;
  std::uint32_t buffers_;
  FrameCapacity capacity_;
  std::map<std::string, GLuint> textures_;
  std::optional<GlRenderer> renderer_;
  std::optional<Frame> frame_;
  bool has_shadows_ = false;  // a new renderer has none
  ShadowMap shadows_;
  double build_seconds_ = 0;
};

}  // namespace mote::tools
