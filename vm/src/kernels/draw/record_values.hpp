// The floats that follow each record of an op that has a pixel program.
#pragma once

#include <cstring>

#include "vm/src/interpreter/machine.hpp"

namespace mote::vm {

class RecordValues {
 public:
  RecordValues(const Machine& machine, const Instruction& instruction)
      : count_(machine.drawing.target->values) {
    const Operand* first = instruction.operands + instruction.input_count - count_;
    for (std::size_t i = 0; i < count_; ++i) values_[i] = machine.read(first[i]);
  }

  [[nodiscard]] std::size_t bytes() const { return count_ * sizeof(float); }

  // Writes a record and then its lane's values. Returns the place of the next record.
  template <class Record>
  HWY_INLINE std::byte* write(std::byte* place, const void* record, std::size_t lane) const {
    std::memcpy(place, record, sizeof(Record));
    place += sizeof(Record);
    for (std::size_t i = 0; i < count_; ++i, place += sizeof(float)) {
      const float value = values_[i][lane];
      std::memcpy(place, &value, sizeof(float));
    }
    return place;
  }

 private:
  std::size_t count_;
  std::array<Lanes, kMaxPixelValues> values_;
};

}  // namespace mote::vm
