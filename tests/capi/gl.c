// Drawing with OpenGL, in a context from EGL that needs no display.
#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include "check.h"

#define GL(type, name) ((PFNGL##type##PROC)eglGetProcAddress("gl" #name))

#define SIDE 16

static void open_context(EGLDisplay display) {
  const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  GLuint framebuffer = 0;
  GLuint storage = 0;
  CHECK(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
  CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                       eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core)));
  GL(GENFRAMEBUFFERS, GenFramebuffers)(1, &framebuffer);
  GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
  GL(GENRENDERBUFFERS, GenRenderbuffers)(1, &storage);
  GL(BINDRENDERBUFFER, BindRenderbuffer)(GL_RENDERBUFFER, storage);
  GL(RENDERBUFFERSTORAGE, RenderbufferStorage)(GL_RENDERBUFFER, GL_RGBA8, SIDE, SIDE);
  GL(FRAMEBUFFERRENDERBUFFER, FramebufferRenderbuffer)
  (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
  GL(VIEWPORT, Viewport)(0, 0, SIDE, SIDE);
  GL(CLEAR, Clear)(GL_COLOR_BUFFER_BIT);
}

// Checks the middle pixel, and clears the picture.
static int shows(int red, int green, int blue) {
  uint8_t pixel[4] = {0};
  GL(READPIXELS, ReadPixels)(SIDE / 2, SIDE / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
  GL(CLEAR, Clear)(GL_COLOR_BUFFER_BIT);
  return abs(pixel[0] - red) <= 1 && abs(pixel[1] - green) <= 1 && abs(pixel[2] - blue) <= 1;
}

static GLuint yellow_texture(void) {
  GLuint texture = 0;
  GL(GENTEXTURES, GenTextures)(1, &texture);
  GL(BINDTEXTURE, BindTexture)(GL_TEXTURE_2D, texture);
  GL(TEXIMAGE2D, TexImage2D)
  (GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[]){255, 255, 0, 255});
  return texture;
}

static void count_line(void* lines, const char* line) {
  *(int*)lines += strstr(line, "no texture 'paint.png'") != NULL || strstr(line, "is null") != NULL;
}

static void test_packed_image(mote_gl* renderer, mote_frame* frame) {
  static char bytes[4096];
  FILE* file = fopen(MOTE_SOURCE_DIR "/tests/compatibility/version_2/packed.mote", "rb");
  CHECK(file != NULL);
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  mote_world* world = NULL;
  mote_effect effect = 0;
  mote_frame_memory memory;
  uint64_t image = 0;
  const mote_camera camera = front_camera();
  SIZED(mote_texture_info, info);
  SIZED(mote_play_options, options);
  OK(mote_world_create(NULL, &world));
  OK(mote_load(world, bytes, size, &effect));
  OK(mote_get_texture_info(world, effect, 1, &info));
  CHECK(is_text(info.name, "packed.png") && info.width == 3 && info.height == 2);
  CHECK(info.pixels[0] == 255 && info.pixels[18] == 30);
  CHECK(mote_get_texture_info(world, effect, 2, &info) == MOTE_ERROR_INVALID_ARGUMENT);

  OK(mote_gl_warm_up(renderer, world, effect, &camera, NULL));
  CHECK(mote_gl_warm_up(renderer, world, 0, &camera, NULL) == MOTE_ERROR_STALE_HANDLE);
  OK(mote_gl_map(renderer, &memory));
  OK(mote_build_blank(world, effect, &camera, &memory, NULL, frame));
  OK(mote_frame_get_image(frame, 1, &image));
  CHECK(image == info.image);
  CHECK(shows(0, 0, 0));

  // The middle pixel is in its top left corner.
  options.scale = 10;
  options.transform.position[0] = 9;
  options.transform.position[1] = -8;
  OK(mote_play(world, effect, &options, NULL));
  run(world, 1);
  OK(mote_gl_draw(renderer, world, &camera, NULL, NULL));
  CHECK(shows(255, 0, 0));
  OK(mote_gl_set_image(renderer, info.image, yellow_texture(), 0));
  OK(mote_gl_draw(renderer, world, &camera, NULL, NULL));
  CHECK(shows(255, 255, 0));
  mote_world_destroy(world);
}

