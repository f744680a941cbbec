#include "runtime/src/shading/blend_traits.hpp"

#include <algorithm>
#include <cmath>

namespace mote::shading {
namespace {

// One channel of a colour, and its alpha.
struct Shade {
  float color;
  float alpha;
};

float value_of(BlendFactor factor, Shade fragment, Shade target, Shade constant) {
  if (factor == BlendFactor::SrcAlphaSaturate) return std::min(fragment.alpha, 1 - target.alpha);
  // Each is followed by its complement.
  const std::array values = {0.0F,         fragment.color, target.color,  fragment.alpha,
                             target.alpha, constant.color, constant.alpha};
  const auto number = static_cast<std::size_t>(factor);
  return number % 2 == 0 ? values[number / 2] : 1 - values[number / 2];
}

// A result is at most quadratic in the target, so a few targets stand for all.
bool has_no_effect(const BlendFunction& blend, Shade fragment) {
  constexpr auto kTargets =
      std::to_array<Shade>({{0.125F, 0.75F}, {0.5F, 0.25F}, {0.875F, 1}, {0.25F, 0}});
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const Shade constant = {blend.constant[channel], blend.constant[3]};
    for (const Shade target : kTargets) {
      const float result = fragment.color * value_of(blend.source, fragment, target, constant) +
                           target.color * value_of(blend.destination, fragment, target, constant);
      if (std::abs(result - target.color) > 1e-4F) return false;
    }
  }
  return true;
}

}  // namespace

BlendTraits traits_of(const BlendFunction& blend) {
  using F = BlendFactor;
  if (blend.source == F::One && blend.destination == F::OneMinusSrcAlpha)
    return {Fading::ByBoth, 0, 0, Fogging::MixesByAlpha};
  const bool covers = (blend.source == F::SrcAlpha && blend.destination == F::OneMinusSrcAlpha) ||
                      (blend.source == F::OneMinusSrcAlpha && blend.destination == F::SrcAlpha);
  const Fogging fogging = covers ? Fogging::Mixes : Fogging::FadesOut;
  for (const float alpha : {0.0F, 1.0F}) {
    if (has_no_effect(blend, {0, alpha}) && has_no_effect(blend, {0.375F, alpha}) &&
        has_no_effect(blend, {1, alpha}))
      return {Fading::ByAlpha, 0, alpha, fogging};
  }
  for (const Shade each : {Shade{0, 0}, {1, 1}, {0.5F, 0.5F}, {0, 1}, {1, 0}}) {
    if (has_no_effect(blend, each)) return {Fading::ByBoth, each.color, each.alpha, fogging};
  }
  return {};
}

bool gives_light(const HeaderBlock& block) {
  using F = BlendFactor;
  const F source = block.blend.source;
  return block.pass != Pass::Distorting && source != F::Zero && source != F::DstColor;
}

}  // namespace mote::shading
