// The triangles or points that a game gives for a Shape, and births on them.
//
// A shape is a head and some lists, each of which is cut into parcels. Its vertices are in metres
// and in the instance's Y-up axes. It keeps two lists of them, and travels from one to the other.
#pragma once

#include "mote/births.hpp"
#include "mote/result.hpp"
#include "runtime/src/base/coordinates.hpp"
#include "runtime/src/storage/parcels.hpp"
#include "vm/src/interpreter/outside.hpp"

namespace mote {

// These two are stored in snapshots as they are.
struct ShapeHead {
  double arrival = 0;  // the instance's time at which it is at its latest vertices
  double travel = 0;   // seconds that it takes to get there; 0 for a jump
  std::uint32_t vertices = 0;
  std::uint32_t triangles = 0;
  std::uint8_t normals = 0;  // these four are flags; it has such a list
  std::uint8_t velocities = 0;
  std::uint8_t flipped = 0;  // the latest are the OtherVertices
  std::uint8_t fresh = 0;    // no step has seen them
  std::uint32_t unused = 0;
};
static_assert(sizeof(ShapeHead) == 32);

struct ShapeTriangle {
  std::array<std::uint32_t, 3> corners;
  float area_so_far;  // with its own
};

Status check_shape(const ShapeMesh& mesh, const Coordinates& coordinates);
// That are enough for one that has passed.
std::uint64_t shape_slabs(const ShapeMesh& mesh);
// False, with nothing changed, if the pools are full.
bool give_shape(vm::Pools& pools, Instance& instance, std::uint8_t shape, const ShapeMesh& mesh,
                const Coordinates& coordinates);

// At the start of a step: those that are fresh get there at this time of the instance's.
void send_shapes(const vm::Pools& pools, const Instance& instance, double arrival);

// As vm::Outside has it. `pools` are the world's.
void find_on_shape(const void* pools, const vm::Member& member, const vm::ShapeQuery& query);

}  // namespace mote
