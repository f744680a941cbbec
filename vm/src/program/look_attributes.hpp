// The part of the op table that every drawing op shares. The compiler turns these attributes into
// a Look, and into the arithmetic that picks each particle's tile.
#pragma once

#include <algorithm>

#include "mote/material.hpp"
#include "vm/src/program/op_table.hpp"

namespace mote::vm {

constexpr Attribute look_attribute(std::string_view name, Type type, std::string_view fallback,
                                   std::string_view unit, std::string_view help,
                                   Vary vary = Vary::Constant, std::string_view keywords = {}) {
  return {name, type, fallback, unit, help, vary, Use::CompileTime, keywords};
}

// In the order of BlendFactor.
inline constexpr std::string_view kBlendFactors =
    "ZERO|ONE|SRC_COLOR|ONE_MINUS_SRC_COLOR|DST_COLOR|ONE_MINUS_DST_COLOR|SRC_ALPHA|"
    "ONE_MINUS_SRC_ALPHA|DST_ALPHA|ONE_MINUS_DST_ALPHA|CONSTANT_COLOR|ONE_MINUS_CONSTANT_COLOR|"
    "CONSTANT_ALPHA|ONE_MINUS_CONSTANT_ALPHA|SRC_ALPHA_SATURATE";

// In the order of Wrap, and of Filter.
inline constexpr std::string_view kWraps = "clamp|repeat|mirror";
inline constexpr std::string_view kFilters = "linear|nearest";

// clang-format off
inline constexpr auto kTileAttributes = std::to_array<Attribute>({
  look_attribute("uv", Type::Text, "0 0 1 1", "",
    "The part of the texture: left, top, right and bottom, or u and v of the top left, bottom "
    "left, bottom right and top right"),
  look_attribute("tiles", Type::Vec2, "1", "", "Columns and rows that divide `uv`. A built-in flipbook has its own"),
  look_attribute("frames", Type::Text, kUnset, "",
    "The tiles to play, as in `0-16 20 31-21`; by default all of them"),
  look_attribute("fps", Type::Float, kUnset, "1/s",
    "Loops `frames` at this rate. By default they play once over the life", Vary::Particle),
  look_attribute("frameTime", Type::Text, kUnset, "s",
    "Instead of `fps`: one time for all the frames, or one for each"),
  look_attribute("frame", Type::Float, kUnset, "",
    "Instead of `fps`: the place in `frames`, counted from 0", Vary::Particle),
  look_attribute("randomStart", Type::Bool, "false", "", "Starts each particle at a random frame"),
  look_attribute("crossFade", Type::Bool, "false", "", "Fades each frame into the next"),
  look_attribute("lit", Type::Float, "0", "",
    "From 0 or `false`, which ignores light, to 1 or `true`", Vary::Particle),
});

inline constexpr auto kBlendAttributes = std::to_array<Attribute>({
  look_attribute("texture", Type::Text, "builtin:soft", "",
    "An image's path, or a [built-in one](drawing.md#textures). A Mesh's default is `builtin:square`"),
  look_attribute("blend", Type::Keyword, "alpha", "", "How it combines with what is behind it",
    Vary::Constant, "alpha=normal|additive|premultiplied|subtractive|multiply|opaque|distort|negative"),
  look_attribute("srcBlend", Type::Keyword, kUnset, "", "Instead of `blend`: OpenGL's source factor",
    Vary::Constant, kBlendFactors),
  look_attribute("dstBlend", Type::Keyword, kUnset, "",
    "The destination factor, which cannot be `SRC_ALPHA_SATURATE`", Vary::Constant, kBlendFactors),
  look_attribute("blendColor", Type::Color, "0", "", "For the `CONSTANT` factors"),
  look_attribute("order", Type::Keyword, kUnset, "", "By default `depth` wherever order shows",
    Vary::Constant, "depth|oldestFirst|newestFirst"),
  look_attribute("reverse", Type::Bool, "false", "", "Turns `order` round"),
  look_attribute("shadow", Type::Bool, "false", "", "Casts a shadow from the sun"),
  look_attribute("wrap", Type::Keyword, kUnset, "",
    "What shows past the tile's edges. By default a mesh repeats, a strip repeats along its length, and the rest clamp",
    Vary::Constant, kWraps),
  look_attribute("filter", Type::Keyword, "linear", "", "`nearest` gives sharp texels", Vary::Constant, kFilters),
  look_attribute("layer", Type::Float, "0", "",
    "A whole number from −1000 to 1000. Lower layers draw first, whatever their depth"),
  look_attribute("depthTest", Type::Bool, "true", "", "If not, nothing hides it"),
  look_attribute("depthWrite", Type::Bool, "false", "",
    "Though it is blended, it hides what is drawn behind it later, wherever it is not clear"),
});
// clang-format on

inline constexpr auto kLookAttributes = [] {
  std::array<Attribute, kTileAttributes.size() + kMaterialSettings.size() + kBlendAttributes.size()>
      all;
  auto next = std::copy(kTileAttributes.begin(), kTileAttributes.end(), all.begin());
  for (const MaterialSetting& each : kMaterialSettings)
    *next++ = look_attribute(each.name, Type::Float, each.fallback, each.unit, each.help);
  std::copy(kBlendAttributes.begin(), kBlendAttributes.end(), next);
  return all;
}();

// Those that a Variant may give its own value of.
inline constexpr auto kVariantAttributes =
    std::span(kLookAttributes).first<kTileAttributes.size() + kMaterialSettings.size()>();

// The attributes that an op has besides those of its own row.
constexpr std::span<const Attribute> shared_attributes(const OpInfo& info) {
  return std::span(kLookAttributes).first(info.stage == Stage::Draw ? kLookAttributes.size() : 0);
}

}  // namespace mote::vm
