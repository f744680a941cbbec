#include "importers/effekseer/appearance/surface.hpp"

#include <algorithm>

#include "importers/effekseer/values/quantities.hpp"

namespace mote::importer::effekseer {
namespace {

// A particle's colour is held in bytes, so it is never brighter than white.
Expr color_over_life(Scope& scope, const Gradient& gradient) {
  const std::vector<ColorKey> keys = gradient.merged();
  const auto held = [](const ColorKey& key) { return glm::clamp(key.color, 0.0, 1.0); };
  if (std::ranges::all_of(keys, [&](const ColorKey& key) { return held(key) == held(keys[0]); }))
    return held(keys[0]);
  std::vector<Key> written;
  bool glares = false;
  for (const ColorKey& key : keys) {
    const glm::dvec4 color = glm::round(glm::clamp(key.color, 0.0, 32.0) * 1e4) / 1e4;
    written.push_back({key.at, value_text(color)});
    glares = glares || key.color != held(key);
  }
  const Expr color = scope.curve("gradient", written, 4, scope.progress);
  return glares ? clamp(color, 0, 1) : color;
}

}  // namespace

Expr three_stops(const Expr& first, const Expr& middle, const Expr& last, const Expr& x,
                 const Expr& turn) {
  if (first.term() == last.term()) {
    if (first.term() == middle.term()) return first;
    if (turn.is(0.5)) return mix(middle, first, abs(2 * x - 1));
  }
  const Expr rising = mix(first, middle, min(x / max(turn, 1e-4), 1));
  return mix(rising, last, max((x - turn) / max(1 - turn, 1e-4), 0));
}

Expr Surface::plain_uv(const Expr& uv) const {
  switch (layout) {
    case Layout::Plain: return uv;
    case Layout::Flipped: return Expr::vector({uv[0], 1 - uv[1]});
    case Layout::Turned: return Expr::vector({uv[1], 1 - uv[0]});
    case Layout::Other: break;
  }
  return other_uv;
}

Expr standard_color(Scope& scope, Item item, const glm::dvec4& fallback) {
  switch (item["Type"].choice({0, 1, 2, 3, 4})) {
    case 1: return random_color(scope, item["Random"], fallback);
    case 2: return eased_color(scope, item["Easing"]);
    case 3: return clamp(fcurve_color(scope, item["FCurve/FCurve"]), 0, 1);
    case 4: return color_over_life(scope, read_gradient(item["Gradient"]));
    default: return fixed_color(item["Fixed"], fallback);
  }
}

}  // namespace mote::importer::effekseer
