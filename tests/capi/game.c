// What a game and its effects tell each other.
#include "check.h"

#define REFUSED(call, code, cause) \
  CHECK((call) == (code) && strstr(mote_error_message(), cause) != NULL)
#define INVALID(call, cause) REFUSED(call, MOTE_ERROR_INVALID_ARGUMENT, cause)

// Each test has a world of its own, with one instance of one effect.
static mote_world* world;
static mote_effect effect;
static mote_instance instance;

static void begin_with(mote_world_settings settings, const char* declarations, const char* ops) {
  mote_world_destroy(world);
  settings.struct_size = sizeof settings;
  settings.log.write = mote_log_nothing;
  OK(mote_world_create(&settings, &world));
  effect = load_emitter(world, declarations, ops);
  OK(mote_play(world, effect, NULL, &instance));
}

static void begin(const char* declarations, const char* ops) {
  begin_with((mote_world_settings){0}, declarations, ops);
}

static void count_one(void* count, const mote_particle* particle) {
  (void)particle;
  ++*(int*)count;
}

static int particles_of(mote_instance owner) {
  int count = 0;
  OK(mote_for_each_particle_of(world, owner, count_one, &count));
  return count;
}

static uint64_t hash(void) {
  uint64_t bits = 0;
  OK(mote_get_state_hash(world, &bits));
  return bits;
}

static void test_triggers_and_events(void) {
  SIZED(mote_effect_info, info);
  SIZED(mote_stats, stats);
  SIZED(mote_event, event);
  mote_text name;
  begin("<Trigger name='hit'/>",
        "<Burst on='hit' count='1'/><InitVelocity velocity='0 4 0'/><KillAge age='0.125'/>"
        "<Event name='pop' on='death' value='7'/>");
  OK(mote_get_effect_info(world, effect, &info));
  CHECK(info.triggers == 2 && info.events == 1 && info.shapes == 0);
  OK(mote_get_trigger_name(world, effect, 1, &name));
  CHECK(is_text(name, "hit"));
  OK(mote_get_event_name(world, effect, 0, &name));
  CHECK(is_text(name, "pop"));
  INVALID(mote_get_shape_name(world, effect, 0, &name), "index");

  const uint64_t before = hash();
  CHECK(mote_trigger(world, instance, "miss", NULL) == MOTE_ERROR_UNKNOWN_NAME);
  CHECK(mote_trigger(world, instance + 1, "hit", NULL) == MOTE_ERROR_STALE_HANDLE);
  INVALID(mote_trigger(world, instance, "hit", (double[]){NAN, 0, 0}), "finite");
  CHECK(hash() == before);

  OK(mote_trigger(world, instance, "hit", (double[]){1, 2, 3}));
  OK(mote_update(world, 0.2));
  OK(mote_get_stats(world, &stats));
  CHECK(stats.events == 1 && stats.events_dropped == 0);
  OK(mote_get_event(world, 0, &event));
  CHECK(strcmp(event.name.data, "pop") == 0 && event.instance == instance && !event.repeat);
  CHECK(event.value == 7 && event.particle == 0 && event.emitter == 0);
  NEAR(event.position[1], 2 + 4 * 0.125);
  NEAR(event.velocity[1], 4);
  NEAR(event.ago, 0.2 - 0.125);
  INVALID(mote_get_event(world, 1, &event), "index");

  OK(mote_trigger(world, instance, "hit", NULL));
  OK(mote_update(world, 0.2));
  OK(mote_get_event(world, 0, &event));
  CHECK(event.particle == 1);
  NEAR(event.position[1], 4 * 0.125);
}

static void test_starting_again(void) {
  begin("", "<Burst count='3'/><KillAge age='9'/>");
  run(world, 2);
  OK(mote_stop(world, instance));
  OK(mote_start(world, instance));
  run(world, 2);
  CHECK(particles_of(instance) == 6);
  CHECK(mote_start(world, 0) == MOTE_ERROR_STALE_HANDLE);
}

