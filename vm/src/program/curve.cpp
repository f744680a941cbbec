#include "vm/src/program/curve.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace mote::vm {
namespace {

double span_after(const Curve& curve, std::size_t key) {
  return double{curve.input(key + 1)} - double{curve.input(key)};
}

double slope_after(const Curve& curve, std::size_t key, std::size_t component) {
  const double rise = double{curve.value(key + 1, component)} - double{curve.value(key, component)};
  const double span = span_after(curve, key);
  return span > 0 ? rise / span : 0;
}

// The harmonic mean of the slopes on either side is at most twice the lesser one, which keeps a
// cubic monotone.
double tangent_at(const Curve& curve, std::size_t key, std::size_t component) {
  if (key == 0 || key + 1 == curve.key_count()) return 0;
  const double before = slope_after(curve, key - 1, component);
  const double after = slope_after(curve, key, component);
  return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

std::array<double, 4> segment(const Curve& curve, std::size_t key, std::size_t component) {
  const double start = curve.value(key, component);
  const std::array<double, 4> level = {start, 0, 0, 0};
  if (key + 1 == curve.key_count() || curve.interpolation == Interpolation::Step) return level;
  const double span = span_after(curve, key);
  if (span == 0) return level;
  const double slope = slope_after(curve, key, component);
  std::array<double, 4> terms = {start, slope, 0, 0};
  if (curve.interpolation == Interpolation::Smooth) {
    const double leaving = tangent_at(curve, key, component);
    const double arriving = tangent_at(curve, key + 1, component);
    terms = {start, leaving, (3 * slope - 2 * leaving - arriving) / span,
             (leaving + arriving - 2 * slope) / (span * span)};
  }
  const auto fits = [](double term) { return std::abs(term) <= std::numeric_limits<float>::max(); };
  return std::ranges::all_of(terms, fits) ? terms : level;  // too steep for a float: a jump
}

}  // namespace

void prepare_curve(Curve& curve, std::span<float> table) {
  const std::size_t stride = pad_row(curve.key_count());
  for (std::size_t key = 0; key < curve.key_count(); ++key) {
    table[key] = curve.input(key);
    for (std::size_t component = 0; component < curve.width; ++component) {
      const std::array<double, 4> terms = segment(curve, key, component);
      for (std::size_t term = 0; term < curve.terms(); ++term) {
        table[(1 + component * curve.terms() + term) * stride + key] =
            static_cast<float>(terms[term]);
      }
    }
  }
  curve.table = table;
}

}  // namespace mote::vm
