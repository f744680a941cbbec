// The attributes of a drawing op: texture, blend and order.
#pragma once

#include <optional>
#include <string_view>

#include "importers/common/textures.hpp"
#include "mote/material.hpp"

namespace mote::importer {

struct BlendPair {
  BlendFactor source = BlendFactor::SrcAlpha;
  BlendFactor destination = BlendFactor::OneMinusSrcAlpha;
  friend bool operator==(const BlendPair&, const BlendPair&) = default;
};

inline constexpr BlendPair kAlphaBlend;
inline constexpr BlendPair kAdditiveBlend = {BlendFactor::SrcAlpha, BlendFactor::One};
inline constexpr BlendPair kPremultipliedBlend = {BlendFactor::One, BlendFactor::OneMinusSrcAlpha};
inline constexpr BlendPair kSubtractiveBlend = {BlendFactor::Zero, BlendFactor::OneMinusSrcColor};
inline constexpr BlendPair kMultiplyBlend = {BlendFactor::DstColor, BlendFactor::Zero};

// OpenGL's name in any letter case, or another engine's spelling of it, such as `dest_colour`.
std::optional<BlendFactor> blend_factor_named(std::string_view name);

enum class DrawOrder : std::uint8_t { OldestFirst, NewestFirst, FarthestFirst, NearestFirst };

struct Look {
  Texture texture;
  BlendPair blend;
  Location blend_location;
  bool engine_premultiplies = false;  // its texels, as Mote's named blends do
  DrawOrder order = DrawOrder::OldestFirst;
  bool order_is_stated = false;  // if not, it is left out wherever it cannot show
};

Attributes look_attributes(Draft& draft, const Look& look);

// `region` holds `uv`, `tiles` and the like. A built-in texture has no such parts, so with one they
// go into a note instead.
Attributes region_attributes(Draft& draft, const Texture& texture, Location where,
                             const Attributes& region);

}  // namespace mote::importer
