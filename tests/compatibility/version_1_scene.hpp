// The worlds that the version 1 snapshots were taken of. They seed the snapshot fuzzer too.
#pragma once

#include <filesystem>
#include <string>

#include "mote/world.hpp"

namespace mote::test {

// `Rooms` also has a fixed tick, other axes, sleep and a budget.
enum class Scene : std::uint8_t { Plain, Rooms };

std::filesystem::path version_1_folder();
std::string version_1_file(const std::string& name);

// With its effects, rooms and mesh, so that it can restore the snapshot.
World version_1_world(Scene scene);
// Makes the calls that led up to the snapshot.
void play_version_1_scene(World& world, Scene scene);

}  // namespace mote::test
