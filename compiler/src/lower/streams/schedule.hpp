// Puts the times of a Spawn or a Burst, which are by its emitter's Clock, on the instance's.
#pragma once

#include <optional>
#include <vector>

#include "compiler/src/lower/values/operands.hpp"

namespace mote::compiler {

// The operands of those names. One that is unset is infinite.
struct SpawnTimes {
  Value start, duration, pause;
};
struct BurstTimes {
  Value time, cycles, interval;
};

// Of the text of `cycles`: directly, or through a template's arguments.
bool says_forever(std::string_view word, const Scope& scope);

// Infinite if it does. A fault is reported.
Value cycles_operand(Environment& environment, const Node& node);

// Reports a Burst whose cycles are too close together.
void check_interval(Environment& environment, const Node& burst, const BurstTimes& times);

// Under a clock that loops, each stretch or burst of a round is an op that repeats with it. That
// gives nothing unless the times are constant, and need no more ops than an emitter may have.
// Stretches share one count of births, so within a step they may divide those differently.
std::optional<std::vector<SpawnTimes>> schedule(const Clock& clock, Builder& builder,
                                                const SpawnTimes& own);
std::optional<std::vector<BurstTimes>> schedule(const Clock& clock, Builder& builder,
                                                const BurstTimes& own);

// These change the operands so that no birth is after the clock's end, and the op is then over.
// `next` is the time of each coming cycle.
void cut_short(const Clock& clock, Builder& builder, SpawnTimes& times, Value& rate);
void cut_short(const Clock& clock, Builder& builder, BurstTimes& times, Value next, Value& count);

}  // namespace mote::compiler
