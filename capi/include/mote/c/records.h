// The vertex data of a frame. Positions are from the camera, in the world's units, right-handed
// with Y up. Colours are sRGB with straight alpha. <mote/records.hpp> has the finer points.
#ifndef MOTE_C_RECORDS_H
#define MOTE_C_RECORDS_H

#include "mote/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  MOTE_RECORD_BILLBOARD,
  MOTE_RECORD_QUAD,
  MOTE_RECORD_MESH,
  MOTE_RECORD_STRIP,
  MOTE_RECORD_DECAL
};

// A camera-facing square that shows tile 0 of its block's material.
typedef struct mote_billboard_record {
  float position[3];
  float size;  // full width
  uint8_t color[4];
} mote_billboard_record;

typedef struct mote_paint {
  uint16_t color[4];  // IEEE half floats
  uint16_t material;  // in the frame's list
  uint8_t lit;        // from 0, emissive, to 255
  uint8_t fade;       // from 0, all `tile`, to 255, all `next_tile`
  uint16_t tile;
  uint16_t next_tile;
} mote_paint;

// Its corners are `center` plus or minus `right`, plus or minus `up`.
typedef struct mote_quad_record {
  float center[3];
  float right[3];
  float up[3];
  mote_paint paint;
} mote_quad_record;

// A vertex of the block's mesh goes to `position` + `axes` times its own position.
typedef struct mote_mesh_record {
  float position[3];
  float axes[9];
  mote_paint paint;
} mote_mesh_record;

// Three make a triangle, anticlockwise from the front.
typedef struct mote_mesh_vertex {
  float position[3];
  float normal[3];
  float uv[2];  // in the tile
} mote_mesh_vertex;

// A box, from `center` - `axes` to `center` + `axes`, within which the opaque scene is painted.
typedef struct mote_decal_record {
  float center[3];
  float axes[9];  // the image's right, its up, and out of it
  mote_paint paint;
} mote_decal_record;

typedef struct mote_strip_vertex {
  float position[3];
  float uv[2];   // in the tile, which repeats along u
  float weight;  // its share of the fragment's effect
  mote_paint paint;
  uint16_t stretch[2];  // half floats: interpolate uv * stretch and stretch, and divide
  int8_t normal[4];     // of length 127, or all 0 if it faces the eye
} mote_strip_vertex;

// Two triangles. The indices count vertices from the start of the vertex memory.
typedef struct mote_strip_record {
  uint32_t indices[6];
} mote_strip_record;

#ifdef __cplusplus
}
#endif

#endif
