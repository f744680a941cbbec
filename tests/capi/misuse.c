// Stale handles, bad values, and structs from other releases. test_from_python.py passes null
// pointers.
#include "check.h"

static void count_line(void* lines, const char* line) {
  *(int*)lines += strstr(line, "has no Param 'heat'") != NULL;
}

static void test_stale_handles(void) {
  int lines = 0;
  mote_world* world = NULL;
  mote_instance dead = 0;
  mote_instance living = 0;
  double seconds = 0;
  SIZED(mote_world_settings, settings);
  settings.log = (mote_log){count_line, &lines};
  OK(mote_world_create(&settings, &world));
  const mote_effect effect = load_emitter(world, "", "<Spawn rate='1'/>");
  OK(mote_play(world, effect, NULL, &dead));
  OK(mote_kill(world, dead));
  OK(mote_play(world, effect, NULL, &living));  // in the same slot

  const mote_instance stale[] = {dead, 0, UINT64_MAX, living + 1};
  for (size_t i = 0; i < sizeof stale / sizeof *stale; ++i) {
    CHECK(!mote_alive(world, stale[i]));
    CHECK(mote_kill(world, stale[i]) == MOTE_ERROR_STALE_HANDLE);
    CHECK(mote_set_velocity(world, stale[i], NULL) == MOTE_ERROR_STALE_HANDLE);
    CHECK(mote_get_time(world, stale[i], &seconds) == MOTE_ERROR_STALE_HANDLE);
  }
  CHECK(strcmp(mote_error_message(), "the instance has ended") == 0);
  CHECK(mote_set(world, living, "heat", (float[]){1}, 1) == MOTE_ERROR_UNKNOWN_NAME && lines == 1);
  mote_camera camera;
  CHECK(mote_camera_look_at((double[]){NAN, 0, 0}, (double[]){0, 0, 0}, 60, 1, 1, 9, NULL,
                            &camera) == MOTE_ERROR_INVALID_ARGUMENT);
  CHECK(mote_update(world, NAN) == MOTE_ERROR_INVALID_ARGUMENT);
  CHECK(mote_reload(world, effect, "MOTE", 4) == MOTE_ERROR_BAD_BYTECODE);
  CHECK(mote_alive(world, living));

  OK(mote_unload(world, effect));
  CHECK(mote_play(world, effect, NULL, &living) == MOTE_ERROR_STALE_HANDLE && living == 0);
  CHECK(mote_hide_emitter(world, effect, 0, 1) == MOTE_ERROR_STALE_HANDLE);
  mote_world_destroy(world);
}

static void* allocate_askew(void* memory, size_t bytes) {
  return bytes < 4000 ? (char*)memory + (80 - (uintptr_t)memory % 64) : NULL;
}

static void release_nothing(void* memory, void* block, size_t bytes) {
  (void)memory, (void)block, (void)bytes;
}

static void test_misaligned_allocator(void) {
  static char memory[4096];
  mote_world* world = NULL;
  SIZED(mote_world_settings, settings);
  settings.allocator = (mote_allocator){allocate_askew, release_nothing, memory};
  CHECK(mote_world_create(&settings, &world) == MOTE_ERROR_OUT_OF_MEMORY && world == NULL);
  CHECK(strstr(mote_error_message(), "64-byte boundary") != NULL);
}

// An older caller's struct is shorter than this release's, and a newer caller's is longer.
static void test_struct_growth(void) {
  mote_world* world = NULL;
  mote_world_settings older;
  memset(&older, 0xFF, sizeof older);  // which must not be read past its size
  older.struct_size = offsetof(mote_world_settings, birth_log_bytes);
  older.isa = MOTE_ISA_SCALAR;
  older.memory_limit = 1 << 20;
  OK(mote_world_create(&older, &world));

  mote_stats older_stats;
  memset(&older_stats, 0xFF, sizeof older_stats);
  older_stats.struct_size = offsetof(mote_stats, asleep);
  OK(mote_get_stats(world, &older_stats));
  CHECK(older_stats.isa == MOTE_ISA_SCALAR && older_stats.instances == 0 &&
        older_stats.asleep == UINT32_MAX);

  struct {
    mote_stats known;
    uint64_t later;
  } newer_stats = {{.struct_size = sizeof newer_stats}, 5};
  OK(mote_get_stats(world, &newer_stats.known));
  CHECK(newer_stats.known.struct_size == sizeof newer_stats && newer_stats.later == 0);

  struct {
    mote_room known;
    uint64_t later;
  } rooms[2] = {{{.struct_size = sizeof rooms[0], .high = {1, 1, 1}}},
                {{.low = {1, 0, 0}, .high = {2, 1, 1}}}};
  uint64_t live = 1;
  OK(mote_set_rooms(world, &rooms[0].known, 2, NULL, 0));
  OK(mote_get_particles_in(world, 1, &live));
  rooms[1].later = 1;
  CHECK(mote_set_rooms(world, &rooms[0].known, 2, NULL, 0) == MOTE_ERROR_NEWER_VERSION);

  rooms[1].later = 0;
  rooms[1].known.unused = 1;
  CHECK(mote_set_rooms(world, &rooms[0].known, 2, NULL, 0) == MOTE_ERROR_NEWER_VERSION);
  SIZED(mote_play_options, options);
  options.flags = 1U << 30;
  CHECK(mote_play(world, 0, &options, NULL) == MOTE_ERROR_NEWER_VERSION);

  mote_stats unsized = {0};
  CHECK(mote_get_stats(world, &unsized) == MOTE_ERROR_INVALID_ARGUMENT);
  CHECK(strstr(mote_error_message(), "struct_size") != NULL);
  mote_world_destroy(world);
}

// Programs that were built against the first release have these offsets, where pointers are 64
// bits.
static void test_layout(void) {
  if (sizeof(void*) != 8) return;
  CHECK(offsetof(mote_world_settings, log) == 8 + 4 * 8 + 16 + 3 * 8 + 6 * 4 + 5 * 8);
  CHECK(offsetof(mote_play_options, follow_view) == 8 + 40 + 8 + 6 * 4);
  CHECK(offsetof(mote_play_options, tint) == 8 + 40 + 8 + 8 * 4);  // its first size
  CHECK(offsetof(mote_effect_info, triggers) == 6 * 4 + 16);
  CHECK(offsetof(mote_emitter_info, receives) == 4 * 4 + 16);
  CHECK(offsetof(mote_shape, tag) == 8 + 40 + 5 * 4);
  CHECK(offsetof(mote_view, room_count) == 8 + 128 + 8);
  CHECK(offsetof(mote_counts, lost_to_room_cap) == 8 + 11 * 8);
  CHECK(offsetof(mote_frame_info, camera) == 16 * 4 + 11 * 8);
  CHECK(offsetof(mote_block, two_sided) == 8 + 16 + 6 * 4 + 16 + 8 + 8 + 4);
  CHECK(offsetof(mote_gl_settings, log) == 6 * 4 + 2 * 8);
  CHECK(offsetof(mote_gl_view, light_count) == 16 * 4 + 8);
}

void test_misuse(void) {
  test_stale_handles();
  test_misaligned_allocator();
  test_struct_growth();
  test_layout();
}
