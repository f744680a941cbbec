#include "compiler/src/input/numbers.hpp"

#include <fast_float/fast_float.h>

#include <cmath>

namespace mote::compiler {
namespace {

template <class Real>
std::from_chars_result scan_real(std::string_view text, Real& number) {
  Real value = 0;
  const auto [end, fault] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (fault != std::errc()) return {end, fault};
  // Before version 4, fast_float rounds what is out of range to zero or infinity without a word.
  const std::string_view written(text.data(), static_cast<std::size_t>(end - text.data()));
  const bool has_digits = written.find_first_of("123456789") < written.find_first_of("eE");
  if (has_digits && (value == 0 || std::isinf(value))) return {end, std::errc::result_out_of_range};
  number = value;
  return {end, fault};
}

}  // namespace

std::from_chars_result scan_number(std::string_view text, float& number) {
  return scan_real(text, number);
}

std::from_chars_result scan_number(std::string_view text, double& number) {
  return scan_real(text, number);
}

}  // namespace mote::compiler