static void test_growth(mote_gl* renderer, mote_frame* frame) {
  mote_world* world = NULL;
  mote_frame_memory memory;
  const mote_camera camera = front_camera();
  SIZED(mote_frame_info, info);
  OK(mote_world_create(NULL, &world));
  OK(mote_play(world,
               load_emitter(world, "",
                            "<Burst count='250000'/><InitSize size='id == 249999 ? 8 : 0.001'/>"
                            "<Billboard texture='builtin:square' blend='additive'/>"),
               NULL, NULL));
  run(world, 1);
  OK(mote_gl_map(renderer, &memory));
  OK(mote_build(world, &camera, &memory, NULL, frame));
  OK(mote_frame_get_info(frame, &info));
  CHECK(info.drawn == 250000 && info.vertex_bytes > memory.vertex_bytes);
  OK(mote_gl_submit(renderer, frame, NULL));
  CHECK(shows(255, 255, 255));
  mote_world_destroy(world);
}

static void set_gain(void* gain, uint32_t program) {
  GL(UNIFORM1F, Uniform1f)
  (GL(GETUNIFORMLOCATION, GetUniformLocation)(program, "game_gain"), *(float*)gain);
}

static void test_look(mote_frame* frame) {
  mote_gl* renderer = NULL;
  mote_world* world = NULL;
  mote_frame_memory memory;
  GLuint depths = 0;
  float gain = 0.4F;
  const mote_camera camera = front_camera();
  SIZED(mote_gl_settings, settings);
  SIZED(mote_gl_view, view);
  SIZED(mote_build_options, options);
  SIZED(mote_material, material);
  SIZED(mote_fog, fog);
  SIZED(mote_sun_shadows, sun);
  settings.get_proc_address = eglGetProcAddress;
  settings.lighting_code =
      "uniform float game_gain; vec3 game_light(vec3 p, vec3 n, vec3 l) { return l * game_gain; }";
  OK(mote_gl_create(&settings, &renderer));
  OK(mote_world_create(NULL, &world));
  OK(mote_play(world,
               load_emitter(world, "",
                            "<Burst count='1'/><InitSize size='80'/>"
                            "<Billboard texture='builtin:square' lit='true' layer='3'/>"),
               NULL, NULL));
  run(world, 1);
  view.no_depth_test = 1;
  view.set_uniforms = set_gain;
  view.user = &gain;
  view.exposure = 2;
  OK(mote_gl_draw(renderer, world, &camera, &view, NULL));
  CHECK(shows(204, 204, 204));

  options.layers = 2;
  OK(mote_gl_draw(renderer, world, &camera, &view, &options));
  CHECK(shows(0, 0, 0));
  options.layers = 3;
  options.has_layer_range = 1;
  options.highest_layer = 2;
  OK(mote_gl_draw(renderer, world, &camera, &view, &options));
  CHECK(shows(0, 0, 0));
  options.highest_layer = 3;
  OK(mote_gl_map(renderer, &memory));
  OK(mote_build(world, &camera, &memory, &options, frame));
  OK(mote_frame_get_material(frame, 0, &material));
  CHECK(material.tint[0] == 1 && material.tint[3] == 1);

  view.fog = &fog;
  fog.kind = MOTE_FOG_LINEAR;
  CHECK(mote_gl_submit(renderer, frame, &view) == MOTE_ERROR_INVALID_ARGUMENT);  // it has no end
  fog.end = 20;
  fog.color[0] = 0.2F;
  fog.by_depth = 1;
  OK(mote_gl_submit(renderer, frame, &view));
  CHECK(shows(102 + 51, 102, 102));

  // Every point is at the middle of a map that is all in shade.
  const mote_shadow_cascade cascade = {.world_to_map = {[12] = 0.5, 0.5, 0.5, 1}};
  GL(GENTEXTURES, GenTextures)(1, &depths);
  GL(BINDTEXTURE, BindTexture)(GL_TEXTURE_2D, depths);
  GL(TEXIMAGE2D, TexImage2D)
  (GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, 1, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, (float[]){0});
  sun.texture = depths;
  sun.cascades = &cascade;
  sun.cascade_count = 1;
  view.fog = NULL;
  view.sun_shadows = &sun;
  view.flags = MOTE_VIEW_LIGHTING;
  view.ambient[2] = view.sun_color[0] = 1;
  OK(mote_gl_submit(renderer, frame, &view));
  CHECK(shows(0, 0, 204));
  mote_world_destroy(world);
  mote_gl_destroy(renderer);
}

