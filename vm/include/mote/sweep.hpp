// How a game with its own physics says what particles hit. All is in the world's axes and units.
#pragma once

#include <cstdint>
#include <span>

#include "mote/glm.hpp"

namespace mote {

// A sphere that moves in a straight line.
struct Sweep {
  glm::dvec3 from{0};
  glm::dvec3 to{0};
  float radius = 0;
};

struct SweepHit {
  float fraction = 1;     // of the way, at which it first touches; 1 if it touches nothing
  glm::vec3 normal{0};    // out of the surface
  glm::vec3 velocity{0};  // of the surface there, a second
  std::uint32_t tag = 0;  // handed back in the Hit
  float depth = 0;        // how far inside it starts, if that is known; it is then pushed out
};

struct SweepCallback {
  // Fills in `hits[i]` for each `sweeps[i]` that touches something, and passes over a surface that
  // the sphere starts on and ends clear of. It is called during `update`, `seek` and `reload`, from
  // all of the world's threads at once, and must not call the world.
  void (*sweep)(void* user, std::span<const Sweep> sweeps, std::span<SweepHit> hits) = nullptr;
  void* user = nullptr;
};

}  // namespace mote
