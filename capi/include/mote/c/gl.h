// Draws frames with OpenGL 3.3, OpenGL ES 3.0 or WebGL 2. Every call needs the renderer's context
// to be current. It draws into the framebuffer and viewport that are bound, by default with the
// depth test on. A library that was built without GL's headers lacks these functions.
#ifndef MOTE_C_GL_H
#define MOTE_C_GL_H

#include "mote/c/frame.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mote_gl mote_gl;
typedef void (*mote_gl_function)(void);

enum {
  MOTE_GL_NO_PERSISTENT_MAPPING = 1,
  MOTE_GL_LEAVE_STATE = 2,  // drawing does not put back the GL state that it changes
  MOTE_GL_NO_SHADOW_MAP = 4
};

typedef struct mote_gl_settings {
  uint32_t struct_size;
  uint32_t flags;
  uint32_t vertex_bytes;  // for one view; with 0, each of these three grows to what is needed
  uint32_t index_bytes;
  uint32_t buffers;                                        // views that the GPU may lag behind by
  uint32_t shadow_map_size;                                // texels each way; 256 by default
  mote_gl_function (*get_proc_address)(const char* name);  // required; such as glfwGetProcAddress
  const mote_frame_settings* frame;  // of the frame that `draw` uses; may be null
  mote_log log;
  // Null, or the game's own GLSL, ending in a zero byte. It is copied. For each pixel of a `lit`
  // particle it is given Mote's light, and returns the light to use:
  //     vec3 game_light(vec3 position, vec3 normal, vec3 light)
  // The position is from the camera, and both are in the world's axes. Start every global name with
  // `game_`. If it does not compile, the log has the driver's words.
  const char* lighting_code;
} mote_gl_settings;

// The renderer leaves this texture unit and those above it to that code.
enum { MOTE_FIRST_GAME_TEXTURE_UNIT = 14 };

// Fails if the context is too old, or refuses something.
MOTE_API mote_code mote_gl_create(const mote_gl_settings* settings, mote_gl** renderer);
MOTE_API void mote_gl_destroy(mote_gl* renderer);

// The second says that a texture of more than 8 bits a channel holds linear light. GL knows what
// any other gives.
enum { MOTE_TEXTURE_PREMULTIPLIED = 1, MOTE_TEXTURE_LINEAR = 2 };

// Draws an image of mote_texture_info with the game's GL_TEXTURE_2D, which has the top row first.
// The game still owns it. Give it again if its format or mipmaps change. 0 forgets it.
MOTE_API mote_code mote_gl_set_image(mote_gl* renderer, uint64_t image, uint32_t texture,
                                     uint32_t flags);
// The same for every image of this name that is neither packed nor given by the call above.
MOTE_API mote_code mote_gl_set_texture(mote_gl* renderer, const char* name, size_t length,
                                       uint32_t texture, uint32_t flags);

enum { MOTE_TARGET_PLAIN, MOTE_TARGET_SRGB, MOTE_TARGET_HDR };

enum {
  MOTE_VIEW_LIGHTING = 1,  // by `ambient` and the sun, in place of plain white light
  MOTE_VIEW_SHADOWS = 2,   // the latest shadow map dims the sun
  MOTE_VIEW_NO_EFFECT_LIGHTS = 4,
  MOTE_VIEW_NEAREST = 8,    // draws only from `nearest` on
  MOTE_VIEW_FARTHEST = 16,  // draws only up to `farthest`
  MOTE_VIEW_KEEP_SCISSOR_AND_STENCIL = 32
};

typedef struct mote_scene_light {
  double position[3];
  float radius;
  float color[3];
} mote_scene_light;

// The share of a surface that shows through fog, at a distance d past `start`.
enum {
  MOTE_FOG_NONE,
  MOTE_FOG_LINEAR,       // 1 - d / (end - start), down to 0
  MOTE_FOG_EXPONENTIAL,  // exp(-density * d)
  MOTE_FOG_SQUARED,      // exp(-(density * d)^2)
  MOTE_FOG_HEIGHT        // as exponential, with the mean density along the way
};

// Lengths are in the world's units.
typedef struct mote_fog {
  uint32_t struct_size;
  uint32_t kind;
  float color[3];  // linear, unless the target is plain
  float start;
  float end;
  float density;
  double height;  // at h along the world's up, the density is times exp(-falloff * (h - height))
  float falloff;
  float least_shown;  // the share that shows however thick it is
  uint64_t by_depth;  // with 1, distance is along the camera's forward axis
} mote_fog;