void test_gl(void) {
  int lines = 0;
  mote_gl* renderer = NULL;
  mote_world* world = NULL;
  mote_frame* frame = NULL;
  mote_frame_memory memory;
  mote_camera sun;
  const mote_camera camera = front_camera();
  SIZED(mote_gl_settings, settings);
  SIZED(mote_gl_view, view);
  SIZED(mote_gl_stats, stats);
  SIZED(mote_shadow_map, map);
  settings.get_proc_address = eglGetProcAddress;
  settings.log = (mote_log){count_line, &lines};
  CHECK(mote_gl_create(&settings, &renderer) == MOTE_ERROR_UNSUPPORTED);  // with no context

  EGLDisplay display =
      eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  open_context(display);
  OK(mote_gl_create(&settings, &renderer));
  OK(mote_world_create(NULL, &world));
  OK(mote_frame_create(NULL, &frame));
  OK(mote_play(world,
               load_emitter(world, "",
                            "<Burst count='1'/><InitSize size='8'/><InitColor color='1 0.6 1 "
                            "1'/><Billboard texture='paint.png' lit='true' shadow='true'/>"),
               NULL, NULL));
  run(world, 1);
  for (int twice = 0; twice < 2; ++twice) OK(mote_gl_draw(renderer, world, &camera, NULL, NULL));
  OK(mote_gl_get_stats(renderer, &stats));
  CHECK(stats.draw_calls == 2 && stats.missing_textures == 2 && lines == 1);

  OK(mote_gl_set_texture(renderer, "paint.png", 9, yellow_texture(), 0));
  OK(mote_gl_draw(renderer, world, &camera, NULL, NULL));
  CHECK(shows(255, 153, 0));

  OK(mote_gl_map(renderer, &memory));
  OK(mote_build(world, &camera, &memory, NULL, frame));
  view = (mote_gl_view){.struct_size = sizeof view, .flags = MOTE_VIEW_FARTHEST, .farthest = 5};
  OK(mote_gl_submit(renderer, frame, &view));
  CHECK(shows(0, 0, 0));
  view = (mote_gl_view){
      .struct_size = sizeof view, .flags = MOTE_VIEW_LIGHTING, .ambient = {0.2F, 1, 1}};
  OK(mote_gl_submit(renderer, frame, &view));
  CHECK(shows(51, 153, 0));

  OK(mote_camera_looking_along((float[]){0, -1, 0}, (double[]){0, 0, 0}, 5, NULL, &sun));
  OK(mote_gl_draw_shadows(renderer, world, &sun, NULL, &map));
  CHECK(map.texture != 0);
  NEAR(map.world_to_map[12], 0.5);  // the origin is in the middle

  // A frame is for one map.
  CHECK(mote_gl_submit(renderer, frame, NULL) == MOTE_ERROR_INVALID_ARGUMENT);
  for (int twice = 0; twice < 2; ++twice)
    CHECK(mote_gl_draw(renderer, NULL, &camera, NULL, NULL) == MOTE_ERROR_INVALID_ARGUMENT);
  CHECK(lines == 2);

  test_packed_image(renderer, frame);
  test_growth(renderer, frame);
  test_look(frame);
  mote_frame_destroy(frame);
  mote_world_destroy(world);
  mote_gl_destroy(renderer);
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display);
}
