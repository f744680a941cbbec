// The world that the version 2 snapshot `huddle` was taken of: the smallest that shares pages.
#pragma once

#include "mote/world.hpp"

namespace mote::test {

// Makes the calls that led up to the snapshot, in a `version_1_world(Scene::Plain)`.
void play_version_2_huddle(World& world);

}  // namespace mote::test
