// Finds in a fragment shader's SPIR-V what some GPUs do wrongly or slowly.
#pragma once

#include <set>
#include <string>

#include "tools/shaders/spirv.hpp"

namespace mote::test {

struct FragmentTraits {
  int derivatives = 0;  // with the reads that take them
  // Those that follow a discard, or that neighbouring pixels may not all reach.
  int unsafe_derivatives = 0;
  int gradient_reads = 0;
  std::set<std::string> at_middle;  // the inputs that are neither flat nor centroid
};

// For a module as glslang writes it, whose blocks are in the order of the text.
FragmentTraits traits_of_fragment(const tools::Spirv& module);

}  // namespace mote::test
