#include "render_gl/src/draw/material_table.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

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
    for (const Material& material : materials.subspan(first, count)) {
      const std::array<float, 8>& uv = material.region.corners;
      const int wraps = static_cast<int>(material.wrap_u) | static_cast<int>(material.wrap_v) << 2 |
                        static_cast<int>(material.wrap_image) << 4;
      *texel++ = {uv[0], uv[1], uv[2], uv[3]};
      *texel++ = {uv[6], uv[7], uv[4], uv[5]};
      *texel++ = {material.region.columns, material.region.rows, 0, material.texture};
      *texel++ = {static_cast<int>(material.blend),
                  material.filter == Filter::Nearest ? kIsSharp : 0, wraps, 0};
      for (std::size_t at = 1; at <= kMaterialSettings.size(); ++at)
        texel[at / 4][static_cast<glm::length_t>(at % 4)] =
            material.*kMaterialSettings[at - 1].member;
      texel += kSettingTexels;
      *texel++ = glm::make_vec4(material.tint.data());
    }
    gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, static_cast<GLint>(first / kInRow),
                      static_cast<GLsizei>(count * kTexelsEach), 1, GL_RGBA, GL_FLOAT,
                      texels.data());
  }
}

}  // namespace mote::gl
