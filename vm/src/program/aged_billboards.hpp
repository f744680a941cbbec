// The AgedBillboards fusion taken apart, with its curves' tables as its kernel reads them.
#pragma once

#include <array>
#include <cstdint>

#include "vm/src/program/program.hpp"

namespace mote::vm {

// A short linear curve of `t`, times a scale. No living particle's `t` has reached 1.
struct Ramp {
  using Row = std::array<float, kRowAlign>;  // an entry for each key

  alignas(kCacheLine) Row inputs{};
  std::array<Row, 8> pieces{};  // for each component: the value at the key, and the slope after it
  std::uint32_t keys = 1;       // those that `t` can pass
};

struct AgedBillboards {
  Ramp size_ramp;
  Ramp color_ramp;       // from 0 to 255
  Ramp color_from_zero;  // the same with each piece starting at 0, if it is `simple`
  const Operand* age_and_life = nullptr;
  const Operand* position = nullptr;
  const Operand* size = nullptr;
  const Operand* color = nullptr;  // null where a gradient is the colour itself
  std::uint32_t color_width = 0;   // 1 if the ramp is of the opacity alone
  // Both have few pieces, from 0 on, and none so steep that measuring it from 0 would show.
  bool simple = false;
};

// Of a Billboard instruction.
struct BillboardAt {
  static constexpr std::size_t kColor = 10, kPosition = 14, kSize = 17;
};

// Sets `emitter.aged`, or takes the fusion's mark away if its kernel does not suit the curves.
void prepare_aged_billboards(Program& program, Emitter& emitter);

}  // namespace mote::vm
