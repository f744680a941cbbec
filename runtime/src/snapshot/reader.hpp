// Reads a snapshot's fields in order. After the first fault every read gives zero, so callers check
// once.
#pragma once

#include <cstring>
#include <type_traits>

#include "runtime/src/snapshot/format.hpp"

namespace mote::snapshot {

class Reader {
 public:
  static constexpr bool kReads = true;

  Reader(std::span<const std::byte> bytes, std::uint32_t version)
      : bytes_(bytes), version_(version) {}

  [[nodiscard]] std::uint32_t version() const { return version_; }

  template <class... Fields>
  void operator()(Fields&... values) {
    (get(values), ...);
  }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

  // Whether a list has another item.
  bool more() { return next<bool>(); }

  void floats(std::span<float> values) { get_bytes(values.data(), values.size_bytes()); }

  std::span<const std::byte> take(std::size_t count) {
    if (!require(count <= bytes_.size(), "a field runs past the end of the snapshot")) return {};
    return std::exchange(bytes_, bytes_.subspan(count)).first(count);
  }

  // It borrows from the snapshot.
  std::string_view name() {
    const std::span<const std::byte> letters = take(next<std::uint16_t>());
    return {reinterpret_cast<const char*>(letters.data()), letters.size()};
  }

  bool require(bool condition, const char* cause, ErrorCode code = ErrorCode::BadSnapshot) {
    if (!condition && status_) status_ = Error{code, cause};
    return static_cast<bool>(status_);
  }

  [[nodiscard]] Status status() const { return status_; }
  [[nodiscard]] std::size_t bytes_left() const { return bytes_.size(); }
  [[nodiscard]] bool at_end() const { return bytes_.empty(); }

 private:
  void get_bytes(void* to, std::size_t count) {
    const std::span<const std::byte> field = take(count);
    field.empty() ? std::memset(to, 0, count) : std::memcpy(to, field.data(), count);
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      const auto byte = next<std::uint8_t>();
      value = require(byte <= 1, "a flag is neither 0 nor 1") && byte == 1;
    } else if constexpr (std::is_arithmetic_v<T>) {
      get_bytes(&value, sizeof(T));
    } else {
      fields(*this, value);
    }
  }

  std::span<const std::byte> bytes_;
  std::uint32_t version_;
  Status status_;
};

}  // namespace mote::snapshot
