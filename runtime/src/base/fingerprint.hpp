// A 64-bit hash of numbers, the same on every platform.
#pragma once

#include <bit>
#include <cstdint>
#include <glm/vec3.hpp>
#include <initializer_list>

namespace mote {

// Every step is one to one in both the state and the word, so changing one word changes the hash.
class Fingerprint {
 public:
  void add(std::uint64_t word) {
    state_ = (state_ ^ word) * 0x9E3779B97F4A7C15;
    state_ ^= state_ >> 29;
  }
  void add(double value) { add(std::bit_cast<std::uint64_t>(value)); }
  void add(const glm::dvec3& vector) {
    for (const double part : {vector.x, vector.y, vector.z}) add(part);
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0x6D6F7465;
};

}  // namespace mote
