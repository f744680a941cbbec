// What one view draws, for any graphics API. See <mote/mote.h> for the rules of every call.
#ifndef MOTE_C_FRAME_H
#define MOTE_C_FRAME_H

#include "mote/c/pixels.h"
#include "mote/c/records.h"
#include "mote/c/scenery.h"

#ifdef __cplusplus
extern "C" {
#endif

// It holds no reference to a world, so one thread can draw it while another updates.
typedef struct mote_frame mote_frame;

// A size of 0 grows in the build that needs it, up to 1 GiB. Any other is taken up front and never
// grows; what is beyond it is left out or unsorted, the farthest first.
typedef struct mote_frame_settings {
  uint32_t struct_size;
  uint32_t max_blocks;
  uint32_t max_layers;  // emitters in view
  uint32_t max_materials;
  uint32_t max_lights;
  uint32_t sort_bytes;
  mote_allocator allocator;
  void* unused;
  uint64_t program_bytes;
} mote_frame_settings;

// `settings` may be null.
MOTE_API mote_code mote_frame_create(const mote_frame_settings* settings, mote_frame** frame);
MOTE_API void mote_frame_destroy(mote_frame* frame);

// Both are written in runs of whole records and never read, and must start on a 4-byte boundary.
// Only ribbons, trails and beams need indices.
typedef struct mote_frame_memory {
  void* vertices;
  size_t vertex_bytes;
  void* indices;
  size_t index_bytes;
} mote_frame_memory;

enum {
  MOTE_BUILD_NO_CULLING = 1,
  MOTE_BUILD_CASTERS_ONLY = 2,  // for a shadow map
  MOTE_BUILD_BLEND = 4,  // by `blend`, in place of the share of a tick that the world has in hand
  MOTE_BUILD_EXACT_ORDER = 8  // however many draw calls that takes
};

typedef struct mote_build_options {
  uint32_t struct_size;
  uint32_t flags;
  float blend;  // with a fixed tick: from the last step but one, 0, to the last, 1
  uint32_t unused;
  const uint16_t* rooms;  // those that the view sees; null for all
  size_t room_count;
  uint32_t layers;  // it draws the instances that share a bit with these; 0 for all
  // With 1, it draws only the ops whose `layer` is from the lowest to the highest, both included.
  uint32_t has_layer_range;
  int32_t lowest_layer;
  int32_t highest_layer;
  // With 1, what is opaque is sorted by depth among the rest, for drawing with no depth test.
  uint64_t sort_opaque;
} mote_build_options;

// Culls and sorts for one view, writes the records into `memory`, and lists them in `frame`. What
// does not fit is left out and reported in mote_frame_info. `options` may be null.
MOTE_API mote_code mote_build(mote_world* world, const mote_camera* camera,
                              const mote_frame_memory* memory, const mote_build_options* options,
                              mote_frame* frame);

// Builds a frame that shows nothing, but has each texture and each kind of draw call that the
// effect can make. A renderer that draws it behind a loading screen does not stall later.
MOTE_API mote_code mote_build_blank(mote_world* world, mote_effect effect,
                                    const mote_camera* camera, const mote_frame_memory* memory,
                                    const mote_build_options* options, mote_frame* frame);

typedef struct mote_frame_info {
  uint32_t struct_size;
  uint32_t blocks;  // these four are the lengths of its lists
  uint32_t materials;
  uint32_t textures;
  uint32_t lights;
  float axes[9];  // turns the records' vectors into the world's axes
  float nearest;  // the depths of all that is in view
  float farthest;
  uint64_t drawn;  // records, as are the next three
  uint64_t culled;
  uint64_t skipped;   // for lack of memory, or of room in the frame
  uint64_t unsorted;  // for lack of `sort_bytes`
  uint64_t lights_skipped;
  uint64_t vertex_bytes;  // used
  uint64_t index_bytes;
  uint64_t vertex_bytes_needed;  // for everything in view
  uint64_t index_bytes_needed;
  uint64_t sort_bytes_needed;
  uint64_t layers_needed;
  mote_camera camera;
  uint32_t programs;  // the length of that list
  float units_per_meter;
} mote_frame_info;

// OpenGL's, by the same names.
enum {
  MOTE_FACTOR_ZERO,
  MOTE_FACTOR_ONE,
  MOTE_FACTOR_SRC_COLOR,
  MOTE_FACTOR_ONE_MINUS_SRC_COLOR,
  MOTE_FACTOR_DST_COLOR,
  MOTE_FACTOR_ONE_MINUS_DST_COLOR,
  MOTE_FACTOR_SRC_ALPHA,
  MOTE_FACTOR_ONE_MINUS_SRC_ALPHA,
  MOTE_FACTOR_DST_ALPHA,
  MOTE_FACTOR_ONE_MINUS_DST_ALPHA,
  MOTE_FACTOR_CONSTANT_COLOR,
  MOTE_FACTOR_ONE_MINUS_CONSTANT_COLOR,
  MOTE_FACTOR_CONSTANT_ALPHA,
  MOTE_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
  MOTE_FACTOR_SRC_ALPHA_SATURATE
};

enum {
  MOTE_PASS_BLENDED,    // depth writes are off
  MOTE_PASS_OPAQUE,     // they are on
  MOTE_PASS_DISTORTING  // they are off, and it reads a copy of the picture so far
};

enum { MOTE_NO_PROGRAM = 0xFFFF };

// A header block: one draw call. Draw them in order, with the depth test on unless it says not.
typedef struct mote_block {
  uint32_t struct_size;
  uint32_t kind;    // of its records
  uint64_t offset;  // bytes to the first: in the indices for strips, else in the vertices
  uint64_t count;
  uint32_t source_factor;  // result = fragment * source + target * destination
  uint32_t destination_factor;
  float blend_constant[4];
  uint16_t textures[8];  // those that its materials use, by their places in the frame's list
  uint32_t texture_count;
  uint32_t material;     // of every billboard record
  uint64_t mesh_offset;  // bytes to the first mote_mesh_vertex, in the vertices
  uint32_t mesh_vertices;
  uint32_t two_sided;
  uint32_t mesh_colored;  // four floats of colour for each vertex follow them all
  uint32_t hides_itself;  // the order of the mesh's triangles is wrong from some side
  uint32_t pass;
  uint32_t program;           // in the frame's list
  uint32_t program_textures;  // the first of `textures` are its own, in their order
  uint32_t values;            // floats that follow each record, or each vertex of a strip
  uint32_t record_stride;     // bytes, as is the next
  uint32_t vertex_stride;     // of a strip
  uint32_t subtracts;         // the fragment's colour is taken away, not added
  uint32_t ignores_depth;     // it is neither tested nor written
  uint32_t writes_depth;      // where alpha is above 0, whatever the pass
  uint32_t unused;
} mote_block;

// What a fragment outputs, given the particle's colour c and a texel t, both with straight alpha.
enum {
  MOTE_BLEND_ALPHA,          // rgb = c.rgb * t.rgb * a, where a = c.a * t.a
  MOTE_BLEND_ADDITIVE,       // the same rgb, with a = 0
  MOTE_BLEND_PREMULTIPLIED,  // rgb = c.rgb * t.rgb * t.a, and a = c.a * t.a
  MOTE_BLEND_SUBTRACTIVE,    // rgb = c.rgb * t.rgb * t.a
  MOTE_BLEND_MULTIPLY,       // rgb = mix(1, c.rgb * t.rgb, t.a)
  MOTE_BLEND_CUSTOM,         // c * t
  MOTE_BLEND_OPAQUE,  // nothing where c.a * t.a < 0.5, and else rgb = c.rgb * t.rgb, with a = 1
  MOTE_BLEND_DISTORT  // as alpha, with rgb multiplied by the scene where its program says
};

typedef struct mote_material {
  uint32_t struct_size;
  uint32_t blend;
  uint32_t texture;  // in the frame's list
  float softness;    // the distance over which it fades as it nears opaque geometry
  float corners[8];  // u and v of its region's top left, bottom left, bottom right and top right
  uint32_t columns;  // of tiles, which count along rows from the top left
  uint32_t rows;
  uint32_t wrap_u;  // of the tile
  uint32_t wrap_v;
  uint32_t wrap_image;  // where the region reaches past the image
  uint32_t filter;
  // Its instance's. The sRGB multiplies the colour, after any pixel program. The last fades the
  // fragment towards having no effect, whatever the blend.
  float tint[4];
} mote_material;

// At distance d it gives color * intensity * (1 - (d / radius)^2)^2.
typedef struct mote_light {
  uint32_t struct_size;
  float position[3];  // from the camera, in the world's axes
  float radius;
  float color[3];
  float intensity;
} mote_light;

// These tell of the latest build, and fail on an index past the last.
MOTE_API mote_code mote_frame_get_info(const mote_frame* frame, mote_frame_info* info);
MOTE_API mote_code mote_frame_get_block(const mote_frame* frame, uint32_t index, mote_block* block);
MOTE_API mote_code mote_frame_get_material(const mote_frame* frame, uint32_t index,
                                           mote_material* material);
// Any of a material's numbers by its attribute's name, such as "softness".
MOTE_API mote_code mote_frame_get_material_setting(const mote_frame* frame, uint32_t index,
                                                   const char* name, float* value);
// `name` lasts until the next build, and has at most the last 128 bytes. `id` is of the whole name.
MOTE_API mote_code mote_frame_get_texture(const mote_frame* frame, uint32_t index, uint64_t* id,
                                          mote_text* name);
// The same texture's image, as in mote_texture_info. Two of one name may have different images.
MOTE_API mote_code mote_frame_get_image(const mote_frame* frame, uint32_t index, uint64_t* image);
// 1 if each of its channels is filtered by itself, and 0 if a texel's colour counts by its alpha.
MOTE_API mote_code mote_frame_get_unweighted(const mote_frame* frame, uint32_t index,
                                             uint32_t* unweighted);
MOTE_API mote_code mote_frame_get_program(const mote_frame* frame, uint32_t index,
                                          mote_pixel_program* program);
// Strongest at the camera first.
MOTE_API mote_code mote_frame_get_light(const mote_frame* frame, uint32_t index, mote_light* light);

// What it points to lasts until the effect is unloaded or reloaded.
typedef struct mote_texture_info {
  uint32_t struct_size;
  uint32_t width;  // these two are 0, and `pixels` is null, unless the image is packed
  uint32_t height;
  uint32_t unweighted;  // as from mote_frame_get_unweighted
  uint64_t image;       // from its name, and the contents of its file when the effect was compiled
  mote_text name;
  const uint8_t* pixels;  // sRGB and straight alpha, a byte each, top row first
} mote_texture_info;

// One of an effect's textures, which count as for mote_get_texture_name.
MOTE_API mote_code mote_get_texture_info(const mote_world* world, mote_effect effect,
                                         uint32_t index, mote_texture_info* info);

// Paints a "builtin:" texture: a square of sRGB and straight alpha, a byte each, top row first. Any
// other name gives magenta and black checks. It sets `side`, and fails if `capacity` is below 4
// times its square. With null `pixels` it only sets `side`. It is slow, and allocates from the
// heap.
MOTE_API mote_code mote_builtin_image(const char* name, size_t length, uint8_t* pixels,
                                      size_t capacity, uint32_t* side);

// The id of the texture that effects call `name`; 0 for null.
MOTE_API uint64_t mote_texture_id(const char* name, size_t length);

#ifdef __cplusplus
}
#endif

#endif
