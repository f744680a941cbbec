#include "compiler/src/syntax/lists.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "compiler/src/syntax/diagnostics.hpp"
#include "compiler/src/syntax/names.hpp"
#include "vm/src/limits.hpp"

namespace mote::compiler {
namespace {

class ListReader {
 public:
  // Throws SourceError if the list is empty.
  explicit ListReader(const Text& text) : text_(text) {
    if (!more()) throw SourceError(text.location, "the list is empty");
  }

  bool more() {
    while (at_ < text_.value.size() && (is_space(text_.value[at_]) || text_.value[at_] == ','))
      ++at_;
    return at_ < text_.value.size();
  }

  bool take(char mark) {
    const bool found = more() && text_.value[at_] == mark;
    at_ += found ? 1 : 0;
    return found;
  }

  template <class Number>
  Number number(std::string_view expected) {
    more();
    const std::string& all = text_.value;
    Number value{};
    const auto [end, error] = std::from_chars(all.data() + at_, all.data() + all.size(), value);
    const bool ends = *end == '\0' || *end == ',' || is_space(*end) ||
                      (*end == '-' && std::is_integral_v<Number>);
    if (error != std::errc() || !ends || !std::isfinite(static_cast<double>(value))) {
      throw SourceError(text_.at(at_, std::min(all.find_first_of(" ,\t\n", at_), all.size())),
                        fmt::format("expected {}", expected));
    }
    at_ = static_cast<std::size_t>(end - all.data());
    return value;
  }

 private:
  const Text& text_;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<float> parse_numbers(const Text& text) {
  std::vector<float> numbers;
  for (ListReader list(text); list.more();) numbers.push_back(list.number<float>("a plain number"));
  return numbers;
}

std::vector<std::uint32_t> parse_frames(const Text& text) {
  constexpr std::string_view kExpected = "a tile's number, or a range such as 0-15";
  std::vector<std::uint32_t> frames;
  for (ListReader list(text); list.more();) {
    const auto first = list.number<std::uint32_t>(kExpected);
    const std::uint32_t last = list.take('-') ? list.number<std::uint32_t>(kExpected) : first;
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
