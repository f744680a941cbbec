// The textures that the game has given, and how each is to be read. It never changes one.
#pragma once

#include <map>

#include "render_gl/src/gl/textures.hpp"

namespace mote::gl {

struct GameTexture {
  GLuint name = 0;
  TextureOptions options;
  Texture examined;  // none until GL has been asked, and has found an image
};

class TextureExaminer {
 public:
  explicit TextureExaminer(const Api& gl) : gl_(gl) {}
  TextureExaminer(const TextureExaminer&) = delete;
  TextureExaminer& operator=(const TextureExaminer&) = delete;
  ~TextureExaminer();

  // Asks GL the first time. None if the texture has no image.
  Texture examine(GameTexture& texture);

 private:
  GLuint sampler(GLint filter, bool has_levels);

  const Api& gl_;
  std::map<std::pair<GLint, bool>, GLuint> samplers_;
};

}  // namespace mote::gl
