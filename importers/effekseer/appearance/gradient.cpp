#include "importers/effekseer/appearance/gradient.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <set>

namespace mote::importer::effekseer {
namespace {

// Keys keep this far apart, so that a hard edge survives being written to six digits.
constexpr double kLeastKeyGap = 1e-4;

std::vector<ColorKey> in_order(std::vector<ColorKey> keys) {
  keys.resize(std::min(keys.size(), kMaxGradientKeys));
  std::ranges::stable_sort(keys, {}, &ColorKey::at);
  double least = 0;
  for (ColorKey& key : keys) {
    key.at =
        std::max(std::round(std::clamp(key.at, 0.0, 1.0) / kLeastKeyGap), least) * kLeastKeyGap;
    least = std::round(key.at / kLeastKeyGap) + 1;
  }
  return keys;
}

glm::dvec4 color_at(const std::vector<ColorKey>& keys, double at) {
  if (keys.empty()) return glm::dvec4(1);
  const auto next = std::ranges::upper_bound(keys, at, {}, &ColorKey::at);
  if (next == keys.begin()) return next->color;
  const ColorKey& last = *(next - 1);
  if (next == keys.end()) return last.color;
  return glm::mix(last.color, next->color, (at - last.at) / (next->at - last.at));
}

}  // namespace

std::vector<ColorKey> Gradient::merged() const {
  const std::vector<ColorKey> rgb = in_order(colors);
  const std::vector<ColorKey> opacity = in_order(alphas);
  std::set<double> places;
  for (const ColorKey& key : rgb) places.insert(key.at);
  for (const ColorKey& key : opacity) places.insert(key.at);
  if (places.empty()) places.insert(0);
  std::vector<ColorKey> keys;
  keys.reserve(places.size());
  for (const double at : places)
    keys.push_back({at, {glm::dvec3(color_at(rgb, at)), color_at(opacity, at).a}});
  return keys;
}

std::string Gradient::text() const {
  std::string text;
  for (const auto& [at, color] : merged()) {
    // Whole numbers above 32 would be taken for a colour out of 255.
    const bool is_bright = std::max({color.r, color.g, color.b}) > 32;
    const glm::dvec4 rounded = glm::round(color * 1e4) / 1e4;
    text += fmt::format("{}{}: {}", text.empty() ? "" : "; ", value_text(at),
                        is_bright ? term_text(rounded) : value_text(rounded));
  }
  return text;
}

Gradient read_gradient(Item item) {
  Gradient gradient;
  for (const Item& key : item["ColorMarkers"].children()) {
    const glm::dvec3 rgb(key["ColorR"].number(), key["ColorG"].number(), key["ColorB"].number());
    gradient.colors.push_back({key["Position"].number(), {rgb * key["Intensity"].number(1), 1}});
  }
  for (const Item& key : item["AlphaMarkers"].children())
    gradient.alphas.push_back({key["Position"].number(), glm::dvec4(key["Alpha"].number(1))});
  return gradient;
}

}  // namespace mote::importer::effekseer
