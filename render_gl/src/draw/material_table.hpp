// A frame's materials, as a float texture that the vertex shader reads.
#pragma once

#include <glm/vec4.hpp>
#include <string>

#include "render_gl/src/gl/textures.hpp"

namespace mote::gl {

// It has a texture for each slot of the ring, so an upload never touches one that is in use.
class MaterialTable {
 public:
  // Needs the neutral state, as does `upload`.
  MaterialTable(const Api& gl, std::size_t capacity, std::uint32_t slots);
  MaterialTable(const MaterialTable&) = delete;
  MaterialTable& operator=(const MaterialTable&) = delete;
  ~MaterialTable();

  [[nodiscard]] std::size_t capacity() const { return texels_.size() / kTexelsEach; }
  // `textures` are those of the frame's list.
  void upload(std::size_t slot, std::span<const Material> materials,
              std::span<const Texture> textures);
  [[nodiscard]] GLuint texture(std::size_t slot) const { return textures_[slot]; }

  // GLSL that tells a shader the table's layout, and defines `setting_NAME` for each setting.
  static std::string definitions();

 private:
  // As the vertex shader has them. The settings start at the second float of the fifth texel.
  static constexpr std::size_t kSettingTexels = kMaterialSettings.size() / 4 + 1;
  static constexpr std::size_t kTexelsEach = 4 + kSettingTexels;
  static constexpr std::size_t kInRow = 64;

  const Api& gl_;
  std::vector<glm::vec4> texels_;
  std::vector<GLuint> textures_;
};

}  // namespace mote::gl
