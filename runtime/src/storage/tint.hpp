// An instance's tint, and its fading out.
#pragma once

#include <algorithm>

#include "runtime/src/base/errors.hpp"
#include "runtime/src/storage/parcels.hpp"

namespace mote {

struct Tinting {
  glm::vec4 color{1};
  // The world's seconds until it has faded out, as of the latest step, and those that the fade
  // would take from full strength.
  double fade_left = kNever;
  double fade_length = kNever;

  // `lag` seconds before the end of that step.
  [[nodiscard]] double strength(double lag = 0) const {
    return fade_left + lag < fade_length ? std::max(fade_left + lag, 0.0) / fade_length : 1;
  }
};

inline Status check_tint(const glm::vec4& tint) {
  constexpr float kBrightest = 65504;  // that a record holds
  for (const float channel : {tint.r, tint.g, tint.b}) {
    if (!(channel >= 0 && channel <= kBrightest))
      return invalid("a tint's red, green and blue must be from 0 to 65,504");
  }
  return tint.a >= 0 && tint.a <= 1 ? Status() : invalid("a tint's opacity must be from 0 to 1");
}

// Null if it has never had either.
inline Tinting* find_tinting(const vm::Pools& pools, const Instance& instance) {
  Parcel* const parcel = find_parcel(pools, instance, ParcelKind::Tint);
  return parcel != nullptr ? parcel->items<Tinting>().data() : nullptr;
}

// What multiplies its drawing, `lag` of the world's seconds before the end of the latest step.
inline glm::vec4 shown_tint(const vm::Pools& pools, const Instance& instance, double lag = 0) {
  const Tinting* const tinting = find_tinting(pools, instance);
  if (tinting == nullptr) return glm::vec4(1);
  return tinting->color * glm::vec4(1, 1, 1, tinting->strength(lag));
}

}  // namespace mote
