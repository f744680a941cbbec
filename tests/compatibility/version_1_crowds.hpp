// The worlds of many instances that the version 1 snapshots `crowd`, `sleepers` and `full` were
// taken of.
#pragma once

#include "mote/world.hpp"

namespace mote::test {

enum class CrowdScene : std::uint8_t {
  Plain,
  Sleepers,  // rooms with caps, a fixed tick, sleep, and a budget that has been reached
  Full,      // it has run out of memory
};

// With its effects and rooms, so that it can restore the snapshot.
World version_1_crowd_world(CrowdScene scene);
// Makes the calls that led up to the snapshot.
void play_version_1_crowd(World& world, CrowdScene scene);

}  // namespace mote::test
