#include "tools/view/window_renderer.hpp"

#include <algorithm>
#include <numeric>

#include "tools/view/window.hpp"

namespace mote::tools {
namespace {

constexpr std::uint32_t kBuffers = 4;  // for two frames, each with the sun's view and the camera's

// It sees all the boxes.
Camera sun_camera(std::span<const WorldBox> boxes, const glm::vec3& direction) {
  WorldBox all = boxes.empty() ? WorldBox() : boxes[0];
  for (const WorldBox& box : boxes)
    all = {glm::min(all.low, box.low), glm::max(all.high, box.high)};
  const double radius = std::clamp(glm::distance(all.low, all.high) / 2, 0.01, 1e6);
  return Camera::looking_along(direction, (all.low + all.high) / 2.0, static_cast<float>(radius));
}

void blit(glm::ivec2 size, const Viewport& to, GLbitfield what) {
  const glm::ivec2 end = to.corner + to.size;
  WINDOW_GL(glBlitFramebuffer)
  (0, 0, size.x, size.y, to.corner.x, to.corner.y, end.x, end.y, what, GL_NEAREST);
}

}  // namespace

WindowRenderer::WindowRenderer(std::span<const glm::vec3> scene)
    : gl_(load_gl(Window::get_proc_address)),
      scene_corners_(scene.begin(), scene.end()),
      backdrop_(Window::get_proc_address),
      guides_(Window::get_proc_address),
      tone_mapper_(Window::get_proc_address),
      renderer_(Window::get_proc_address, kBuffers, Excess::LeftOut) {}

void WindowRenderer::set_textures(const std::map<std::string, Image>& images) {
  renderer_.remove_textures();
  for (const auto& [name, image] : images) renderer_.add_texture(name, image);
}

void WindowRenderer::fit_solids(const Props& props) {
  if (props_ == props) return;
  props_ = props;
  Solids solids = solids_of(props);
  solids.add_flat(scene_corners_);
  backdrop_.set_solids(solids);
}

void WindowRenderer::fit_targets(glm::ivec2 size, bool hdr) {
  if (scene_ && scene_->size() == size && scene_is_hdr_ == hdr) return;
  scene_.emplace(gl_, size, hdr ? GL_RGBA16F : GL_RGBA8, DepthBuffer::With);
  opaque_.emplace(gl_, size, GL_RGBA8, DepthBuffer::With);
  scene_is_hdr_ = hdr;
}

void WindowRenderer::bind_window(const Viewport& viewport) const {
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  gl_.Viewport(viewport.corner.x, viewport.corner.y, viewport.size.x, viewport.size.y);
}

void WindowRenderer::draw_picture(const Orbit& orbit, const Viewport& viewport,
                                  const DisplaySettings& settings, const BackdropView& backdrop) {
  const Camera& camera = renderer_.frame().camera();
  const glm::ivec2 size = glm::max(viewport.size / settings.coarseness, 1);
  fit_targets(size, settings.hdr);
  scene_->bind();
  const glm::vec4 background(
      in_target_terms(backdrop.target, settings.ambience.background) * backdrop.exposure, 1);
  const float farthest = 1;
  gl_.ClearBufferfv(GL_COLOR, 0, &background.r);
  gl_.ClearBufferfv(GL_DEPTH, 0, &farthest);
  backdrop_.draw(camera, backdrop);
  if (settings.ground != GroundKind::None) {
    const bool on_dark = glm::dot(settings.ambience.background, glm::vec3(1)) < 1.5F;
    guides_.draw_grid(camera, orbit.target, Guides::grid_spacing(orbit.distance),
                      in_target_terms(backdrop.target, glm::vec3(on_dark ? 0.7F : 0.1F)));
  }

  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, scene_->framebuffer());
  opaque_->bind();
  blit(size, {.size = size}, GL_DEPTH_BUFFER_BIT);
  scene_->bind();
  GlView view = backdrop.particle_view();
  view.depth_texture = opaque_->depth();
  renderer_.submit(view);

  bind_window(viewport);
  if (settings.hdr) {
    tone_mapper_.draw(scene_->color(), size, settings.tone);
  } else {
    blit(size, viewport, GL_COLOR_BUFFER_BIT);
  }
}

// The stencil counts every fragment that is shaded, however faint.
void WindowRenderer::draw_overdraw(const Viewport& viewport, const BackdropView& backdrop,
                                   DisplayReport& report) {
  bind_window(viewport);
  WINDOW_GL(glClear)(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  backdrop_.draw(renderer_.frame().camera(), backdrop);
  gl_.Enable(GL_STENCIL_TEST);
  WINDOW_GL(glStencilFunc)(GL_ALWAYS, 0, 0xFF);
  WINDOW_GL(glStencilOp)(GL_KEEP, GL_KEEP, GL_INCR);
  renderer_.submit({.keep_scissor_and_stencil = true});
  WINDOW_GL(glStencilOp)(GL_KEEP, GL_KEEP, GL_KEEP);
  guides_.draw_heat();
  gl_.Disable(GL_STENCIL_TEST);

  std::vector<std::uint8_t> counts(static_cast<std::size_t>(viewport.size.x) * viewport.size.y);
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  gl_.PixelStorei(GL_PACK_ALIGNMENT, 1);
  WINDOW_GL(glReadPixels)
  (viewport.corner.x, viewport.corner.y, viewport.size.x, viewport.size.y, GL_STENCIL_INDEX,
   GL_UNSIGNED_BYTE, counts.data());
  report.mean_overdraw =
      std::accumulate(counts.begin(), counts.end(), 0.0) / static_cast<double>(counts.size());
  report.peak_overdraw = std::ranges::max(counts);
}

DisplayReport WindowRenderer::draw(Player& player, const Orbit& orbit, const Viewport& viewport,
                                   const DisplaySettings& settings) {
  const Camera camera = orbit.camera(viewport.aspect());
  const std::vector<WorldBox> boxes = player.boxes();
  const TargetKind target =
      settings.hdr && !settings.overdraw ? TargetKind::Hdr : TargetKind::Plain;
  const Ambience& ambience = settings.ambience;
  BackdropView backdrop =
      backdrop_view(target, ambience, settings.fog, settings.hdr ? 1 : settings.tone.exposure);
  if (!ambience.ground_color) backdrop.color = glm::mix(ambience.background, backdrop.color, 0.4F);
  fit_solids(player.props());
  if (settings.ground == GroundKind::Solid)
    backdrop.ground = {orbit.target, static_cast<float>(3 * orbit.distance)};

  const Camera sun = sun_camera(boxes, backdrop.lighting.sun_direction);
  if (!renderer_.build(player.world(), camera, sun)) return {};  // the next frame may succeed
  backdrop.shadows = renderer_.shadows();
  backdrop.lights = renderer_.frame().lights();

  DisplayReport report = {renderer_.frame().report(), renderer_.build_seconds()};
  settings.overdraw ? draw_overdraw(viewport, backdrop, report)
                    : draw_picture(orbit, viewport, settings, backdrop);
  if (settings.bounds) guides_.draw_boxes(camera, boxes);
  return report;
}

}  // namespace mote::tools
