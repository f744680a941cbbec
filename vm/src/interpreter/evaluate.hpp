// Runs single instructions on constants. The compiler folds with this, so that a folded result has
// the bits that the kernel would have given.
#pragma once

#include <span>

#include "vm/src/interpreter/kernel_table.hpp"

namespace mote::vm {

class Evaluator {
 public:
  Evaluator() : kernels_(make_kernel_table(best_isa())) {}

  // Runs an op that has no effect. Its inputs are immediates, or constants of `program`.
  // `outputs` has one float for each of the op's.
  void run(const Program& program, Op op, std::span<const Operand> inputs,
           std::span<float> outputs) const;

 private:
  KernelTable kernels_;
};

}  // namespace mote::vm
