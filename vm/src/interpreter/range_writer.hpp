// The only way that Mote writes vertex data: in sequence, never reading, never past the end.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>

namespace mote::vm {

class RangeWriter {
 public:
  RangeWriter() = default;
  explicit RangeWriter(std::span<std::byte> range) : rest_(range) {}

  // The next `bytes` of the range, for the caller to fill; null if fewer remain.
  std::byte* claim(std::size_t bytes) {
    if (bytes > rest_.size()) return nullptr;
    std::byte* claimed = rest_.data();
    rest_ = rest_.subspan(bytes);
    return claimed;
  }

  // Does nothing if it does not fit.
  template <class Record>
  void write(const Record& record) {
    if (std::byte* place = claim(sizeof(Record))) std::memcpy(place, &record, sizeof(Record));
  }

  [[nodiscard]] std::span<const std::byte> rest() const { return rest_; }

 private:
  std::span<std::byte> rest_;
};

}  // namespace mote::vm
