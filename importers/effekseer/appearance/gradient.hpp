// Effekseer's gradients, which have keys of colour and of opacity at places of their own.
#pragma once

#include "importers/effekseer/file/item.hpp"

namespace mote::importer::effekseer {

inline constexpr std::size_t kMaxGradientKeys = 8;  // of each kind; Effekseer ignores the rest too

struct Gradient {
  std::vector<ColorKey> colors;  // only their RGB counts
  std::vector<ColorKey> alphas;  // and their A

  // Both kinds in one list, in order. It is never empty.
  [[nodiscard]] std::vector<ColorKey> merged() const;
  // The same, for a Curve.
  [[nodiscard]] std::string text() const;
};

// `item` has `ColorMarkers` and `AlphaMarkers`.
Gradient read_gradient(Item item);

}  // namespace mote::importer::effekseer
