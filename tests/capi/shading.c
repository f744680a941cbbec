// What a renderer for Vulkan, Direct3D or Metal is told.
#include "check.h"

static float vertices[4096];
static uint32_t indices[1024];

static void build(mote_frame* frame, const mote_camera* camera, const char* ops) {
  const mote_frame_memory memory = {vertices, sizeof vertices, indices, sizeof indices};
  mote_world* world = NULL;
  OK(mote_world_create(NULL, &world));
  OK(mote_play(world, load_emitter(world, "", ops), NULL, NULL));
  run(world, 1);
  OK(mote_build(world, camera, &memory, NULL, frame));
  mote_world_destroy(world);
}

static void test_view(mote_frame* frame) {
  // The offsets in ViewConstants, in floats.
  enum { SKY = 232, VIEWPORT = 260 };
  const mote_gl_view view = {
      .struct_size = sizeof view, .flags = MOTE_VIEW_LIGHTING, .ambient = {0.25F, 0, 0}};
  mote_plan_settings settings = {
      .struct_size = sizeof settings, .viewport = {0, 0, 64, 48}, .view = &view};
  SIZED(mote_view_plan, plan);
  for (settings.clip = MOTE_CLIP_VULKAN; settings.clip <= MOTE_CLIP_DIRECT3D; ++settings.clip) {
    const float up = settings.clip == MOTE_CLIP_VULKAN ? -1 : 1;
    mote_camera camera = front_camera();
    OK(mote_camera_to_clip_space(&camera, settings.clip));
    NEAR(camera.projection[5], up);
    NEAR(-0.1 * camera.projection[10] + camera.projection[14], 0);    // the near plane
    NEAR(-100 * camera.projection[10] + camera.projection[14], 100);  // the far one, at w = 100
    build(frame, &camera, "<Burst count='1'/>");
    OK(mote_frame_plan_view(frame, &settings, &plan));
    CHECK(plan.constants[5] == camera.projection[5] && !plan.reversed_depth);
    CHECK(plan.constants[SKY] == 0.25F && plan.constants[VIEWPORT + 3] == -48 * up);
  }
  CHECK(mote_frame_plan_view(frame, &settings, &plan) == MOTE_ERROR_INVALID_ARGUMENT);
  settings.clip = MOTE_CLIP_VULKAN;
  settings.viewport[3] = 0;
  CHECK(mote_frame_plan_view(frame, &settings, &plan) == MOTE_ERROR_INVALID_ARGUMENT);
  CHECK(strstr(mote_error_message(), "viewport") != NULL);
}

static void test_calls(mote_frame* frame) {
  const mote_camera camera = front_camera();
  mote_plan_settings settings = {.struct_size = sizeof settings, .viewport = {0, 0, 64, 48}};
  SIZED(mote_view_plan, plan);
  SIZED(mote_draw_call, call);
  build(frame, &camera,
        "<Burst count='3'/><Mesh mesh='builtin:cube' twoSided='true' softness='2'/>");
  CHECK(mote_frame_get_call(frame, 0, 0, NULL, &call) == MOTE_ERROR_INVALID_ARGUMENT);
  OK(mote_frame_plan_view(frame, &settings, &plan));
  OK(mote_frame_get_call(frame, 0, 0, (uint32_t[]){MOTE_IMAGE_LINEAR}, &call));
  CHECK(strcmp(call.shader, "mesh") == 0 && call.calls == 1 && call.vertices == 36);
  CHECK(call.instances == 6 && call.instances_per_record == 2);
  CHECK(call.factors[0] == MOTE_FACTOR_ONE && call.factors[3] == MOTE_FACTOR_ONE_MINUS_SRC_ALPHA);
  CHECK(call.depth_test == MOTE_DEPTH_LESS_OR_EQUAL && !call.writes_depth);
  int32_t slot[2];
  memcpy(slot, call.constants, sizeof slot);
  CHECK(slot[0] == 0 && slot[1] == MOTE_IMAGE_LINEAR);
  CHECK(mote_frame_get_call(frame, 0, 1, NULL, &call) == MOTE_ERROR_INVALID_ARGUMENT);
  CHECK(mote_frame_get_call(frame, 1, 0, NULL, &call) == MOTE_ERROR_INVALID_ARGUMENT);

  // A viewport whose depths fall turns the test round.
  settings.viewport_depths[0] = 1;
  OK(mote_frame_plan_view(frame, &settings, &plan));
  OK(mote_frame_get_call(frame, 0, 0, NULL, &call));
  CHECK(plan.reversed_depth && call.depth_test == MOTE_DEPTH_GREATER_OR_EQUAL);

  OK(mote_frame_plan_shadows(frame, MOTE_CLIP_VULKAN, &plan));
  OK(mote_frame_get_call(frame, 0, 0, NULL, &call));
  CHECK(call.instances == 3 && call.factors[1] == MOTE_FACTOR_ONE_MINUS_SRC_COLOR);

  static float texels[4 * 384];
  uint32_t width = 0;
  uint32_t height = 0;
  CHECK(mote_frame_get_material_table(frame, texels, 100, &width, &height) ==
        MOTE_ERROR_INVALID_ARGUMENT);
  OK(mote_frame_get_material_table(frame, texels, sizeof texels / sizeof *texels, &width, &height));
  CHECK(width == 384 && height == 1 && texels[17] == 2);  // the softness
}

void test_shading(void) {
  mote_frame* frame = NULL;
  OK(mote_frame_create(NULL, &frame));
  test_view(frame);
  test_calls(frame);
  mote_frame_destroy(frame);

  uint32_t corners[] = {0, 1, 2, 3, 4, 5};
  OK(mote_copy_indices(corners, sizeof corners, corners));
  CHECK(memcmp(corners, (uint32_t[]){2, 0, 1, 5, 3, 4}, sizeof corners) == 0);
}
