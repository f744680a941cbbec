#include "render_gl/src/gl/textures.hpp"

#include <algorithm>

#include "runtime/src/base/log_line.hpp"

namespace mote::gl {

GLuint make_texture(const Api& gl, GLenum format, GLsizei width, GLsizei height, GLenum filter,
                    const void* pixels) {
  GLuint texture = 0;
  gl.GenTextures(1, &texture);
  gl.BindTexture(GL_TEXTURE_2D, texture);
  gl.TexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), width, height, 0, GL_RGBA,
                format == GL_RGBA8 ? GL_UNSIGNED_BYTE : GL_FLOAT, pixels);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, static_cast<GLint>(filter));
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                   filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

Textures::Textures(const Api& gl) : gl_(gl) {
  for (const std::string_view name : kBuiltinTextures) upload(builtin_image(name));
  upload(builtin_image("missing"));
}

Textures::~Textures() { gl_.DeleteTextures(static_cast<GLsizei>(owned_.size()), owned_.data()); }

void Textures::upload(const TextureImage& image) {
  owned_.push_back(make_texture(gl_, GL_RGBA8, image.side, image.side, GL_LINEAR_MIPMAP_LINEAR,
                                image.pixels.data()));
  gl_.GenerateMipmap(GL_TEXTURE_2D);
}

void Textures::set(TextureId id, const Texture& texture) {
  if (texture.name == 0) {
    supplied_.erase(id);
  } else {
    supplied_[id] = texture;
  }
}

Texture Textures::find(TextureId id) const {
  if (const auto found = supplied_.find(id); found != supplied_.end()) return found->second;
  for (std::size_t index = 0; index < kBuiltinTextures.size(); ++index) {
    if (id == texture_id(kBuiltinTextures[index])) return {owned_[index]};
  }
  return {placeholder()};
}

void MissingTextures::note(const FrameTexture& texture, const LogSink& log) {
  ++count_;
  name_bytes_ = texture.name.copy(name_.data(), name_.size());
  const std::span<TextureId> logged = std::span(logged_).first(logged_count_);
  if (logged_count_ == logged_.size() || std::ranges::count(logged, texture.id) != 0) return;
  logged_[logged_count_++] = texture.id;
  log_line(log, {"there is no texture '", texture.name, "'; supply it with set_texture"});
}

}  // namespace mote::gl
