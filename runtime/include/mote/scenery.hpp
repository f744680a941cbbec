// The game's geometry: what particles hit, and the rooms that they are in. All is in the world's
// axes and units.
#pragma once

#include <span>

#include "mote/camera.hpp"
#include "mote/handles.hpp"
#include "mote/settings.hpp"
#include "mote/sweep.hpp"

namespace mote {

enum class ColliderShape : std::uint8_t {
  Plane,  // faces along its own up axis, and is solid behind
  Sphere,
  Capsule,  // lies along its own up axis
  Box,
};

struct Collider {
  ColliderShape shape = ColliderShape::Plane;
  Transform transform;    // of its centre
  float radius = 0;       // Sphere, Capsule
  float length = 0;       // Capsule: between the centres of its caps
  glm::vec3 size{0};      // Box: full extents
  std::uint32_t tag = 0;  // handed back in each Hit
};

// Static triangles, solid from both sides. The world copies them.
struct MeshCollider {
  std::span<const glm::vec3> vertices;
  std::span<const std::uint32_t> indices;  // three to a triangle; with none, the vertices are
  glm::dvec3 position{0};                  // added to the vertices
  std::uint32_t tag = 0;
};

inline constexpr std::size_t kMaxForces = 256;

// A ball or a box in which the air moves. Its parts add up, as do volumes that overlap.
struct ForceVolume {
  Transform transform;  // of its centre
  float radius = 0;     // of a ball
  glm::vec3 size{0};    // the full extents of a box, if `radius` is 0
  // The share of the way from its surface to its centre over which it comes to full strength.
  float falloff = 1;
  // Accelerations, which ForceWorld takes.
  glm::vec3 push{0};          // in its own axes
  float outward = 0;          // from its centre; negative pulls
  float swirl = 0;            // round its own up axis, anticlockwise seen from above
  glm::vec3 wind{0};          // a velocity in its own axes, which is added to the world's wind
  float duration = kEndless;  // seconds, after which it is removed
};

inline constexpr std::size_t kMaxRooms = 4096;
inline constexpr std::size_t kMaxPortals = 65535;

// The world copies what a Room, a Portal or a View refers to.

// A box, less what any of `planes` cuts off. Rooms may overlap, and must leave no gap at a portal.
struct Room {
  glm::dvec3 low{0};
  glm::dvec3 high{0};
  std::span<const glm::dvec4> planes;  // inside is where dot(xyz, point) + w ≥ 0
  std::uint64_t max_particles = kNoLimit;
};

struct Portal {
  RoomId first = 0;
  RoomId second = 0;
  std::span<const glm::dvec3> corners;  // of a flat, convex opening, in order round it
};

struct View {
  Camera camera;
  std::optional<std::span<const RoomId>> rooms;  // those that it sees; by default all
};

}  // namespace mote
