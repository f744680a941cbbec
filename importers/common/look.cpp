#include "importers/common/look.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "importers/common/values.hpp"
#include "vm/src/program/look.hpp"
#include "vm/src/program/look_attributes.hpp"

namespace mote::importer {
namespace {

std::string factor_name(BlendFactor factor) {
  return std::string(compiler::split(vm::kBlendFactors, '|').at(static_cast<std::size_t>(factor)));
}

// Mote's named blends, other than the first two, multiply each texel by its alpha.
std::string_view blend_name(BlendPair blend, bool alpha_may_multiply) {
  if (blend == kAlphaBlend) return "alpha";
  if (blend == kAdditiveBlend) return "additive";
  if (!alpha_may_multiply) return {};
  if (blend == kPremultipliedBlend) return "premultiplied";
  if (blend == kSubtractiveBlend) return "subtractive";
  return blend == kMultiplyBlend ? "multiply" : "";
}

// A built-in texture's shape is all in its alpha, so a blend that ignores alpha would draw squares.
BlendPair blend_for_stand_in(Draft& draft, const Look& look) {
  const BlendPair blend = look.blend;
  if (!look.texture.is_builtin() || look.texture.opaque || !blend_name(blend, true).empty())
    return blend;
  const bool lightens =
      blend.destination == BlendFactor::One || blend.destination == BlendFactor::OneMinusSrcColor;
  const BlendPair nearest = lightens ? kAdditiveBlend : kAlphaBlend;
  draft.note(look.blend_location,
             fmt::format("a built-in texture needs {} blending; with the real one, write "
                         "srcBlend=\"{}\" dstBlend=\"{}\"",
                         blend_name(nearest, true), factor_name(blend.source),
                         factor_name(blend.destination)));
  return nearest;
}

Attributes order_attributes(const Look& look, BlendPair blend) {
  const bool shows = !vm::commutes(Blend::Custom, {blend.source, blend.destination});
  if (!shows && !look.order_is_stated) return {};
  switch (look.order) {
    case DrawOrder::OldestFirst: return {{"order", "oldestFirst"}};
    case DrawOrder::NewestFirst: return {{"order", "newestFirst"}};
    case DrawOrder::FarthestFirst: return {{"order", shows ? "" : "depth"}};
    case DrawOrder::NearestFirst: return {{"order", "depth"}, {"reverse", "true"}};
  }
  return {};
}

}  // namespace

std::optional<BlendFactor> blend_factor_named(std::string_view name) {
  const auto plain = [](std::string_view spelling) {
    std::string text = lower_case(trim(spelling));
    std::erase(text, '_');
    for (const auto& [other, usual] : {std::pair<std::string_view, std::string_view>("gl", ""),
                                       {"source", "src"},
                                       {"destination", "dst"},
                                       {"dest", "dst"},
                                       {"colour", "color"}}) {
      if (const std::size_t at = text.find(other); at != std::string::npos)
        text.replace(at, other.size(), usual);
    }
    return text;
  };
  const std::vector<std::string_view> names = compiler::split(vm::kBlendFactors, '|');
  const auto found = std::ranges::find(names, plain(name), plain);
  if (found == names.end()) return std::nullopt;
  return static_cast<BlendFactor>(found - names.begin());
}

Attributes look_attributes(Draft& draft, const Look& look) {
  BlendPair blend = blend_for_stand_in(draft, look);
  if (blend.destination == BlendFactor::SrcAlphaSaturate) {
    draft.note(look.blend_location,
               "SRC_ALPHA_SATURATE cannot be a destination factor, so it is ONE");
    blend.destination = BlendFactor::One;
  }
  const Texture& texture = look.texture;
  const std::string name(
      blend_name(blend, texture.opaque || texture.is_builtin() || look.engine_premultiplies));
  Attributes attributes = {{"texture", unless("builtin:soft", texture.name)},
                           {"blend", unless("alpha", name)},
                           {"srcBlend", name.empty() ? factor_name(blend.source) : ""},
                           {"dstBlend", name.empty() ? factor_name(blend.destination) : ""}};
  std::ranges::copy(order_attributes(look, blend), std::back_inserter(attributes));
  return attributes;
}

Attributes region_attributes(Draft& draft, const Texture& texture, Location where,
                             const Attributes& region) {
  if (!texture.is_builtin()) return region;
  std::string written;
  for (const auto& [name, value] : region) {
    if (!value.empty()) written += fmt::format(" {}=\"{}\"", name, value);
  }
  if (!written.empty())
    draft.note(where, "a built-in texture is drawn whole; with the real one, write" + written);
  return {};
}

}  // namespace mote::importer
