#include "tools/render/offscreen_renderer.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>

#include "tools/common/failure.hpp"

namespace mote::tools {
namespace {

// Of the framebuffer that is bound for reading, bottom row first.
std::vector<glm::vec3> read_floats(glm::ivec2 size) {
  std::vector<glm::vec3> pixels(static_cast<std::size_t>(size.x) * size.y);
  MOTE_GL(glReadPixels)(0, 0, size.x, size.y, GL_RGB, GL_FLOAT, pixels.data());
  return pixels;
}

float greatest(const glm::vec3& color) { return std::max({color.r, color.g, color.b}); }

}  // namespace

OffscreenRenderer::OffscreenRenderer(PhotoSettings settings)
    : settings_(std::move(settings)),
      canvas_(settings_.size.x, settings_.size.y),
      gl_(load_gl(Canvas::get_proc_address)),
      scene_(gl_, settings_.size, settings_.hdr ? GL_RGBA16F : GL_RGBA8, DepthBuffer::With),
      renderer_(Canvas::get_proc_address, PreviewUse::Picture) {
  const TargetKind target = settings_.hdr ? TargetKind::Hdr : TargetKind::Plain;
  backdrop_view_ = backdrop_view(target, settings_.ambience, settings_.fog, settings_.exposure);
  if (settings_.transparent) backdrop_view_.sky.reset();
  if (backdrop_view_.sky || settings_.ground || !settings_.solids.corners.empty()) {
    backdrop_.emplace(Canvas::get_proc_address);
    backdrop_->set_solids(settings_.solids);
    opaque_.emplace(gl_, settings_.size, GL_RGBA8, DepthBuffer::With);
  }
  if (settings_.hdr) {
    tone_mapper_.emplace(Canvas::get_proc_address);
    toned_.emplace(gl_, settings_.size, GL_RGBA8);
  }
}

void OffscreenRenderer::draw(const glm::vec3& background) {
  GlView view = backdrop_view_.particle_view();
  scene_.bind();
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, scene_.framebuffer());
  Canvas::clear({in_target_terms(view.target, background), 1});
  if (backdrop_) {
    backdrop_->draw(renderer_.frame().camera(), backdrop_view_);
    opaque_->bind();
    const glm::ivec2 size = settings_.size;
    MOTE_GL(glBlitFramebuffer)
    (0, 0, size.x, size.y, 0, 0, size.x, size.y, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    scene_.bind();
    view.depth_texture = opaque_->depth();
  }
  require(renderer_.submit(view));
}

void OffscreenRenderer::develop() {
  if (!tone_mapper_) return;
  toned_->bind();
  tone_mapper_->draw(scene_.color(), scene_.size(), *settings_.hdr);
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, toned_->framebuffer());
}

// What shows of a white background and not of a black one is what gets through. That holds for
// every blend, where the target's own alpha would miss those that add or darken. Light that covers
// nothing gets the least opacity that can carry it, so over black the result is exact.
Image OffscreenRenderer::shoot_transparent() {
  const glm::ivec2 size = settings_.size;
  draw(glm::vec3(1));
  const std::vector<glm::vec3> on_white = read_floats(size);
  draw(glm::vec3(0));
  const std::vector<glm::vec3> on_black = read_floats(size);
  develop();
  const std::vector<glm::vec3> shown = read_floats(size);

  return paint_image(size.x, size.y, [&](int x, int y) {
    const std::size_t at = static_cast<std::size_t>(size.y - 1 - y) * size.x + x;
    const glm::vec3 light = in_target_terms(backdrop_view_.target, shown[at]);
    const float covered = greatest(1.0F - (on_white[at] - on_black[at]));
    const float alpha = std::min(std::max(greatest(light), covered), 1.0F);
    if (!(alpha > 0)) return Pixel(0);
    const glm::vec3 color = settings_.hdr ? glm::convertLinearToSRGB(light / alpha) : light / alpha;
    return Pixel(glm::vec4(color, alpha) * 255.0F + 0.5F);
  });
}

Image OffscreenRenderer::shoot(World& world, const Framing& framing) {
  require(
      renderer_.build(world, framing.camera(), framing.sun(backdrop_view_.lighting.sun_direction)));
  backdrop_view_.lights = renderer_.frame().lights();
  backdrop_view_.shadows = renderer_.shadows();
  if (settings_.ground)
    backdrop_view_.ground = {framing.look(), static_cast<float>(2.5 * framing.depth()),
                             *settings_.ground};
  if (settings_.transparent) return shoot_transparent();

  draw(settings_.ambience.background * settings_.exposure);
  develop();
  Image image = canvas_.read();
  for (std::size_t alpha = 3; alpha < image.pixels.size(); alpha += 4) image.pixels[alpha] = 255;
  return image;
}

}  // namespace mote::tools
