// All that the shaders are given besides vertices. For Vulkan the uniforms make two blocks, which
// <mote/shading.hpp> has as ViewConstants and CallConstants. For GL each is set by its name.
#include "render_gl/src/shaders/parts.hpp"

namespace mote::gl {

const char* const kUniformsShader = R"(
#if FOR_VULKAN
#define UNIFORM
#define TEXTURE(number) layout(set = 1, binding = number) uniform
#define AT(number) layout(location = number)
#define VERTEX gl_VertexIndex
#define INSTANCE gl_InstanceIndex
#else
#define UNIFORM uniform
#define TEXTURE(number) uniform
#define AT(number)
#define VERTEX gl_VertexID
#define INSTANCE gl_InstanceID
#define depth_range vec2(gl_DepthRange.near, gl_DepthRange.diff)
#endif

#if FOR_VULKAN
layout(std140, set = 0, binding = 0) uniform ViewConstants {
#endif
UNIFORM mat4 projection;
UNIFORM mat4 unprojection;
UNIFORM mat4 to_shadow_map;
UNIFORM mat4 to_cascades[4];
UNIFORM vec4 cascades[8];  // for each, its tile; then its layer, and what is added to a depth
UNIFORM vec4 lights[16];  // for each, its position and radius, then its colour
UNIFORM vec3 axes[3];  // the camera's right, up and backward
UNIFORM vec3 world_axes[3];
UNIFORM vec3 sky[3];  // ambient, the sun's colour, the way to the sun
// Its colour and greatest opacity; its kind, start, density and falloff; the camera's height above
// the fog's own, and 1 to go by depth.
UNIFORM vec4 fog[3];
UNIFORM vec4 depths;  // the nearest and farthest to draw, the metres in a unit, and any fixed `eyeDistance`
UNIFORM vec4 viewport;  // its height is negative if rows count against clip space's Y
#if FOR_VULKAN
UNIFORM vec2 depth_range;  // the viewport's least depth, and from there to its greatest
#endif
UNIFORM int linear_target;
UNIFORM int has_depth;  // of the opaque scene
UNIFORM int from_zero;  // clip depth is, and else from -1
UNIFORM int shadow_mode;  // 0 with no map, 1 to read it, 2 to draw it
UNIFORM int light_count;
UNIFORM int cascade_count;
#if FOR_VULKAN
};
layout(std140, set = 0, binding = 1) uniform CallConstants {
#endif
UNIFORM ivec2 slots[8];  // the frame's number for the texture in each, and its flags
// Of a custom blend: the colour and the alpha that have no effect, then its Fading and its Fogging.
UNIFORM vec4 custom;
// A mesh's sides, or 0 for the back and the front in turn. Then 1 if it has colours, plus 2 if the
// view mirrors it.
UNIFORM ivec2 mesh_modes;
// 0 to draw all of a mesh; 1 to find its nearest surface; 2 for what is behind that; 3 for it alone.
// Then -1 if depth is reversed.
UNIFORM ivec2 peeling;
UNIFORM float exposure;  // 1 for a block that gives no light
UNIFORM int block_material;  // of billboards
UNIFORM int fades_color;  // a custom blend that ignores the fragment's alpha
UNIFORM int writes_depth;  // though it is blended
#if FOR_VULKAN
};
#endif

TEXTURE(0) sampler2D images[IMAGES];
TEXTURE(8) sampler2D materials;
#if !IN_VERTEX
TEXTURE(9) sampler2D scene_depth;
TEXTURE(10) sampler2D shadow_map;
TEXTURE(11) sampler2D scene_color;
TEXTURE(12) sampler2D nearest_depth;
#if SUN_MAP == 1
TEXTURE(13) sampler2DShadow sun_map;
#elif SUN_MAP == 2
TEXTURE(13) sampler2DArrayShadow sun_map;
#endif
#endif
)";

}  // namespace mote::gl
