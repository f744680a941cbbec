// One step of the world, in phases.
//
// 1. Each emitter decides its births and updates its pages, logging the children of the living.
// 2. The logged births are posted to their emitters, in the order in which they were logged.
// 3. Level by level, parents first, each waiting emitter is granted pages and initialises its
//    newborn, who may log children in turn.
//
// No page is granted until all deaths are known, and grants follow a fixed order, so the same
// births are dropped every time that memory runs out.
#pragma once

#include "runtime/src/world_state.hpp"

namespace mote {

void step_world(WorldState& world, double dt);

}  // namespace mote
