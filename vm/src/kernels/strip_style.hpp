// The first operands of Ribbon, Trail and Beam.
#pragma once

#include "vm/src/kernels/paint.hpp"
#include "vm/src/strip_writer.hpp"

namespace mote::vm {

class StripStyle {
 public:
  explicit StripStyle(OperandCursor& cursor)
      : widths_(cursor.real()), repeats_(cursor.real()), scrolls_(cursor.real()) {}

  [[nodiscard]] float width(std::size_t lane) const { return widths_[lane]; }

  // The texture coordinate at this share of the way along.
  [[nodiscard]] float u(std::size_t lane, float share) const {
    return scrolls_[lane] + (repeats_[lane] == 0 ? 0.5F : share * repeats_[lane]);
  }

 private:
  Lanes widths_;
  Lanes repeats_;
  Lanes scrolls_;
};

}  // namespace mote::vm
