// The textures that effects name: the built-in ones, which it owns, and the game's.
#pragma once

#include <map>
#include <vector>

#include "render_gl/src/gl_api.hpp"

namespace mote::gl {

class Textures {
 public:
  // Changes the binding of GL_TEXTURE_2D.
  explicit Textures(const Api& gl);
  Textures(const Textures&) = delete;
  Textures& operator=(const Textures&) = delete;
  ~Textures();

  // 0 forgets the game's texture, so that a built-in name has its own again.
  void set(TextureId id, GLuint texture);
  // 0 if there is none.
  [[nodiscard]] GLuint find(TextureId id) const;
  [[nodiscard]] GLuint placeholder() const { return owned_.back(); }

 private:
  void upload(const std::vector<std::uint8_t>& pixels);

  const Api& gl_;
  std::vector<GLuint> owned_;  // those of kBuiltinTextures, then the placeholder
  std::map<TextureId, GLuint> supplied_;
};

}  // namespace mote::gl
