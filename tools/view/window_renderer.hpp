// Draws the viewer's picture into part of the window.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "tools/gl/backdrop.hpp"
#include "tools/gl/preview_renderer.hpp"
#include "tools/gl/tone_mapper.hpp"
#include "tools/view/guides.hpp"
#include "tools/view/orbit.hpp"
#include "tools/view/player.hpp"

namespace mote::tools {

// Particles collide with either ground. A solid one also takes light and shadow, and hides what is
// beneath it.
enum class GroundKind : std::uint8_t { None, Grid, Solid };

struct DisplaySettings {
  Ambience ambience = {.background = {0.09F, 0.1F, 0.12F}};
  GroundKind ground = GroundKind::Grid;
  bool hdr = false;
  ToneSettings tone;  // its exposure holds without `hdr` too
  Fog fog;            // its colour is sRGB
  bool bounds = false;
  bool overdraw = false;
  int coarseness = 1;  // window pixels to a drawn one, each way
};

// Pixels of the window's framebuffer, from its bottom left.
struct Viewport {
  glm::ivec2 corner{0};
  glm::ivec2 size{1};

  [[nodiscard]] float aspect() const {
    return static_cast<float>(size.x) / static_cast<float>(size.y);
  }
};

struct DisplayReport {
  FrameReport frame;
  double build_seconds = 0;  // of culling, sorting and filling
  // In the overdraw view: fragments a pixel, which count up to 255.
  double mean_overdraw = 0;
  int peak_overdraw = 0;
};

// The window's context must be current for as long as it lasts.
class WindowRenderer {
 public:
  // `scene` has three corners for each triangle.
  explicit WindowRenderer(std::span<const glm::vec3> scene);

  // These replace all the earlier ones.
  void set_textures(const std::map<std::string, Image>& images);

  DisplayReport draw(Player& player, const Orbit& orbit, const Viewport& viewport,
                     const DisplaySettings& settings);

 private:
  void fit_solids(const Props& props);
  void fit_targets(glm::ivec2 size, bool hdr);
  void draw_picture(const Orbit& orbit, const Viewport& viewport, const DisplaySettings& settings,
                    const BackdropView& backdrop);
  void draw_overdraw(const Viewport& viewport, const BackdropView& backdrop, DisplayReport& report);
  void bind_window(const Viewport& viewport) const;

  gl::Api gl_;
  std::vector<glm::vec3> scene_corners_;
  std::optional<Props> props_;  // that the backdrop has
  Backdrop backdrop_;
  Guides guides_;
  ToneMapper tone_mapper_;
  std::optional<GlTarget> scene_;
  std::optional<GlTarget> opaque_;  // a copy of the backdrop's depth, for `softness`
  bool scene_is_hdr_ = false;
  PreviewRenderer renderer_;
};

}  // namespace mote::tools
