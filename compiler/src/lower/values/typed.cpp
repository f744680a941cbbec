#include "compiler/src/lower/values/typed.hpp"

#include <fmt/format.h>

#include <cmath>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/input/names.hpp"

namespace mote::compiler {

std::string ValueType::name() const {
  if (boolean) return "a bool";
  if (color) return "a colour";
  return width == 1 ? "a number" : fmt::format("a vec{}", width);
}

ValueType ValueType::of(vm::Type type) {
  if (type == vm::Type::Euler) return {3};
  return {vm::operand_width(type), type == vm::Type::Bool, type == vm::Type::Color};
}

ValueType ValueType::of_keyword(std::uint32_t keyword) {
  constexpr std::array<ValueType, 6> kShapes = {
      {{1}, {2}, {3}, {4}, {.width = 4, .color = true}, {.boolean = true}}};
  return kShapes.at(keyword);
}

Typed convert(Typed value, ValueType wanted, Location location) {
  const ValueType given = value.type();
  if (given.boolean == wanted.boolean) {
    if (given.width == 1) value.parts.resize(wanted.width, value.parts[0]);
    if (given.width == 3 && wanted.color) value.parts.push_back(constant(1));
    value.color = wanted.color || value.color;
    if (value.parts.size() == wanted.width) return value;
  }
  std::string hint;
  if (given.boolean) hint = "; write test ? 1 : 0";
  if (wanted.boolean) hint = "; write a comparison, true or false";
  if (given.width == 2 && wanted.width == 1) hint = fmt::format("; {}", kDecimalPointHint);
  throw SourceError(location,
                    fmt::format("expected {}, not {}{}", wanted.name(), given.name(), hint));
}

bool looks_like_bytes(std::span<const float> channels) {
  constexpr float kBrightestPlain = 32;
  const auto is_byte = [](float channel) {
    return channel >= 0 && channel <= 255 && channel == std::floor(channel);
  };
  // As in CSS, an alpha may be a fraction beside them.
  return std::ranges::all_of(channels.first(std::min<std::size_t>(channels.size(), 3)), is_byte) &&
         std::ranges::any_of(channels,
                             [&](float each) { return is_byte(each) && each > kBrightestPlain; });
}

void refuse_byte_color(const Typed& value) {
  if (!value.like_bytes) return;
  throw SourceError(*value.like_bytes,
                    "this colour looks like 0 to 255, but white is 1; write it as in #ff8000 or 1 "
                    "0.5 0, or if it is meant to be so bright, as vec3(r, g, b)");
}

std::vector<std::size_t> swizzle(std::string_view letters, ValueType shape, Location location) {
  for (const std::string_view set : {"xyzw", "rgba", "stpq"}) {
    const std::string_view usable = set.substr(0, shape.boolean ? 0 : shape.width);
    if (letters.empty() || letters.size() > 4) break;
    if (letters.find_first_not_of(usable) != std::string_view::npos) continue;
    std::vector<std::size_t> components;
    for (const char letter : letters) components.push_back(usable.find(letter));
    return components;
  }
  throw SourceError(location, fmt::format("{} has no component '{}'", shape.name(), letters));
}

}  // namespace mote::compiler
