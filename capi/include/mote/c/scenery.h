// The game's geometry, wind and views. See <mote/mote.h> for the rules of every call.
#ifndef MOTE_C_SCENERY_H
#define MOTE_C_SCENERY_H

#include "mote/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

// A plane faces along its own up axis, and a capsule lies along it.
enum { MOTE_SHAPE_PLANE, MOTE_SHAPE_SPHERE, MOTE_SHAPE_CAPSULE, MOTE_SHAPE_BOX };

typedef struct mote_shape {
  uint32_t struct_size;
  uint32_t kind;
  mote_transform transform;  // of its centre
  float radius;              // of a sphere or a capsule
  float length;              // between the centres of a capsule's caps
  float size[3];             // a box's full extents
  uint32_t tag;              // handed back in each hit
} mote_shape;

// Static triangles, solid from both sides.
typedef struct mote_mesh {
  uint32_t struct_size;
  uint32_t tag;
  double position[3];     // added to the vertices
  const float* vertices;  // x, y and z for each
  size_t vertex_count;
  const uint32_t* indices;  // three to a triangle; with none, the vertices are
  size_t index_count;
} mote_mesh;

// CollideWorld hits these. They fail beyond a stated `max_colliders`. `collider` may be null.
MOTE_API mote_code mote_add_collider(mote_world* world, const mote_shape* shape,
                                     mote_collider* collider);
MOTE_API mote_code mote_add_mesh(mote_world* world, const mote_mesh* mesh, mote_collider* collider);
// It travels there over the next update, pushing particles. A mesh cannot move.
MOTE_API mote_code mote_move_collider(mote_world* world, mote_collider collider,
                                      const mote_transform* transform);
MOTE_API mote_code mote_remove_collider(mote_world* world, mote_collider collider);

// A sphere that moves in a straight line.
typedef struct mote_sweep {
  double from[3];
  double to[3];
  float radius;
  uint32_t unused;
} mote_sweep;

typedef struct mote_sweep_hit {
  float fraction;     // of the way, at which it first touches; it comes as 1, for nothing
  float normal[3];    // out of the surface
  float velocity[3];  // of the surface there
  uint32_t tag;
  float depth;  // how far inside it starts, if that is known
} mote_sweep_hit;

// Fills in `hits[i]` for each `sweeps[i]` that touches something. It is called from all of the
// world's threads at once, and must not call the world.
typedef void (*mote_sweep_callback)(void* user, const mote_sweep* sweeps, mote_sweep_hit* hits,
                                    size_t count);

// CollideWorld also hits what this reports. Null ends that.
MOTE_API mote_code mote_set_sweep_callback(mote_world* world, mote_sweep_callback callback,
                                           void* user);
// Wakes the particles that rest in this box.
MOTE_API mote_code mote_disturb(mote_world* world, const double low[3], const double high[3]);

// The velocity of the air, which effects read as `wind`.
MOTE_API mote_code mote_set_wind(mote_world* world, const float velocity[3]);
MOTE_API mote_code mote_get_wind(const mote_world* world, float velocity[3]);

enum { MOTE_FORCE_NO_FALLOFF = 1 };  // it has its full strength up to its surface

// A ball or a box in which the air moves. Its parts add up, as do volumes that overlap.
typedef struct mote_force_volume {
  uint32_t struct_size;
  uint32_t flags;
  mote_transform transform;  // of its centre
  float radius;              // of a ball
  float size[3];             // the full extents of a box, if `radius` is 0
  // The share of the way from its surface to its centre over which it comes to full strength; 1 by
  // default.
  float falloff;
  float push[3];   // in its own axes. These three are accelerations, which ForceWorld takes.
  float outward;   // from its centre; negative pulls
  float swirl;     // round its own up axis, anticlockwise seen from above
  float wind[3];   // a velocity in its own axes, which is added to the world's wind
  float duration;  // after which it is removed; endless by default
} mote_force_volume;

// It acts from the next step on. Fails beyond 256. `force` may be null.
MOTE_API mote_code mote_add_force(mote_world* world, const mote_force_volume* volume,
                                  mote_force* force);
// Moves or changes it. Its duration starts afresh.
MOTE_API mote_code mote_set_force(mote_world* world, mote_force force,
                                  const mote_force_volume* volume);
MOTE_API mote_code mote_remove_force(mote_world* world, mote_force force);

// A box, less what any plane cuts off.
typedef struct mote_room {
  uint32_t struct_size;
  uint32_t unused;
  double low[3];
  double high[3];
  uint64_t max_particles;  // no limit by default
  const double* planes;    // x, y, z and w for each; inside is where dot(xyz, point) + w >= 0
  size_t plane_count;
} mote_room;

typedef struct mote_portal {
  uint32_t struct_size;
  uint16_t first;  // rooms, by their places in the list
  uint16_t second;
  const double* corners;  // x, y and z for each, in order round a flat, convex opening
  size_t corner_count;
} mote_portal;

// Replaces the rooms. With none, particles may be anywhere. An empty list may be null.
MOTE_API mote_code mote_set_rooms(mote_world* world, const mote_room* rooms, size_t room_count,
                                  const mote_portal* portals, size_t portal_count);

typedef struct mote_view {
  uint32_t struct_size;
  uint32_t unused;
  mote_camera camera;
  const uint16_t* rooms;  // those that it sees; null for all
  size_t room_count;
} mote_view;

// States up to 8 views for sleep, rooms, detail and priority to go by.
MOTE_API mote_code mote_set_views(mote_world* world, const mote_view* views, size_t count);

#ifdef __cplusplus
}
#endif

#endif
