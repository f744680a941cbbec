#include "tools/common/values.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/tooling.hpp"
#include "tools/common/failure.hpp"

namespace mote::tools {
namespace {

[[noreturn]] void refuse(std::string_view option, std::string_view text, std::string_view cause) {
  throw BadUsage(fmt::format("{} '{}': {}", option, text, cause));
}

}  // namespace

std::vector<float> parse_constant(std::string_view option, std::string_view text) {
  try {
    return compiler::constant_value(text);
  } catch (const compiler::SourceError& error) {
    refuse(option, text, error.what());
  } catch (const compiler::LimitError& error) {
    refuse(option, text, error.what());
  }
}

glm::dvec3 parse_vec3(std::string_view option, std::string_view text) {
  const std::vector<float> numbers = parse_constant(option, text);
  if (numbers.size() != 3) refuse(option, text, "expected three numbers, as in 0,1.5,-2");
  return {numbers[0], numbers[1], numbers[2]};
}

glm::vec3 parse_color(std::string_view option, const std::string& text) {
  std::vector<float> color = parse_constant(option, text);
  if (color.size() == 1) color.resize(3, color[0]);
  if (color.size() < 3)
    throw BadUsage(fmt::format("{} '{}': expected a colour such as '#203040'", option, text));
  if (compiler::looks_like_bytes(color))
    refuse(option, text,
           "this colour looks like 0 to 255, but white is 1; write it as in '#ff8000' or 1,0.5,0");
  return {color[0], color[1], color[2]};
}

std::optional<glm::dvec3> parse_point(std::string_view option, const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(parse_vec3(option, text));
}

std::uint64_t parse_whole(std::string_view option, std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc() || end != text.data() + text.size()) {
    refuse(option, text, "expected a whole number from 0 to 18446744073709551615");
  }
  return number;
}

glm::ivec2 parse_pair(std::string_view option, std::string_view text, std::uint64_t most) {
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string::npos)
    throw BadUsage(fmt::format("{} '{}': expected WIDTHxHEIGHT, as in 800x600", option, text));
  const std::uint64_t across = parse_whole(option, text.substr(0, cross));
  const std::uint64_t down = parse_whole(option, text.substr(cross + 1));
  if (std::min(across, down) < 1 || std::max(across, down) > most)
    throw BadUsage(fmt::format("{} '{}': each side must be from 1 to {}", option, text, most));
  return {across, down};
}

std::uint64_t parse_bytes(std::string_view option, std::string_view text) {
  double number = -1;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  std::string unit = compiler::lower_case(
      compiler::trim(text.substr(static_cast<std::size_t>(end - text.data()))));
  if (const std::size_t power =
          unit.empty() ? std::string_view::npos : std::string_view("kmg").find(unit[0]);
      power != std::string_view::npos) {
    number = std::ldexp(number, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.substr(1) == "ib" ? 2 : 1);
  }
  if (!(number >= 0 && number < 0x1p63) || !(unit.empty() || unit == "b")) {
    refuse(option, text, "expected a size such as 65536, 512K, 256M or 1G");
  }
  return static_cast<std::uint64_t>(number);
}

Assignment parse_assignment(const std::string& text, std::span<const ParamInfo> params) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    throw BadUsage(fmt::format("--set '{}': expected NAME=VALUE", text));
  const std::string name(compiler::trim(std::string_view(text).substr(0, equals)));
  std::vector<float> value = parse_constant("--set " + name, text.substr(equals + 1));

  std::vector<std::string_view> names;
  for (const ParamInfo& param : params) {
    names.push_back(param.name);
    if (param.name != name) continue;
    if (param.width == 4 && value.size() == 3) value.push_back(1);  // an opaque colour
    if (param.width == 3 && value.size() == 4 && text.find('#') != std::string::npos)
      value.pop_back();
    if (value.size() == 1) value.resize(param.width, float{value[0]});
    if (value.size() != param.width) {
      throw BadInput(fmt::format("--set {}: it takes {} number{}, not {}", name, param.width,
                                 param.width == 1 ? "" : "s", value.size()));
    }
    return {name, value};
  }
  throw BadInput(fmt::format("--set {}: the effect has no such Param{}", name,
                             compiler::nearest_or_all(name, names)));
}

}  // namespace mote::tools
