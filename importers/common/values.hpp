// Numbers, vectors, ranges and curves, as the effect language writes them.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace mote::importer {

// What depends on an engine's frame rate is matched at this one.
inline constexpr double kFrameSeconds = 1.0 / 60;
// The greatest `capacity`.
inline constexpr double kMostParticles = 1e9;

// A uniform draw. Its ends may be either way round.
struct Range {
  double low = 0;
  double high = low;

  static Range around(double mean, double half_width);
  [[nodiscard]] double mean() const { return (low + high) / 2; }
  [[nodiscard]] double least() const { return low < high ? low : high; }
  [[nodiscard]] double most() const { return low < high ? high : low; }
  [[nodiscard]] bool fixed() const { return low == high; }
  [[nodiscard]] bool is_zero() const { return low == 0 && high == 0; }
  Range operator*(double factor) const { return {low * factor, high * factor}; }
  friend bool operator==(const Range&, const Range&) = default;
};

// These fill a whole attribute or a curve's key.
std::string value_text(double number);             // 0.25, to six digits
std::string value_text(const glm::dvec2& vector);  // 1 2
std::string value_text(const glm::dvec3& vector);
std::string value_text(const glm::dvec4& vector);
std::string value_text(Range range);              // 1 .. 3
std::string spread_text(Range range);             // 2 +- 1
std::string color_text(const glm::dvec4& color);  // with no alpha if that is 1

// These may stand inside an expression.
std::string term_text(const glm::dvec3& vector);  // vec3(1, 2, 3)
std::string term_text(const glm::dvec4& vector);
std::string term_text(Range range);  // rand(1, 3)
std::string times(double factor, std::string_view term);
std::string plus(std::string_view expression, double number);

// Empty, which leaves an attribute out, if `value` is its default.
std::string unless(std::string_view fallback, std::string value);

struct Key {
  double at = 0;
  std::string value;
};
// Leaves out keys that change nothing. If the value never changes, it is all that is written.
std::string curve_text(const std::vector<Key>& keys);

struct ColorKey {
  double at = 0;
  glm::dvec4 color{1};
};
std::string gradient_text(const std::vector<ColorKey>& keys);

}  // namespace mote::importer