static void test_emitting(void) {
  SIZED(mote_emitter_info, info);
  const mote_birth births[] = {{{1, 0, 0}, {0, 0, 0}}, {{5, 6, 7}, {0, 60, 0}}};
  mote_birth_values sizes = {"big", (float[]){2, 3}, 2};
  begin("", "<Receive inherit='1'/><Attribute name='big' value='1'/><InitSize size='big'/>");
  OK(mote_get_emitter_info(world, effect, 0, &info));
  CHECK(info.receives && info.min_quality == 0);

  INVALID(mote_emit(world, instance, "e", NULL, 2, NULL, 0), "null");
  INVALID(mote_emit(world, instance, "e", births, 2, &(mote_birth_values){NULL, NULL, 0}, 1),
          "null");
  INVALID(mote_emit(world, instance, "e", births, 2, &(mote_birth_values){"big", NULL, 2}, 1),
          "null");
  INVALID(mote_emit(world, instance, "e", births, 2, &sizes, 129), "128");
  INVALID(mote_emit(world, instance, "e", births, 1, &sizes, 1), "");
  CHECK(mote_emit(world, instance, "f", births, 2, NULL, 0) == MOTE_ERROR_UNKNOWN_NAME);
  OK(mote_emit(world, instance, "e", NULL, 0, NULL, 0));
  OK(mote_emit(world, instance, "e", births, 2, &sizes, 1));
  run(world, 1);
  CHECK(particles_of(instance) == 2 && last_particle(world).size == 3);
  NEAR(last_particle(world).position[1], 6 + 1);
  NEAR(last_particle(world).position[2], 7);
}

static void test_shapes(void) {
  SIZED(mote_shape_mesh, mesh);
  mote_text name;
  begin("<Shape name='body'/>",
        "<Spawn rate='60'/><InitMesh shape='body'/><InitVelocity speed='2' inherit='1'/>");
  OK(mote_get_shape_name(world, effect, 0, &name));
  CHECK(is_text(name, "body"));

  // It lies at y = 4, and faces down.
  mesh.vertices = (float[]){0, 4, 0, 0, 4, 1, 1, 4, 0};
  mesh.vertex_count = 3;
  mesh.index_count = 3;
  INVALID(mote_set_shape(world, instance, "body", &mesh), "null");
  mesh.indices = (uint32_t[]){0, 3, 1};
  INVALID(mote_set_shape(world, instance, "body", &mesh), "index");
  mesh.indices = (uint32_t[]){0, 2, 1};
  CHECK(mote_set_shape(world, instance, "soul", &mesh) == MOTE_ERROR_UNKNOWN_NAME);
  OK(mote_set_shape(world, instance, "body", &mesh));
  run(world, 3);
  NEAR(last_particle(world).velocity[1], -2);
  NEAR(last_particle(world).position[1], 4 - 2 * last_particle(world).age);

  const mote_shape_mesh point = {.struct_size = sizeof point,
                                 .points = 1,
                                 .vertices = (float[]){8, 0, 0},
                                 .vertex_count = 1,
                                 .normals = (float[]){0, 0, 1},
                                 .velocities = (float[]){0, 5, 0}};
  OK(mote_set_shape(world, instance, "body", &point));
  run(world, 3);
  NEAR(last_particle(world).position[0], 8);
  NEAR(last_particle(world).velocity[1], 5);
  NEAR(last_particle(world).velocity[2], 2);
}

static uint32_t is_seen_on(mote_instance seen, uint32_t layers) {
  SIZED(mote_view, view);
  uint32_t visible = 2;
  view.camera = front_camera();
  OK(mote_get_visibility_on_layers(world, seen, &view, layers, &visible, NULL));
  return visible;
}

static void test_appearance(void) {
  mote_instance other = 0;
  mote_instance hidden = 0;
  mote_instance finished = 0;
  double low[3];
  double high[3];
  SIZED(mote_play_options, options);
  begin("", "<Burst count='2'/><InitSize size='2'/><KillAge age='9'/>");
  run(world, 1);
  const uint64_t plain = hash();
  INVALID(mote_set_tint(world, instance, (float[]){1, 1, 1, 2}), "opacity");
  INVALID(mote_fade_out(world, instance, -1), "seconds");
  CHECK(hash() == plain);
  OK(mote_set_tint(world, instance, (float[]){1, 0.5F, 0, 1}));
  const uint64_t tinted = hash();
  CHECK(tinted != plain);

  // The options' tint is the same, and one of zeros is none.
  for (int has_tint = 0; has_tint < 2; ++has_tint) {
    begin("", "<Burst count='2'/><InitSize size='2'/><KillAge age='9'/>");
    OK(mote_kill(world, instance));
    if (has_tint) memcpy(options.tint, (float[]){1, 0.5F, 0, 1}, sizeof options.tint);
    OK(mote_play(world, effect, &options, &instance));
    run(world, 1);
    const uint64_t played = hash();
    OK(mote_set_tint(world, instance, has_tint ? options.tint : (float[]){1, 1, 1, 1}));
    CHECK(hash() == played);
  }

  options.layers = 4;
  options.transform.position[0] = 5;
  OK(mote_play(world, effect, &options, &other));
  options.flags = MOTE_PLAY_HIDDEN;
  OK(mote_play(world, effect, &options, &hidden));
  run(world, 1);
  CHECK(is_seen_on(instance, 1) && !is_seen_on(instance, 4));
  CHECK(is_seen_on(other, 4) && is_seen_on(other, 0) && !is_seen_on(other, 3));
  CHECK(!is_seen_on(hidden, 0));
  OK(mote_set_layers(world, hidden, 2));
  CHECK(is_seen_on(hidden, 2));
  options.also_unused = 1;
  CHECK(mote_play(world, effect, &options, NULL) == MOTE_ERROR_NEWER_VERSION);

  CHECK(particles_of(other) == 2);
  OK(mote_get_instance_bounds(world, other, low, high));
  CHECK(low[0] > 2 && low[0] <= 4 && high[0] >= 6 && high[0] < 8);

  OK(mote_fade_out(world, other, 0.125));
  run(world, 7);
  CHECK(mote_alive(world, other));
  run(world, 1);
  OK(mote_get_finished(world, 0, &finished));
  CHECK(finished == other);
  CHECK(mote_for_each_particle_of(world, other, count_one, NULL) == MOTE_ERROR_STALE_HANDLE);
  CHECK(mote_get_instance_bounds(world, other, low, high) == MOTE_ERROR_STALE_HANDLE);
}