typedef struct mote_shadow_cascade {
  // After the division by w: the texture coordinates in x and y, and the depth as stored in z.
  double world_to_map[16];
  float tile[4];  // its part of an atlas: the least x and y, then the greatest; zeros for all of it
  uint32_t layer;  // of an array
  float bias;      // of stored depth, by which a point is moved towards the sun
} mote_shadow_cascade;

// The shadows of the game's own scene. A point takes the first cascade whose tile holds it, at a
// depth from 0 to 1. Outside them all it is lit.
typedef struct mote_sun_shadows {
  uint32_t struct_size;
  uint32_t texture;                     // a GL_TEXTURE_2D of a depth format, which is never changed
  uint32_t is_array;                    // with 1, it is a GL_TEXTURE_2D_ARRAY
  uint32_t reversed_depth;              // with 1, what is nearer the sun has the greater depth
  const mote_shadow_cascade* cascades;  // from 1 to 4
  size_t cascade_count;
} mote_sun_shadows;

// Colours are linear, unless the target is plain.
typedef struct mote_gl_view {
  uint32_t struct_size;
  uint32_t flags;
  uint32_t target;
  uint32_t depth_texture;  // of the opaque scene, for softness; it must not be attached
  float nearest;
  float farthest;
  float ambient[3];
  float sun_color[3];
  float sun_direction[3];  // the way that its light travels
  uint32_t unused;
  const mote_scene_light* lights;  // the first 8 count
  size_t light_count;
  // With 1, the depth buffer is neither tested nor written. mote_gl_draw then sets `sort_opaque`.
  uint32_t no_depth_test;
  float exposure;       // multiplies all the light that particles give, with their fog; 0 for 1
  const mote_fog* fog;  // these three may be null
  const mote_sun_shadows* sun_shadows;
  // Called once in each submit for each shader program that has the game's lighting code, while
  // that is current. It may set the game's uniforms and bind to the game's units, and nothing else.
  void (*set_uniforms)(void* user, uint32_t program);
  void* user;
} mote_gl_view;

typedef struct mote_shadow_map {
  uint32_t struct_size;
  uint32_t texture;  // the renderer's own; its alpha is the share of sunlight that gets through
  double world_to_map[16];
} mote_shadow_map;

// Does the work that would stall the effect's first frame, for the framebuffer that is bound. The
// camera may be anywhere. It changes no pixel, and takes a map. `view` may be null.
MOTE_API mote_code mote_gl_warm_up(mote_gl* renderer, mote_world* world, mote_effect effect,
                                   const mote_camera* camera, const mote_gl_view* view);

// Maps, builds and submits. `view`, `options` and `map` may be null.
MOTE_API mote_code mote_gl_draw(mote_gl* renderer, mote_world* world, const mote_camera* camera,
                                const mote_gl_view* view, const mote_build_options* options);
MOTE_API mote_code mote_gl_draw_shadows(mote_gl* renderer, mote_world* world,
                                        const mote_camera* sun, const mote_build_options* options,
                                        mote_shadow_map* map);

// The same in steps. Any thread may build into the memory. If GL refuses, this frame is lost and
// the next may succeed. Only the frame that was built last into the latest map's memory is taken,
// as often as is wanted.
MOTE_API mote_code mote_gl_map(mote_gl* renderer, mote_frame_memory* memory);
MOTE_API mote_code mote_gl_submit(mote_gl* renderer, const mote_frame* frame,
                                  const mote_gl_view* view);
MOTE_API mote_code mote_gl_submit_shadows(mote_gl* renderer, const mote_frame* frame,
                                          mote_shadow_map* map);

// Since the renderer was made.
typedef struct mote_gl_stats {
  uint32_t struct_size;
  uint32_t persistent_mapping;
  uint64_t draw_calls;
  uint64_t waits;  // for the GPU
  uint64_t lost_frames;
  uint64_t missing_textures;
  uint64_t skipped;        // records that `mote_gl_draw` had no room for
  uint64_t buffers;        // now
  uint64_t scene_copies;   // for distortion
  uint64_t pixel_shaders;  // that have been compiled
} mote_gl_stats;

MOTE_API mote_code mote_gl_get_stats(const mote_gl* renderer, mote_gl_stats* stats);

#ifdef __cplusplus
}
#endif

#endif
