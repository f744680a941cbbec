// Curves: their keys as a file stores them, and the polynomial table that the kernels read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "vm/src/base/limits.hpp"

namespace mote::vm {

// Smooth is a monotone cubic that is level at both ends, so it never overshoots a key.
enum class Interpolation : std::uint8_t { Linear, Step, Smooth };

struct Curve {
  Interpolation interpolation = Interpolation::Linear;
  std::uint32_t width = 1;      // 1 or 4 components
  std::span<const float> keys;  // for each key, its input and then its components
  // Padded rows with an entry for each key. Row 0 has the inputs. Then each component has `terms()`
  // rows: the coefficients, lowest power first, of a polynomial in the distance past the key.
  std::span<const float> table;

  [[nodiscard]] std::uint32_t key_count() const {
    return static_cast<std::uint32_t>(keys.size()) / (width + 1);
  }
  [[nodiscard]] float input(std::size_t key) const { return keys[key * (width + 1)]; }
  [[nodiscard]] float value(std::size_t key, std::size_t component) const {
    return keys[key * (width + 1) + 1 + component];
  }
  [[nodiscard]] std::uint32_t terms() const {
    return interpolation == Interpolation::Smooth ? 4 : 2;
  }
  [[nodiscard]] std::size_t table_floats() const {
    return std::size_t{pad_row(key_count())} * (1 + width * terms());
  }
};

// Fills `table`, which is zeroed and `curve.table_floats()` long, and points the curve at it.
// The keys must be finite and in order; two at one input make a jump.
void prepare_curve(Curve& curve, std::span<float> table);

}  // namespace mote::vm
