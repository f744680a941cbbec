// Resuming a snapshot in a world that has changed.
#include "check.h"

static const char* const kRising =
    "<Burst count='1'/><InitVelocity velocity='0 2 0'/><KillAge age='9'/>";
static const char* const kPatched =
    "<Burst count='1'/><InitVelocity velocity='0 6 0'/><KillAge age='9'/>";

static char saved[1 << 14];
static size_t saved_bytes;
static mote_instance saved_instance;

// With another memory limit, which mote_restore refuses. With null `ops` it loads nothing.
static void resume_with(const char* ops, uint32_t outcome, double height) {
  mote_world* world = NULL;
  SIZED(mote_world_settings, settings);
  SIZED(mote_resume_report, report);
  SIZED(mote_resumed_effect, resumed);
  mote_resume_report unsized = {0};
  settings.memory_limit = 1 << 20;
  settings.log.write = mote_log_nothing;
  OK(mote_world_create(&settings, &world));
  const mote_effect effect = ops != NULL ? load_emitter(world, "", ops) : 0;
  CHECK(mote_restore(world, saved, saved_bytes) == MOTE_ERROR_MISMATCH);
  CHECK(mote_resume(world, saved, saved_bytes, &unsized) == MOTE_ERROR_INVALID_ARGUMENT);
  CHECK(mote_resume(world, saved, saved_bytes - 1, &report) == MOTE_ERROR_BAD_SNAPSHOT);
  CHECK(!mote_alive(world, saved_instance));
  CHECK(mote_get_resumed_effect(world, 0, &resumed) == MOTE_ERROR_INVALID_ARGUMENT);

  OK(mote_resume(world, saved, saved_bytes, NULL));
  OK(mote_resume(world, saved, saved_bytes, &report));
  CHECK(report.effects == 1 && report.instances_lost == (ops == NULL) && !report.colliders_differ);
  OK(mote_get_resumed_effect(world, 0, &resumed));
  CHECK(resumed.outcome == outcome && resumed.effect == effect && resumed.instances == 1);
  CHECK(is_text(resumed.name, "fx") && mote_alive(world, saved_instance) == (ops != NULL));
  run(world, 30);
  if (ops != NULL) NEAR(last_particle(world).position[1], height);
  mote_world_destroy(world);
}

void test_saved_games(void) {
  mote_world* world = NULL;
  OK(mote_world_create(NULL, &world));
  OK(mote_play(world, load_emitter(world, "", kRising), NULL, &saved_instance));
  run(world, 30);
  OK(mote_save(world, saved, sizeof saved, &saved_bytes));
  mote_world_destroy(world);

  resume_with(kRising, MOTE_RESUMED_KEPT, 2);
  resume_with(kPatched, MOTE_RESUMED_REPLAYED, 6);
  resume_with(NULL, MOTE_RESUMED_MISSING, 0);
}
