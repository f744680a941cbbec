// Reads a file's fields in order.
#pragma once

#include <cstdint>
#include <string_view>

#include "images/decoder.hpp"

namespace mote::images {

// Takes bytes from the front, and throws ImageError at the end.
struct ByteCursor {
  std::string_view take(std::uint64_t count) {
    if (count > rest.size()) throw ImageError("is cut short");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  }

  std::uint64_t big_endian(std::size_t count) {
    std::uint64_t number = 0;
    for (const char byte : take(count)) number = number << 8 | static_cast<unsigned char>(byte);
    return number;
  }

  std::uint64_t little_endian(std::size_t count) {
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < count; ++i) number |= byte() << (8 * i);
    return number;
  }

  std::uint64_t byte() { return big_endian(1); }

  std::string_view rest;
};

}  // namespace mote::images
