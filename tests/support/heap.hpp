// Counts heap use.
#pragma once

#include <cstddef>

#include "mote/allocator.hpp"

namespace mote::test {

// Calls to any form of `operator new` on this thread so far.
std::size_t heap_allocations();

// An Allocator that keeps account, and refuses once it has granted `grants_left` blocks.
struct Ledger {
  std::size_t bytes = 0;
  std::size_t grants_left = static_cast<std::size_t>(-1);

  Allocator allocator();
};

}  // namespace mote::test
