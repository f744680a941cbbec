// Finds the GL texture for each one that a frame lists.
#pragma once

#include <set>
#include <string>

#include "render_gl/src/gl/game_textures.hpp"
#include "render_gl/src/gl/packed_images.hpp"

namespace mote::gl {

class TextureTable {
 public:
  // Needs the neutral state, as does `look_up`.
  TextureTable(const Api& gl, const LogSink& log);
  TextureTable(const TextureTable&) = delete;
  TextureTable& operator=(const TextureTable&) = delete;
  ~TextureTable();

  // A texture of 0 forgets the game's.
  void set(ImageId image, GLuint texture, const TextureOptions& options);
  void set(TextureId name, GLuint texture, const TextureOptions& options);
  PackedImages& packed() { return packed_; }

  // Each is the first there is of: the game's for the image, the packed one, the game's for the
  // name, the built-in one, and the placeholder.
  void look_up(std::span<const FrameTexture> wanted);
  // Of the latest `look_up`.
  [[nodiscard]] std::span<const Texture> found() const { return found_; }
  [[nodiscard]] GLuint placeholder() const { return placeholder_; }

  // The times that the placeholder has stood in, and for which name last.
  [[nodiscard]] std::uint64_t misses() const { return misses_; }
  [[nodiscard]] std::string_view latest_miss() const { return latest_miss_; }

 private:
  struct Named {
    GameTexture texture;
    std::uint64_t frame = 0;  // the latest in which it stood for an image that had a file
    ImageId image{};          // and that image
    bool told_of_sharing = false;
  };

  Texture find(const FrameTexture& wanted);
  Texture from_game(GameTexture& texture, const FrameTexture& wanted);
  void check_sharing(Named& named, const FrameTexture& wanted);
  Texture miss(const FrameTexture& wanted, std::string_view cause);

  const Api& gl_;
  LogSink log_;
  TextureExaminer examiner_;
  PackedImages packed_;
  std::map<ImageId, GameTexture> by_image_;
  std::map<TextureId, Named> by_name_;
  std::array<GLuint, kBuiltinTextures.size()> builtin_{};  // each is painted when it is first used
  GLuint placeholder_;
  std::vector<Texture> found_;
  std::uint64_t frame_ = 0;
  std::uint64_t misses_ = 0;
  std::string latest_miss_;
  std::set<ImageId> told_missing_;
};

}  // namespace mote::gl
