#include "render_gl/src/draw/material_table.hpp"

#include <algorithm>

namespace mote::gl {

void MaterialTable::grow(std::size_t capacity) {
  const std::size_t rows = (std::clamp<std::size_t>(capacity, 1, 65536) + kInRow - 1) / kInRow;
  if (rows <= rows_) return;
  rows_ = rows;
  gl_.DeleteTextures(1, &texture_);
  texture_ = make_texture(gl_, GL_RGBA32F, kInRow * kTexelsEach, static_cast<GLsizei>(rows),
                          GL_NEAREST, nullptr);
}

void MaterialTable::upload(std::span<const Material> materials) const {
  gl_.BindTexture(GL_TEXTURE_2D, texture_);
  for (std::size_t first = 0; first < materials.size(); first += kInRow) {
    const std::size_t count = std::min(kInRow, materials.size() - first);
    std::array<glm::vec4, kInRow * kTexelsEach> texels{};
    glm::vec4* texel = texels.data();
    for (const Material& material : materials.subspan(first, count))
      texel = std::ranges::copy(shading::material_texels(material), texel).out;
    gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, static_cast<GLint>(first / kInRow),
                      static_cast<GLsizei>(count * kTexelsEach), 1, GL_RGBA, GL_FLOAT,
                      texels.data());
  }
}

}  // namespace mote::gl
