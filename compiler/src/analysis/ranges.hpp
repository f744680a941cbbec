// The range of every value in a module, over all seeds, times and parameter settings.
#pragma once

#include <map>
#include <vector>

#include "compiler/src/analysis/interval.hpp"

namespace mote::compiler {

class Ranges {
 public:
  // Positions, times and Params without limits are taken to be within ±`unknown`.
  Ranges(const Module& module, float unknown);

  [[nodiscard]] Interval of(std::size_t emitter, Stream stream, Value value) const;

  // Of any of them. There must be at least one.
  [[nodiscard]] Interval of_any(std::size_t emitter, Stream stream,
                                std::span<const Value> values) const {
    Interval range = of(emitter, stream, values[0]);
    for (const Value value : values.subspan(1)) range = hull(range, of(emitter, stream, value));
    return range;
  }

  // Of one component of an instruction's attribute or field.
  [[nodiscard]] Interval of(std::size_t emitter, Stream stream, const Instruction& instruction,
                            std::string_view input, std::size_t component = 0) const {
    return of(emitter, stream, instruction.input(input)[component]);
  }

 private:
  struct EmitterRanges {
    std::map<Value, Interval> slots;  // channels, uniforms and inherited inputs
    std::array<std::vector<Interval>, vm::kStreams.size()> temps;
  };

  // A range that is Widened goes all the way once it grows at all, so that the rounds end.
  enum class Growth : std::uint8_t { Exact, Widened };

  void add_params();
  void seed_inherited(std::size_t index);
  void analyse(std::size_t emitter, std::size_t most_rounds);
  void run(std::size_t emitter, Stream stream);
  // Returns whether any range grew.
  bool merge_stores(std::size_t emitter, Stream stream, Growth growth);
  void give_up_on_changing_channels(std::size_t emitter);
  void hand_down(std::size_t emitter);

  const Module& module_;
  float unknown_;
  std::vector<Interval> params_;
  std::vector<EmitterRanges> emitters_;
};

}  // namespace mote::compiler
