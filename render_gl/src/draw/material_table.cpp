#include "render_gl/src/draw/material_table.hpp"

#include <algorithm>

namespace mote::gl {

MaterialTable::MaterialTable(const Api& gl, std::size_t capacity, std::uint32_t slots)
    : gl_(gl), textures_(slots) {
  const std::size_t rows = (std::clamp<std::size_t>(capacity, 1, 65536) + kInRow - 1) / kInRow;
  texels_.resize(rows * kInRow * kTexelsEach, glm::vec4(0));
  for (GLuint& texture : textures_) {
    texture = make_texture(gl, GL_RGBA32F, kInRow * kTexelsEach, static_cast<GLsizei>(rows),
                           GL_NEAREST, nullptr);
  }
}

MaterialTable::~MaterialTable() {
  gl_.DeleteTextures(static_cast<GLsizei>(textures_.size()), textures_.data());
}

std::string MaterialTable::definitions() {
  std::string text = "#define SETTING_TEXELS " + std::to_string(kSettingTexels) + "\n";
  for (std::size_t at = 1; at <= kMaterialSettings.size(); ++at) {
    text += "#define setting_" + std::string(kMaterialSettings[at - 1].name) + " settings[" +
            std::to_string(at / 4) + "]." + "xyzw"[at % 4] + "\n";
  }
  return text;
}

void MaterialTable::upload(std::size_t slot, std::span<const Material> materials,
                           std::span<const Texture> textures) {
  auto texel = texels_.begin();
  for (const Material& material : materials) {
    const std::array<float, 8>& uv = material.region.corners;
    const TextureOptions& options = textures[material.texture].options;
    *texel++ = {uv[0], uv[1], uv[2], uv[3]};
    *texel++ = {uv[6], uv[7], uv[4], uv[5]};
    *texel++ = {material.region.columns, material.region.rows, 0, material.texture};
    *texel++ = {static_cast<int>(material.blend), options.premultiplied, options.linear, 0};
    for (std::size_t at = 1; at <= kMaterialSettings.size(); ++at)
      texel[static_cast<std::ptrdiff_t>(at / 4)][static_cast<glm::length_t>(at % 4)] =
          material.*kMaterialSettings[at - 1].member;
    texel += kSettingTexels;
  }
  gl_.BindTexture(GL_TEXTURE_2D, textures_[slot]);
  gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0,
                    static_cast<GLsizei>(std::min(materials.size(), kInRow) * kTexelsEach),
                    static_cast<GLsizei>((materials.size() + kInRow - 1) / kInRow), GL_RGBA,
                    GL_FLOAT, texels_.data());
}

}  // namespace mote::gl
