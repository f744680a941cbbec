#define GL_GLEXT_PROTOTYPES
#include "tools/photographer.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>

#include "tools/failure.hpp"

namespace mote::tools {
namespace {

// Of the framebuffer that is bound for reading, bottom row first.
std::vector<glm::vec3> read_floats(glm::ivec2 size) {
  std::vector<glm::vec3> pixels(static_cast<std::size_t>(size.x) * size.y);
  MOTE_GL(glReadPixels)(0, 0, size.x, size.y, GL_RGB, GL_FLOAT, pixels.data());
  return pixels;
}

float greatest(const glm::vec3& color) { return std::max({color.r, color.g, color.b}); }

bool holds(const FrameSettings& have, const FrameSettings& needed) {
  return have.max_blocks >= needed.max_blocks && have.max_layers >= needed.max_layers &&
         have.max_materials >= needed.max_materials && have.sort_bytes >= needed.sort_bytes;
}

}  // namespace

Photographer::Photographer(PhotoSettings settings)
    : settings_(std::move(settings)),
      canvas_(settings_.size.x, settings_.size.y),
      gl_(load_gl(Canvas::get_proc_address)),
      scene_(gl_, settings_.size, settings_.hdr ? GL_RGBA16F : GL_RGBA8, true),
      capacity_{
          .get_proc_address = Canvas::get_proc_address, .buffers = 1, .shadow_map_size = 512} {
  const TargetKind target = settings_.hdr ? TargetKind::Hdr : TargetKind::Plain;
  backdrop_view_ = {.target = target,
                    .lighting = preview_lighting(target, settings_.ambient, settings_.sun),
                    .color = settings_.ground_color,
                    .triangle_color = settings_.scene_color};
  if (settings_.ground || !settings_.scene.empty()) {
    backdrop_.emplace(Canvas::get_proc_address, settings_.scene);
    opaque_.emplace(gl_, settings_.size, GL_RGBA8, true);
  }
  if (settings_.hdr) {
    tone_mapper_.emplace(Canvas::get_proc_address);
    toned_.emplace(gl_, settings_.size, GL_RGBA8);
  }
}

void Photographer::add_texture(std::string_view name, const Image& image) {
  textures_.emplace(name, Canvas::upload(image));
  renderer_.reset();
}

// A renderer's buffers have a fixed size, so a frame that outgrows them gets a new renderer.
void Photographer::fit_renderer(const FrameReport& needs) {
  // A view that culls or mingles differently may choose the larger record.
  const std::size_t vertex_bytes =
      (needs.vertex_bytes / sizeof(BillboardRecord) + 1) * sizeof(QuadRecord);
  if (renderer_ && vertex_bytes <= capacity_.vertex_bytes &&
      needs.index_bytes <= capacity_.index_bytes && holds(capacity_.frame, sizing_.settings())) {
    return;
  }
  capacity_.vertex_bytes = std::max(capacity_.vertex_bytes, vertex_bytes + vertex_bytes / 2);
  capacity_.index_bytes = std::max(capacity_.index_bytes, 2 * needs.index_bytes);
  capacity_.frame = sizing_.settings();
  renderer_.emplace(capacity_);
  require(renderer_->status());
  for (const auto& [name, texture] : textures_) renderer_->set_texture(name, texture);
}

void Photographer::draw(World& world, const Camera& camera, const glm::vec3& background) {
  GlView view = {.target = backdrop_view_.target, .lighting = backdrop_view_.lighting};
  scene_.bind();
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, scene_.framebuffer());
  Canvas::clear({in_target_terms(view.target, background), 1});
  if (backdrop_) {
    backdrop_->draw(camera, backdrop_view_);
    opaque_->bind();
    const glm::ivec2 size = settings_.size;
    MOTE_GL(glBlitFramebuffer)
    (0, 0, size.x, size.y, 0, 0, size.x, size.y, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    scene_.bind();
    view.depth_texture = opaque_->depth();
  }
  require(renderer_->draw(world, camera, view));
}

void Photographer::develop() {
  if (!tone_mapper_) return;
  toned_->bind();
  tone_mapper_->draw(scene_.color(), scene_.size(), *settings_.hdr);
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, toned_->framebuffer());
}

// What shows of a white background and not of a black one is what gets through. That holds for
// every blend, where the target's own alpha would miss those that add or darken. Light that covers
// nothing gets the least opacity that can carry it, so over black the result is exact.
Image Photographer::shoot_transparent(World& world, const Camera& camera) {
  const glm::ivec2 size = settings_.size;
  draw(world, camera, glm::vec3(1));
  const std::vector<glm::vec3> on_white = read_floats(size);
  draw(world, camera, glm::vec3(0));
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

Image Photographer::shoot(World& world, const Framing& framing) {
  const Camera camera = framing.camera();
  const Frame& frame = sizing_.build(world, camera, {.cull = false}).frame();
  fit_renderer(frame.report());
  backdrop_view_.lights = frame.lights();
  backdrop_view_.shadows =
      required(renderer_->draw_shadows(world, framing.sun(backdrop_view_.lighting.sun_direction)));
  if (settings_.ground)
    backdrop_view_.ground = {framing.look(), static_cast<float>(2.5 * framing.depth()),
                             *settings_.ground};
  if (!settings_.background) return shoot_transparent(world, camera);

  draw(world, camera, *settings_.background);
  develop();
  Image image = canvas_.read();
  for (std::size_t alpha = 3; alpha < image.pixels.size(); alpha += 4) image.pixels[alpha] = 255;
  return image;
}

}  // namespace mote::tools
