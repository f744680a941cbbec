// The textures that effects name: the built-in ones, which it owns, and the game's.
#pragma once

#include <map>
#include <vector>

#include "mote/builtin_images.hpp"
#include "render_gl/src/gl/gl_api.hpp"

namespace mote::gl {

// Makes an RGBA texture with its edges clamped, and leaves it bound. `pixels` may be null.
GLuint make_texture(const Api& gl, GLenum format, GLsizei width, GLsizei height, GLenum filter,
                    const void* pixels);

struct Texture {
  GLuint name = 0;
  TextureOptions options;
};

class Textures {
 public:
  // Needs the neutral state.
  explicit Textures(const Api& gl);
  Textures(const Textures&) = delete;
  Textures& operator=(const Textures&) = delete;
  ~Textures();

  // A name of 0 forgets the game's texture, so that a built-in name has its own again.
  void set(TextureId id, const Texture& texture);
  // The placeholder if there is none.
  [[nodiscard]] Texture find(TextureId id) const;
  [[nodiscard]] GLuint placeholder() const { return owned_.back(); }

 private:
  void upload(const TextureImage& image);

  const Api& gl_;
  std::vector<GLuint> owned_;  // those of kBuiltinTextures, then the placeholder
  std::map<TextureId, Texture> supplied_;
};

// Keeps count of the times that the placeholder stood in, without allocating.
class MissingTextures {
 public:
  // Logs each texture once. Beyond the first few, they are only counted.
  void note(const FrameTexture& texture, const LogSink& log);
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] std::string_view latest() const { return {name_.data(), name_bytes_}; }

 private:
  std::uint64_t count_ = 0;
  std::array<char, 128> name_{};  // as long as a frame's
  std::size_t name_bytes_ = 0;
  std::array<TextureId, 32> logged_{};
  std::size_t logged_count_ = 0;
};

}  // namespace mote::gl
