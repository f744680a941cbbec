#include "runtime/src/textures/builtin_flipbooks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace mote::textures {
namespace {

// From black at 0, through red and orange, to pale yellow at 1.
glm::vec3 glow_of(float heat) {
  static constexpr std::array<glm::vec3, 6> kRamp = {{{0, 0, 0},
                                                      {0.5F, 0.14F, 0.02F},
                                                      {0.88F, 0.34F, 0.04F},
                                                      {1, 0.55F, 0.12F},
                                                      {1, 0.78F, 0.32F},
                                                      {1, 0.95F, 0.72F}}};
  const float place = std::clamp(heat, 0.0F, 0.999F) * (kRamp.size() - 1);
  const auto key = static_cast<std::size_t>(place);
  return glm::mix(kRamp[key], kRamp[key + 1], place - static_cast<float>(key));
}

struct Puff {
  float depth;  // 0 at its ragged edge, and about 1 in the middle
  float lumps;  // from about −1 in a crease to 1 on a lump
  float light;  // from about −1 on a lump's underside to 1 on its top
  float wisps;  // finer detail, from about −1 to 1
  float alpha;
};

// `salt` picks one of many puffs. It fades out over `edge` of its depth.
Puff puff_at(const Texel& texel, float salt, float edge) {
  const auto& [point, phase, noise] = texel;
  const float radius = glm::length(point);
  if (radius >= 1) return {};
  const glm::vec2 eddy = noise.hills.vector(0.3F * point + salt + 0.1F * phase);
  const glm::vec2 stirred = point + (0.05F + 0.14F * phase) * eddy;
  // Lumps are larger in the middle, as on a ball, and they roll outward.
  const glm::vec2 at = stirred * (0.3F + 0.08F * radius * radius) * (1 - 0.3F * phase) + salt;
  const float lumps = noise.billows(at);
  const float wisps = noise.hills(2.0F * at + 0.12F * phase);
  const float depth = 1.25F * (0.76F - glm::length(stirred)) + 0.2F * lumps + 0.12F * wisps;
  const float holes =
      phase * glm::smoothstep(-0.5F, 0.6F, 0.6F * phase - 0.4F - wisps - 0.4F * lumps);
  const float density = glm::smoothstep(0.0F, edge + 0.4F * phase, depth + 0.08F + 0.15F * phase);
  return {.depth = depth,
          .lumps = lumps,
          .light = 1.6F * (lumps - noise.billows(at + glm::vec2(-0.008F, 0.02F))),
          .wisps = wisps,
          .alpha = density * (1 - 0.9F * holes) * glm::smoothstep(0.0F, 0.15F, 1 - radius)};
}

}  // namespace

glm::vec4 paint_flame(const Texel& texel) {
  const auto& [point, phase, noise] = texel;
  const float height = (point.y + 1) / 2;
  // The gas speeds up as it rises, which stretches the eddies.
  const glm::vec2 at(0.16F * point.x, 0.62F * height - 0.16F * height * height - phase);
  const glm::vec2 sway = noise.hills.vector(at);
  const float x = point.x + (0.08F + 0.5F * height) * sway.x;
  const float y = height + 0.2F * height * sway.y;
  const float width =
      1.75F * std::sqrt(std::max(y - 0.02F, 0.0F)) * std::max(1 - std::max(y, height), 0.0F) +
      0.01F;
  const float tongues = noise.hills({0.3F * x + 0.5F, at.y + 0.04F * sway.y});
  const float fuel = 1 - x * x / (width * width) - y * (0.75F + 1.1F * tongues) -
                     0.4F * glm::smoothstep(0.7F, 1.0F, height);
  if (fuel <= 0) return {glow_of(0.3F), 0};
  // A flame burns in thin sheets, which are brightest where they are seen edge on.
  const float sheets = 1 - std::min(2.2F * std::abs(tongues + 0.3F * sway.x), 1.0F);
  const float heat = 0.36F + fuel * (0.36F + 0.3F * sheets * sheets) - 0.1F * y;
  const float margin = std::min(1 - std::abs(point.x), 1 - point.y);
  return {glow_of(heat), glm::smoothstep(0.0F, 0.3F, fuel) * (0.62F + 0.38F * sheets) *
                             glm::smoothstep(0.02F, 0.26F, height) *
                             glm::smoothstep(0.03F, 0.2F, margin)};
}

glm::vec4 paint_fireball(const Texel& texel) {
  const Puff puff = puff_at(texel, 0.3F, 0.25F);
  // The lumps cool first, and the fire goes on showing in the creases.
  const float crust = 0.6F * puff.lumps + 0.5F * puff.wisps - 0.4F * puff.light;
  const float heat =
      0.58F + 0.5F * puff.depth - (0.45F + 0.35F * texel.phase) * crust - 1.2F * texel.phase;
  const glm::vec3 soot = glm::vec3(0.15F, 0.13F, 0.12F) * (1 + 0.4F * puff.light);
  return {glow_of(heat) + soot * (1 - glm::smoothstep(0.0F, 0.3F, heat)), puff.alpha};
}

glm::vec4 paint_cloud(const Texel& texel) {
  const Puff puff = puff_at(texel, 0.65F, 0.5F);
  const float relief =
      (0.1F * puff.light + 0.07F * puff.lumps + 0.05F * puff.wisps) * (1 - 0.5F * texel.phase);
  return {glm::vec3(0.85F + 0.08F * texel.point.y + relief), puff.alpha};
}

}  // namespace mote::textures
