// Changes to text, as the parts that are replaced.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace mote::tools::edit {

// Bytes of UTF-8.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::string_view of(std::string_view text) const {
    return text.substr(begin, end - begin);
  }
};

struct Splice {
  Span span;
  std::string text;
};

// In order, and none overlaps another.
using Splices = std::vector<Splice>;

std::string spliced(std::string_view text, const Splices& splices);

// The shortest run of whole characters that turns one into the other.
Splice difference(std::string_view before, std::string_view after);

// An edit that cannot be made. Nothing has changed, and the message is for the user.
struct Refusal : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace mote::tools::edit