static void test_quality(void) {
  uint32_t tier = 0;
  begin("", "<Spawn rate='60'/><InitSize size='1 + quality'/>");
  INVALID(mote_set_quality(world, 4), "3");
  OK(mote_get_quality(world, &tier));
  CHECK(tier == 3);
  OK(mote_set_quality(world, 1));
  run(world, 2);
  CHECK(last_particle(world).size == 2);
}

static void test_air(void) {
  float wind[3];
  mote_force force = 0;
  SIZED(mote_force_volume, volume);
  begin("", "<Burst count='1'/><InitVelocity velocity='wind'/><KillAge age='9'/>");
  OK(mote_set_wind(world, (float[]){3, 0, -1}));
  INVALID(mote_set_wind(world, (float[]){INFINITY, 0, 0}), "finite");
  OK(mote_get_wind(world, wind));
  CHECK(wind[0] == 3 && wind[2] == -1);
  run(world, 1);
  NEAR(last_particle(world).velocity[0], 3);

  // The particle is halfway to the surface, and all but stays there.
  begin("", "<Burst count='1'/><ForceWorld/><KillAge age='9'/>");
  volume.transform.position[1] = -50000;
  volume.radius = 100000;
  volume.push[0] = 6;
  OK(mote_add_force(world, &volume, &force));
  run(world, 30);
  NEAR(last_particle(world).velocity[0], 6 * 0.5 * 0.5);
  volume.flags = MOTE_FORCE_NO_FALLOFF;
  volume.duration = 0.25F;
  OK(mote_set_force(world, force, &volume));
  run(world, 30);
  NEAR(last_particle(world).velocity[0], 1.5 + 6 * 0.25);
  CHECK(mote_remove_force(world, force) == MOTE_ERROR_STALE_HANDLE);

  OK(mote_add_force(world, &volume, &force));
  volume.falloff = 0.5F;
  INVALID(mote_set_force(world, force, &volume), "falloff");
  OK(mote_remove_force(world, force));
  volume.flags = 2;
  CHECK(mote_add_force(world, &volume, &force) == MOTE_ERROR_NEWER_VERSION && force == 0);
}

static void test_two_dimensions(void) {
  const mote_axes axes = {MOTE_Y_DOWN, 1, 64};
  const char* const ops = "<Burst count='1'/><InitVelocity velocity='1 2 3'/>";
  mote_camera camera;
  begin_with((mote_world_settings){.axes = axes, .flat = 1}, "", ops);
  run(world, 30);
  NEAR(last_particle(world).position[0], 32);
  NEAR(last_particle(world).position[1], -64);
  NEAR(last_particle(world).position[2], 0);
  begin_with((mote_world_settings){.axes = {.z_up = 2}}, "", ops);  // which is true
  run(world, 30);
  NEAR(last_particle(world).position[2], 1);

  OK(mote_camera_view_2d(800, 600, (double[]){10, 20}, 2, 0, &axes, &camera));
  CHECK(camera.position[1] == 20 && camera.orientation[0] == 1 && camera.orientation[4] == -1);
  NEAR(1 / camera.projection[0], 200);
  NEAR(1 / camera.projection[5], 150);
  INVALID(mote_camera_view_2d(800, 600, (double[]){0, 0}, 0, 0, &axes, &camera), "zoom");
}

void test_game(void) {
  test_triggers_and_events();
  test_starting_again();
  test_emitting();
  test_shapes();
  test_appearance();
  test_quality();
  test_air();
  test_two_dimensions();
  mote_world_destroy(world);
}
