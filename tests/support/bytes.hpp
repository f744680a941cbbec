// Makes the fields of binary files.
#pragma once

#include <cstdint>
#include <string>

namespace mote::test {

// `size` bytes, the least significant first.
inline std::string little(std::uint64_t number, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(number >> (8 * i));
  return bytes;
}

}  // namespace mote::test
