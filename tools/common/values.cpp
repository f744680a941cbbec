#include "tools/common/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/input/numbers.hpp"
#include "tools/common/failure.hpp"

namespace mote::tools {
namespace {

template <class Work>
std::vector<float> numbers_from(std::string_view option, std::string_view text, Work work) {
  try {
    return work();
  } catch (const compiler::SourceError& error) {
    refuse_value(option, text, error.what());
  } catch (const compiler::LimitError& error) {
    refuse_value(option, text, error.what());
  }
}

// One number fills them all, and a colour gains or loses its opacity. False if they cannot fit.
bool fit_width(std::vector<float>& value, std::size_t width, std::string_view text) {
  if (width == 4 && value.size() == 3) value.push_back(1);
  if (width == 3 && value.size() == 4 && text.find('#') != std::string::npos) value.pop_back();
  if (value.size() == 1) value.resize(width, float{value[0]});
  return value.size() == width;
}

std::string wrong_width(std::size_t wanted, std::size_t given) {
  return fmt::format("it takes {} number{}, not {}", wanted, wanted == 1 ? "" : "s", given);
}

}  // namespace

void refuse_value(std::string_view option, std::string_view text, std::string_view cause) {
  throw BadUsage(fmt::format("{} '{}': {}", option, text, cause));
}

std::vector<float> parse_constant(std::string_view option, std::string_view text) {
  return numbers_from(option, text, [&] { return compiler::constant_value(text); });
}

std::vector<float> parse_formula(std::string_view option, std::string_view text,
                                 const compiler::FormulaInputs& inputs, std::size_t width) {
  std::vector<float> value =
      numbers_from(option, text, [&] { return compiler::formula_value(text, inputs, width); });
  if (!fit_width(value, width, text)) refuse_value(option, text, wrong_width(width, value.size()));
  return value;
}

float parse_number(std::string_view option, std::string_view text) {
  const std::vector<float> numbers = parse_constant(option, text);
  if (numbers.size() != 1) refuse_value(option, text, "expected one number, as in 2.5");
  return numbers[0];
}

double parse_seconds(std::string_view option, std::string_view text) {
  text = compiler::trim(text);
  double seconds = -1;
  const char* end = compiler::scan_number(text, seconds).ptr;
  if (end != text.data() + text.size() || !(seconds >= 0 && seconds <= 1e9))
    refuse_value(option, text, "expected seconds from 0 to 1,000,000,000, as in 0.5");
  return seconds;
}

glm::dvec3 parse_vec3(std::string_view option, std::string_view text) {
  const std::vector<float> numbers = parse_constant(option, text);
  if (numbers.size() != 3) refuse_value(option, text, "expected three numbers, as in 0,1.5,-2");
  return {numbers[0], numbers[1], numbers[2]};
}

glm::vec4 parse_rgba(std::string_view option, const std::string& text) {
  std::vector<float> color = parse_constant(option, text);
  if (color.size() == 1) color.resize(3, color[0]);
  if (color.size() < 3)
    throw BadUsage(fmt::format("{} '{}': expected a colour such as '#203040'", option, text));
  if (compiler::looks_like_bytes(color))
    refuse_value(
        option, text,
        "this colour looks like 0 to 255, but white is 1; write it as in '#ff8000' or 1,0.5,0");
  return {color[0], color[1], color[2], color.size() == 4 ? color[3] : 1};
}

glm::vec3 parse_color(std::string_view option, const std::string& text) {
  return parse_rgba(option, text);
}

std::optional<glm::dvec3> parse_point(std::string_view option, const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(parse_vec3(option, text));
}

std::uint64_t parse_whole(std::string_view option, std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, fault] = compiler::scan_number(text, number);
  if (fault != std::errc() || end != text.data() + text.size()) {
    refuse_value(option, text, "expected a whole number from 0 to 18446744073709551615");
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
  const char* end = compiler::scan_number(text, number).ptr;
  std::string unit = compiler::lower_case(
      compiler::trim(text.substr(static_cast<std::size_t>(end - text.data()))));
  if (const std::size_t power =
          unit.empty() ? std::string_view::npos : std::string_view("kmg").find(unit[0]);
      power != std::string_view::npos) {
    number = std::ldexp(number, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.substr(1) == "ib" ? 2 : 1);
  }
  if (!(number >= 0 && number < 0x1p63) || !(unit.empty() || unit == "b")) {
    refuse_value(option, text, "expected a size such as 65536, 512K, 256M or 1G");
  }
  return static_cast<std::uint64_t>(number);
}

std::pair<std::string, std::string> parse_halves(std::string_view option, std::string_view text,
                                                 char mark, std::string_view form) {
  const std::size_t at = text.find(mark);
  const std::string first(compiler::trim(text.substr(0, at)));
  const std::string second(at != std::string::npos ? compiler::trim(text.substr(at + 1)) : "");
  if (first.empty() || second.empty()) refuse_value(option, text, fmt::format("expected {}", form));
  return {first, second};
}

Fields parse_fields(std::string_view option, std::string_view text,
                    const std::vector<std::string_view>& known) {
  Fields fields;
  for (const std::string_view field : compiler::split(text, ';')) {
    if (compiler::trim(field).empty()) continue;
    const auto [name, value] =
        parse_halves(option, field, '=', "NAME=VALUE, with ';' before the next");
    if (!known.empty() && std::ranges::count(known, name) == 0)
      refuse_value(option, text,
                   fmt::format("it takes no '{}'{}", name, names_instead(name, known)));
    if (!fields.emplace(name, value).second)
      refuse_value(option, text, fmt::format("'{}' is given twice", name));
  }
  return fields;
}

std::string names_instead(std::string_view name, const std::vector<std::string_view>& names) {
  if (names.empty()) return "; there are none";
  return fmt::format("; the choices are {}{}", fmt::join(names, ", "),
                     compiler::did_you_mean(name, names));
}

void check_exposure(float exposure) {
  if (!(exposure > 0 && exposure <= 1000))
    throw BadUsage("--exposure must be above 0, and at most 1000");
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
    if (!fit_width(value, param.width, text))
      throw BadInput(fmt::format("--set {}: {}", name, wrong_width(param.width, value.size())));
    return {name, value};
  }
  throw BadInput(fmt::format("--set {}: the effect has no such Param{}", name,
                             compiler::nearest_or_all(name, names)));
}

}  // namespace mote::tools
