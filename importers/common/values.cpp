#include "importers/common/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mote::importer {
namespace {

template <class Vector>
std::string joined(const Vector& vector, std::string_view separator) {
  std::string text = value_text(vector[0]);
  for (int i = 1; i < Vector::length(); ++i) text.append(separator).append(value_text(vector[i]));
  return text;
}

}  // namespace

Range Range::around(double mean, double half_width) {
  return {mean - std::abs(half_width), mean + std::abs(half_width)};
}

std::string value_text(double number) {
  constexpr double kRoundingNoise = 1e-9;
  return fmt::format("{:.6g}", std::abs(number) < kRoundingNoise ? 0.0 : number);
}

std::string value_text(const glm::dvec2& vector) { return joined(vector, " "); }
std::string value_text(const glm::dvec3& vector) { return joined(vector, " "); }
std::string value_text(const glm::dvec4& vector) { return joined(vector, " "); }

std::string value_text(Range range) {
  if (range.fixed()) return value_text(range.low);
  return value_text(range.least()) + " .. " + value_text(range.most());
}

std::string spread_text(Range range) {
  if (range.fixed()) return value_text(range.low);
  return value_text(range.mean()) + " +- " + value_text(range.most() - range.mean());
}

std::string color_text(const glm::dvec4& color) {
  return color.a == 1 ? value_text(glm::dvec3(color)) : value_text(color);
}

std::string term_text(const glm::dvec3& vector) { return "vec3(" + joined(vector, ", ") + ")"; }
std::string term_text(const glm::dvec4& vector) { return "vec4(" + joined(vector, ", ") + ")"; }

std::string term_text(Range range) {
  if (range.fixed()) return value_text(range.low);
  return fmt::format("rand({}, {})", value_text(range.least()), value_text(range.most()));
}

std::string times(double factor, std::string_view term) {
  if (std::abs(factor) == 1) return fmt::format("{}{}", factor < 0 ? "-" : "", term);
  return fmt::format("{} * {}", value_text(factor), term);
}

std::string plus(std::string_view expression, double number) {
  if (number == 0) return std::string(expression);
  return fmt::format("{} {} {}", expression, number < 0 ? '-' : '+', value_text(std::abs(number)));
}

std::string unless(std::string_view fallback, std::string value) {
  return value == fallback ? std::string() : std::move(value);
}

std::string curve_text(const std::vector<Key>& keys) {
  std::string text;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const bool as_before = i == 0 || keys[i - 1].value == keys[i].value;
    const bool as_after = i + 1 == keys.size() || keys[i + 1].value == keys[i].value;
    if (as_before && as_after) continue;
    text +=
        fmt::format("{}{}: {}", text.empty() ? "" : "; ", value_text(keys[i].at), keys[i].value);
  }
  return text.empty() ? keys.at(0).value : text;
}

std::string gradient_text(const std::vector<ColorKey>& keys) {
  const bool opaque =
      std::ranges::all_of(keys, [](const ColorKey& key) { return key.color.a == 1; });
  std::vector<Key> written;
  for (const auto& [at, color] : keys)
    written.push_back({at, opaque ? color_text(color) : value_text(color)});
  return curve_text(written);
}

}  // namespace mote::importer
