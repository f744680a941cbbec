// Births that the game causes or places. See <mote/mote.h> for the rules of every call.
#ifndef MOTE_C_BIRTHS_H
#define MOTE_C_BIRTHS_H

#include "mote/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

// Fires a Trigger at the start of the next step. Its Bursts are at `position`, or with null, at the
// instance.
MOTE_API mote_code mote_trigger(mote_world* world, mote_instance instance, const char* name,
                                const double position[3]);

typedef struct mote_birth {
  double position[3];  // in the world; the emitter's shape is an offset from it
  float velocity[3];
  uint32_t unused;
} mote_birth;

// The first values of one Attribute, in its file's terms, as a Param's are.
typedef struct mote_birth_values {
  const char* attribute;
  const float* floats;  // its components for each birth in turn, or once for them all
  size_t float_count;
} mote_birth_values;

// Gives birth at the start of the next step, in an emitter that has a Receive. It takes values for
// up to 128 Attributes. An empty list may be null.
MOTE_API mote_code mote_emit(mote_world* world, mote_instance instance, const char* emitter,
                             const mote_birth* births, size_t birth_count,
                             const mote_birth_values* values, size_t value_count);

// Triangles or points that move and scale with the instance, as a model's vertices do with it.
typedef struct mote_shape_mesh {
  uint32_t struct_size;
  uint32_t points;  // true or false: each vertex is a place of birth, and there are no indices
  const float* vertices;  // x, y and z for each
  size_t vertex_count;
  // Three to a triangle, anticlockwise from outside, or clockwise in left-handed axes. With none,
  // the vertices are the triangles' corners.
  const uint32_t* indices;
  size_t index_count;
  // Each is null, or has x, y and z for each vertex. By default a triangle's normal is its own and
  // a point's is up, and velocities are measured from the vertices that were given last.
  const float* normals;
  const float* velocities;
} mote_shape_mesh;

// The Shape travels to this over the next update. One with no vertices takes it away.
MOTE_API mote_code mote_set_shape(mote_world* world, mote_instance instance, const char* name,
                                  const mote_shape_mesh* mesh);

#ifdef __cplusplus
}
#endif

#endif
