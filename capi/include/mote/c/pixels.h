// Pixel programs. <mote/pixels.hpp> says what each op, input and output is.
#ifndef MOTE_C_PIXELS_H
#define MOTE_C_PIXELS_H

#include "mote/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
enum {
  MOTE_PIXEL_CONSTANT, MOTE_PIXEL_VALUE, MOTE_PIXEL_INPUT,
  MOTE_PIXEL_ADD, MOTE_PIXEL_SUB, MOTE_PIXEL_MUL, MOTE_PIXEL_DIV, MOTE_PIXEL_MUL_ADD,
  MOTE_PIXEL_MOD, MOTE_PIXEL_MIN, MOTE_PIXEL_MAX, MOTE_PIXEL_MIX, MOTE_PIXEL_NEG,
  MOTE_PIXEL_ABS, MOTE_PIXEL_SIGN, MOTE_PIXEL_FLOOR, MOTE_PIXEL_ROUND, MOTE_PIXEL_SQRT,
  MOTE_PIXEL_SIN, MOTE_PIXEL_COS, MOTE_PIXEL_TAN, MOTE_PIXEL_ATAN2,
  MOTE_PIXEL_EXP, MOTE_PIXEL_EXP2, MOTE_PIXEL_LOG, MOTE_PIXEL_LOG2, MOTE_PIXEL_POW,
  MOTE_PIXEL_LESS, MOTE_PIXEL_LESS_EQUAL, MOTE_PIXEL_EQUAL, MOTE_PIXEL_SELECT,
  MOTE_PIXEL_NOISE, MOTE_PIXEL_CURVE, MOTE_PIXEL_SAMPLE, MOTE_PIXEL_TEXEL, MOTE_PIXEL_OUTPUT
};

enum {
  MOTE_IN_RED, MOTE_IN_GREEN, MOTE_IN_BLUE, MOTE_IN_ALPHA,
  MOTE_IN_VERTEX_RED, MOTE_IN_VERTEX_GREEN, MOTE_IN_VERTEX_BLUE, MOTE_IN_VERTEX_ALPHA,
  MOTE_IN_U, MOTE_IN_V, MOTE_IN_X, MOTE_IN_Y, MOTE_IN_Z,
  MOTE_IN_NORMAL_X, MOTE_IN_NORMAL_Y, MOTE_IN_NORMAL_Z,
  MOTE_IN_FACING, MOTE_IN_EYE_DISTANCE, MOTE_IN_SCENE_GAP, MOTE_IN_SCREEN_U, MOTE_IN_SCREEN_V,
  MOTE_IN_FRONT_FACE
};

enum {
  MOTE_OUT_U, MOTE_OUT_V, MOTE_OUT_RED, MOTE_OUT_GREEN, MOTE_OUT_BLUE,
  MOTE_OUT_ALPHA, MOTE_OUT_COVER, MOTE_OUT_NORMAL_X, MOTE_OUT_NORMAL_Y, MOTE_OUT_NORMAL_Z,
  MOTE_OUT_LIGHT_RIGHT, MOTE_OUT_LIGHT_UP, MOTE_OUT_LIGHT_FRONT,
  MOTE_OUT_LIGHT_LEFT, MOTE_OUT_LIGHT_DOWN, MOTE_OUT_LIGHT_BACK,
  MOTE_OUT_DISTORT_X, MOTE_OUT_DISTORT_Y, MOTE_OUT_OFFSET_X, MOTE_OUT_OFFSET_Y, MOTE_OUT_OFFSET_Z
};
// clang-format on

enum { MOTE_WRAP_CLAMP, MOTE_WRAP_REPEAT, MOTE_WRAP_MIRROR, MOTE_WRAP_RESTART };
enum { MOTE_FILTER_LINEAR, MOTE_FILTER_NEAREST };

typedef struct mote_pixel_instruction {
  uint8_t op;
  uint8_t part;
  uint16_t a;
  uint16_t b;
  uint16_t c;
} mote_pixel_instruction;

typedef struct mote_pixel_texture {
  uint8_t wrap;
  uint8_t filter;
  uint8_t data;  // 1 if it is read as it is stored, and never as a colour
} mote_pixel_texture;

// What it points to lasts until its frame's next build.
typedef struct mote_pixel_program {
  uint32_t struct_size;
  uint32_t values;  // floats that follow each record, or each vertex of a strip
  uint64_t id;      // a hash of all the rest, to keep a shader by
  uint32_t texture_count;
  uint32_t constant_count;
  uint32_t vertex_count;  // instructions, as is the next; either may be 0
  uint32_t pixel_count;
  const mote_pixel_texture* textures;
  const float* constants;
  const mote_pixel_instruction* vertex;
  const mote_pixel_instruction* pixel;
} mote_pixel_program;

#ifdef __cplusplus
}
#endif

#endif
