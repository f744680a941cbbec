// A frame's materials, as a float texture that the shaders read.
#pragma once

#include <glm/vec4.hpp>

#include "render_gl/src/gl/textures.hpp"

namespace mote::gl {

class MaterialTable {
 public:
  // It has no room yet. `grow` and `upload` need the neutral state.
  explicit MaterialTable(const Api& gl) : gl_(gl) {}
  MaterialTable(const MaterialTable&) = delete;
  MaterialTable& operator=(const MaterialTable&) = delete;
  ~MaterialTable() { gl_.DeleteTextures(1, &texture_); }

  [[nodiscard]] std::size_t capacity() const { return rows_ * kInRow; }
  // To at least that many, or to the most that a frame can have.
  void grow(std::size_t capacity);
  void upload(std::span<const Material> materials) const;
  [[nodiscard]] GLuint texture() const { return texture_; }

 private:
  static constexpr std::size_t kTexelsEach = shading::kMaterialTexels;
  static constexpr std::size_t kInRow = shading::kMaterialsInRow;

  const Api& gl_;
  std::size_t rows_ = 0;
  GLuint texture_ = 0;
};

}  // namespace mote::gl
