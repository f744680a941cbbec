// Builds one view's frame.
//
// 1. The items in view are listed, and granted mapped memory, the nearest first.
// 2. Items whose records must be sorted among each other's, and that can share a draw call, make a
//    group. Their draw streams write to scratch, which is sorted.
// 3. Every other item goes as a whole, at the depth of its centre. Those items and the groups'
//    records are merged by depth, and written to mapped memory in that order.
//
// Draw streams run in the order of the pages, across instances. So a small item that goes as a
// whole is only given its place in turn, and is filled afterwards.
#pragma once

#include "runtime/src/frame/writer.hpp"
#include "runtime/src/state/world_state.hpp"

namespace mote {

void build_frame(WorldState& world, FrameWriter& writer, const BuildOptions& options);

}  // namespace mote
