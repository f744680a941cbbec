// Draws a frame with the shaders that `mote shaders` writes, on Vulkan, Direct3D or Metal.
// docs/shaders.md has the steps, and shaders.json each shader's vertex inputs.
#ifndef MOTE_C_SHADING_H
#define MOTE_C_SHADING_H

#include "mote/c/gl.h"

#ifdef __cplusplus
extern "C" {
#endif

// In both, depth is from 0 to 1, and rows count from the top. Y goes down in the first, and up in
// the second, which is Metal's too, and Vulkan's with a viewport of negative height.
enum { MOTE_CLIP_VULKAN, MOTE_CLIP_DIRECT3D };

// Converts a camera from OpenGL's clip space, which all but mote_camera_from_matrices give.
MOTE_API mote_code mote_camera_to_clip_space(mote_camera* camera, uint32_t clip);

typedef struct mote_plan_settings {
  uint32_t struct_size;
  uint32_t clip;             // of the frame's camera
  int32_t viewport[4];       // its first column and row, its width and its height
  float viewport_depths[2];  // what clip depth is mapped to; 0 and 1 by default
  // The target, light and fog; it may be null. A `depth_texture` of 1 says that `scene_depth` is
  // bound, and sun shadows count if they have a cascade.
  const mote_gl_view* view;
  const double* world_to_shadow_map;  // from mote_frame_plan_shadows, for MOTE_VIEW_SHADOWS
} mote_plan_settings;

typedef struct mote_view_plan {
  uint32_t struct_size;
  uint32_t reversed_depth;         // so the farthest is 0
  double world_to_shadow_map[16];  // of a plan of shadows
  float constants[272];            // the bytes of the uniform block ViewConstants
} mote_view_plan;

// The frame keeps its latest plan for mote_frame_get_call, until it is built again.
MOTE_API mote_code mote_frame_plan_view(mote_frame* frame, const mote_plan_settings* settings,
                                        mote_view_plan* plan);
// For a frame that was built with MOTE_BUILD_CASTERS_ONLY and an orthographic camera. Draw it into
// the whole of a map that has been cleared to 1 1 1 1.
MOTE_API mote_code mote_frame_plan_shadows(mote_frame* frame, uint32_t clip, mote_view_plan* plan);

enum { MOTE_DEPTH_TEST_OFF, MOTE_DEPTH_LESS_OR_EQUAL, MOTE_DEPTH_GREATER_OR_EQUAL };

// Besides this: blending is on, no face is culled, and the front is anticlockwise.
typedef struct mote_draw_call {
  uint32_t struct_size;
  uint32_t calls;           // that its block takes: 1, or 3 for a mesh that hides itself
  char shader[32];          // the start of its files' names, ending in a zero byte
  uint32_t copies_picture;  // first copy the picture so far to `scene_color`
  // It writes no colour, and its depth buffer is `nearest_depth`, which is first cleared to the
  // farthest depth. The block's other calls read that.
  uint32_t finds_nearest;
  uint32_t factors[4];  // source and destination, for colour and then for alpha
  uint32_t subtracts;   // the fragment's colour from the target's; alpha is always added
  uint32_t depth_test;
  uint32_t writes_depth;
  uint32_t instances_per_record;  // the divisor, or step rate, of stream 0
  uint64_t offsets[3];            // of each stream, in bytes
  uint64_t index_offset;          // in bytes; only strips have indices, which are of 32 bits
  uint32_t vertices;              // or indices
  uint32_t instances;
  float constants[44];  // the bytes of the uniform block CallConstants
} mote_draw_call;

// What the shaders need to know of an image. A built-in one that has mipmaps needs none.
enum {
  MOTE_IMAGE_PREMULTIPLIED = 1,
  MOTE_IMAGE_LINEAR = 2,  // sampling gives linear light
  MOTE_IMAGE_SHARP = 4,   // the nearest texel of its first level is read
  MOTE_IMAGE_ONE_LEVEL = 8,
  MOTE_IMAGE_MAY_FRINGE = 16  // straight alpha, and its colours may differ where that does
};

// One of a block's calls. `image_flags` has those of each of its textures, in its order; null is 0.
MOTE_API mote_code mote_frame_get_call(const mote_frame* frame, uint32_t block, uint32_t index,
                                       const uint32_t* image_flags, mote_draw_call* call);

// The texture `materials`, of four floats a texel. It sets the size, and unless `texels` is null
// writes them all. Fails if `capacity` floats are too few.
MOTE_API mote_code mote_frame_get_material_table(const mote_frame* frame, float* texels,
                                                 size_t capacity, uint32_t* width,
                                                 uint32_t* height);

// Copies a frame's indices with each triangle's last first, since these APIs take a material from
// the first vertex. It may be in place.
MOTE_API mote_code mote_copy_indices(const void* from, size_t bytes, void* to);

#ifdef __cplusplus
}
#endif

#endif
