#include "compiler/src/syntax/lists.hpp"

#include <fmt/format.h>

#include <cmath>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/input/numbers.hpp"
#include "vm/src/base/limits.hpp"

namespace mote::compiler {
namespace {

class ListReader {
 public:
  // Throws SourceError if the list is empty.
  explicit ListReader(const Text& text) : text_(text), rest_(trim(text.value)) {
    if (rest_.ends_with(';')) rest_.remove_suffix(1);
    if (!more()) throw SourceError(text.location, "the list is empty");
  }

  bool more() {
    while (!rest_.empty() && (is_space(rest_[0]) || rest_[0] == ',')) rest_.remove_prefix(1);
    return !rest_.empty();
  }

  bool take_dash() {
    more();
    return take("-") || take("−") || take("–");
  }

  float real() {
    const bool negative = take_dash();
    if (!negative) take("+");
    const auto value = digits<float>("a plain number");
    return negative ? -value : value;
  }

  std::uint32_t tile() {
    more();
    return digits<std::uint32_t>("a tile's number, or a range such as 0-15");
  }

 private:
  bool take(std::string_view mark) {
    const bool found = rest_.starts_with(mark);
    rest_.remove_prefix(found ? mark.size() : 0);
    return found;
  }

  template <class Number>
  Number digits(std::string_view expected) {
    const auto start = static_cast<std::size_t>(rest_.data() - text_.value.data());
    const bool is_signed = rest_.starts_with('-');
    Number value{};
    const auto [end, error] = scan_number(rest_, value);
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    if (std::is_floating_point_v<Number> && !take("f")) take("F");
    // After a tile comes a dash, or what the next `tile` refuses.
    const bool ends = rest_.empty() || rest_[0] == ',' || is_space(rest_[0]) ||
                      (std::is_integral_v<Number> && !is_letter(rest_[0]) && rest_[0] != '.');
    if (error == std::errc() && ends && !is_signed && std::isfinite(static_cast<double>(value)))
      return value;
    const std::size_t stop =
        std::min(text_.value.find_first_of(" ,\t\n", start), text_.value.size());
    throw SourceError(text_.at(start, stop), fmt::format("expected {}", expected));
  }

  const Text& text_;
  std::string_view rest_;
};

// `0,5 0,25` is two decimals or four whole numbers. A point, or a second comma in a row, settles
// it.
void refuse_decimal_commas(const Text& text) {
  const std::string& all = text.value;
  if (all.find('.') != std::string::npos) return;
  std::size_t suspect = std::string::npos;
  std::size_t commas = 0;  // since the last space
  for (std::size_t at = 1; at + 1 < all.size(); ++at) {
    if (is_space(all[at])) commas = 0;
    if (all[at] != ',' || !is_digit(all[at - 1]) || !is_digit(all[at + 1])) continue;
    if (++commas == 2) return;
    suspect = std::min(suspect, at);
  }
  if (suspect == std::string::npos) return;
  throw SourceError(text.at(suspect, suspect + 1), std::string(kDecimalOrSpaceHint));
}

}  // namespace

std::vector<float> parse_numbers(const Text& text) {
  refuse_decimal_commas(text);
  std::vector<float> numbers;
  for (ListReader list(text); list.more();) numbers.push_back(list.real());
  return numbers;
}

std::vector<std::uint32_t> parse_frames(const Text& text) {
  std::vector<std::uint32_t> frames;
  for (ListReader list(text); list.more();) {
    const std::uint32_t first = list.tile();
    const std::uint32_t last = list.take_dash() ? list.tile() : first;
    for (std::uint32_t frame = first;; frame = first < last ? frame + 1 : frame - 1) {
      if (frames.size() == vm::kMaxTiles)
        throw SourceError(text.location,
                          fmt::format("a list has at most {} frames", vm::kMaxTiles));
      frames.push_back(frame);
      if (frame == last) break;
    }
  }
  return frames;
}

}  // namespace mote::compiler
