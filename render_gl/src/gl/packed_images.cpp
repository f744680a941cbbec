#include "render_gl/src/gl/packed_images.hpp"

#include <algorithm>
#include <utility>

namespace mote::gl {

PackedImages::~PackedImages() {
  for (const auto& [id, image] : images_) gl_.DeleteTextures(1, &image.texture);
}

void PackedImages::offer(const TextureInfo& texture) {
  auto found = images_.find(texture.image);
  if (found == images_.end()) {
    found = images_
                .emplace(texture.image, Image{static_cast<GLsizei>(texture.width),
                                              static_cast<GLsizei>(texture.height),
                                              {texture.pixels.begin(), texture.pixels.end()}})
                .first;
    bytes_ += found->second.bytes();
  }
  found->second.last_view = view_;
}

GLuint PackedImages::texture(ImageId image) {
  Image& own = images_.find(image)->second;
  if (own.pixels.empty()) return own.texture;
  delete_idle();
  const std::vector<std::uint8_t> pixels = std::exchange(own.pixels, {});
  if (std::max(own.width, own.height) <= gl_.integer(GL_MAX_TEXTURE_SIZE))
    own.texture = upload_image(gl_, own.width, own.height, pixels.data());
  return own.texture;
}

void PackedImages::delete_idle() {
  while (bytes_ > budget_) {
    const auto oldest = std::ranges::min_element(
        images_, {}, [](const auto& entry) { return entry.second.last_view; });
    if (view_ - oldest->second.last_view < kIdleViews) return;
    bytes_ -= oldest->second.bytes();
    gl_.DeleteTextures(1, &oldest->second.texture);
    images_.erase(oldest);
  }
}

}  // namespace mote::gl
