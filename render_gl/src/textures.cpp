#include "render_gl/src/textures.hpp"

#include "render_gl/src/builtin_images.hpp"
#include "render_gl/src/host_state.hpp"

namespace mote::gl {

Textures::Textures(const Api& gl) : gl_(gl) {
  const PlainUnpacking unpacking(gl);
  for (std::size_t index = 0; index < kBuiltinTextures.size(); ++index)
    upload(builtin_image(index));
  upload(placeholder_image());
}

Textures::~Textures() { gl_.DeleteTextures(static_cast<GLsizei>(owned_.size()), owned_.data()); }

void Textures::upload(const std::vector<std::uint8_t>& pixels) {
  gl_.GenTextures(1, &owned_.emplace_back());
  gl_.BindTexture(GL_TEXTURE_2D, owned_.back());
  gl_.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, kImageSize, kImageSize, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels.data());
  gl_.GenerateMipmap(GL_TEXTURE_2D);
  gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void Textures::set(TextureId id, GLuint texture) {
  if (texture == 0) {
    supplied_.erase(id);
  } else {
    supplied_[id] = texture;
  }
}

GLuint Textures::find(TextureId id) const {
  if (const auto found = supplied_.find(id); found != supplied_.end()) return found->second;
  for (std::size_t index = 0; index < kBuiltinTextures.size(); ++index) {
    if (id == texture_id(kBuiltinTextures[index])) return owned_[index];
  }
  return 0;
}

}  // namespace mote::gl
