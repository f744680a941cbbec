// Geometry and views for tests.
#pragma once

#include <vector>

#include "mote/world.hpp"

namespace mote::test {

using Triangles = std::vector<glm::vec3>;

// A square through `point`, 2 × `half` wide, in `cuts` × `cuts` pairs of triangles.
void add_square(Triangles& mesh, const glm::dvec3& point, const glm::dvec3& normal, double half,
                int cuts = 1);

// The shortest turn from up to `normal`.
glm::quat tilt_to(const glm::dvec3& normal);

// Rooms of 10 m each way in a row along X from 0, with floors at 0 and centred on Z. Each has a
// door to the next, 2 m wide and 3 m high.
void set_corridor(World& world, RoomId rooms, std::uint64_t cap = kNoLimit);

// States one view, which sees these rooms.
void see_rooms(World& world, const std::vector<RoomId>& rooms);

void look_from(World& world, const glm::dvec3& eye, const glm::dvec3& target);

std::vector<std::byte> snapshot_of(const World& world);

}  // namespace mote::test
