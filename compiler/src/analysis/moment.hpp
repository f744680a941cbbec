// An emitter's values for one particle at one moment of its life.
#pragma once

#include "compiler/src/analysis/ranges.hpp"

namespace mote::compiler {

// Ranges hold all that can happen, and more. Here Params have their defaults, and the age and the
// draws are fixed, so a range that lies wholly past a limit shows that it is passed.
class Moment {
 public:
  // The end of its range that every random draw gives.
  enum class Draws : std::uint8_t { Low, High };

  // `t` is from 0 to 1. The module must be as it was lowered.
  Moment(const Module& module, const Ranges& ranges, std::size_t emitter, float t, Draws draws);

  [[nodiscard]] Interval of(Stream stream, Value value) const;

 private:
  void run(Stream stream);

  const Module& module_;
  const Ranges& ranges_;
  std::size_t emitter_;
  float t_;
  Draws draws_;
  std::map<Value, Interval> slots_;  // those that are known better than in `ranges_`
  std::array<std::vector<Interval>, vm::kStreams.size()> temps_;
};

}  // namespace mote::compiler
