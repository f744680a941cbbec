// The optimiser. No pass changes a single bit of any particle: it may move or drop work, but never
// regroups arithmetic.
#pragma once

#include "compiler/src/ir/ir.hpp"

namespace mote::compiler {

// Runs the optimisations below in a fitting order.
void optimize(Module& module);

// Works out arithmetic on constants, and bypasses copies and identities such as x × 1.
void fold_constants(const Module& module, Code& code);

// Computes each expression once.
void share_subexpressions(Code& code);

// Removes instructions that nothing uses.
void remove_dead_ops(Code& code);

// Removes channels that nothing uses, and inherited values that no child reads.
void remove_dead_channels(Module& module);

// Stops reading channels that hold one constant for life; the readers work it out instead.
void unstore_constants(EmitterIr& emitter);

// Moves to the draw stream what only drawing reads and can work out for itself.
void sink_draw_work(EmitterIr& emitter);

// Moves work that is the same for every particle to the setup or tick stream.
void hoist_uniform_work(EmitterIr& emitter);

// Joins a Mul and the Add that alone uses it into one instruction, which saves a pass over a row.
void join_multiply_adds(Code& code);

// These are no optimisations, so they run at -O0 too, in this order.

// In an emitter that takes substeps, makes the update stream see the instance as it is at the end
// of the substep.
void follow_substeps(Module& module);

// A float age would drift and then freeze. In an emitter whose particles can live for long, the age
// channel and all else that sums over a life are kept small, and whole epochs are counted apart.
void keep_age_precise(Module& module);
inline constexpr std::string_view kEpochsChannel = "age.epochs";

// A float `id`, `age` or `time` is coarse after some hours. Where a multiple of one goes to
// something that repeats, whole periods are taken out exactly beforehand.
void keep_counts_precise(Module& module);
void keep_time_precise(Module& module);

}  // namespace mote::compiler
