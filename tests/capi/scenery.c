// Colliders, sweeps, rooms and views.
#include "check.h"

// It falls at 6 m/s from y = 5, and stays where it lands.
static mote_world* world_with_a_drop(void) {
  mote_world* world = NULL;
  SIZED(mote_play_options, options);
  options.flags = MOTE_PLAY_REPORT_HITS;
  options.transform.position[1] = 5;
  OK(mote_world_create(NULL, &world));
  OK(mote_play(world,
               load_emitter(world, "",
                            "<Burst count='1'/><InitVelocity velocity='0 -6 0'/><CollideWorld "
                            "radius='0' bounce='0'/><KillAge age='9'/>"),
               &options, NULL));
  return world;
}

static void expect_landing(mote_world* world, double height, uint32_t tag) {
  SIZED(mote_hit, hit);
  for (int step = 0; step < 60 && mote_get_hit(world, 0, &hit) != MOTE_OK; ++step) run(world, 1);
  CHECK(hit.tag == tag && fabs(hit.position[1] - height) < 0.01);
  NEAR(hit.normal[1], 1);
  NEAR(hit.speed, 6);
  mote_world_destroy(world);
}

static void sweep_floor(void* user, const mote_sweep* sweeps, mote_sweep_hit* hits, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const double above = sweeps[i].from[1] - sweeps[i].radius - *(double*)user;
    const double fall = sweeps[i].from[1] - sweeps[i].to[1];
    if (fall > 0 && above < fall)
      hits[i] = (mote_sweep_hit){.fraction = (float)(above / fall), .normal = {0, 1, 0}, .tag = 9};
  }
}

static void test_collisions(void) {
  mote_world* world = world_with_a_drop();
  mote_collider collider = 0;
  SIZED(mote_shape, shape);
  shape.transform.position[1] = 4;
  OK(mote_add_collider(world, &shape, &collider));
  OK(mote_remove_collider(world, collider));
  CHECK(mote_remove_collider(world, collider) == MOTE_ERROR_STALE_HANDLE);
  shape = (mote_shape){
      .struct_size = sizeof shape, .kind = MOTE_SHAPE_BOX, .size = {2, 2, 2}, .tag = 7};
  OK(mote_add_collider(world, &shape, &collider));
  OK(mote_move_collider(world, collider, &(mote_transform){{0, 1, 0}}));
  expect_landing(world, 2, 7);

  world = world_with_a_drop();
  const float vertices[] = {-1, 0, 1, 1, 0, 1, 0, 0, -1};
  const mote_mesh mesh = {sizeof mesh, 8, {0, 3, 0}, vertices, 3, (uint32_t[]){0, 1, 2}, 3};
  OK(mote_add_mesh(world, &mesh, NULL));
  expect_landing(world, 3, 8);

  world = world_with_a_drop();
  double height = 1.5;
  OK(mote_set_sweep_callback(world, sweep_floor, &height));
  OK(mote_disturb(world, (double[]){-1, -1, -1}, (double[]){1, 1, 1}));
  expect_landing(world, 1.5, 9);
}

static void test_rooms(void) {
  const double doorway[] = {0, -1, -1, 0, -1, 1, 0, 1, 1, 0, 1, -1};
  const mote_room rooms[] = {
      {.struct_size = sizeof(mote_room),
       .low = {-4, -1, -1},
       .high = {0, 1, 1},
       .max_particles = 3},
      {.struct_size = sizeof(mote_room), .low = {0, -1, -1}, .high = {4, 1, 1}}};
  const mote_portal portal = {sizeof portal, 0, 1, doorway, 4};
  mote_world* world = NULL;
  mote_instance instance = 0;
  uint64_t live = 0;
  uint32_t visible = 0;
  mote_text reason;
  double low[3];
  double high[3];
  SIZED(mote_play_options, options);
  SIZED(mote_counts, counts);
  SIZED(mote_view, view);
  OK(mote_world_create(NULL, &world));
  OK(mote_set_rooms(world, rooms, 2, &portal, 1));
  const mote_effect effect =
      load_emitter(world, "", "<Burst count='5'/><InitSize size='0.01'/><KillAge age='9'/>");
  options.transform.position[0] = -2;
  OK(mote_play(world, effect, &options, &instance));
  run(world, 1);
  OK(mote_get_particles_in(world, 0, &live));
  OK(mote_get_emitter_counts(world, effect, 0, &counts));
  CHECK(live == 3 && counts.lost_to_room_cap == 2);
  OK(mote_get_bounds(world, instance, 0, low, high));
  CHECK(low[0] < -2 && low[0] > -2.1 && high[0] > -2 && high[0] < -1.9);

  view.camera = front_camera();
  OK(mote_get_visibility(world, instance, &view, &visible, NULL));
  CHECK(visible);
  view.rooms = (uint16_t[]){1};
  view.room_count = 1;
  OK(mote_set_views(world, &view, 1));
  run(world, 1);
  OK(mote_get_visibility(world, instance, &view, &visible, &reason));
  CHECK(!visible && is_text(reason, "it is in rooms that the view does not see"));
  mote_world_destroy(world);
}

void test_scenery(void) {
  test_collisions();
  test_rooms();
}
