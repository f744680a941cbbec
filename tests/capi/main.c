// The C API, from C99. The first failure ends the program.
#include "check.h"

void check(int holds, const char* condition, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\nThe latest error was: %s\n", file, line, condition,
          mote_error_message());
  exit(1);
}

int is_text(mote_text text, const char* expected) {
  return text.length == strlen(expected) && memcmp(text.data, expected, text.length) == 0;
}

mote_effect load_emitter(mote_world* world, const char* declarations, const char* ops) {
  char xml[2048];
  mote_compilation* compilation = NULL;
  SIZED(mote_compilation_info, info);
  mote_effect effect = 0;
  snprintf(xml, sizeof xml, "<Effect name='fx'>%s<Emitter name='e'>%s</Emitter></Effect>",
           declarations, ops);
  OK(mote_compile(xml, strlen(xml), NULL, &compilation));
  OK(mote_compilation_get_info(compilation, &info));
  OK(mote_load(world, info.bytecode, info.bytecode_bytes, &effect));
  mote_compilation_destroy(compilation);
  return effect;
}

void run(mote_world* world, int steps) {
  while (steps-- > 0) OK(mote_update(world, 1.0 / 60));
}

static void keep(void* user, const mote_particle* particle) { *(mote_particle*)user = *particle; }

mote_particle last_particle(mote_world* world) {
  mote_particle last = {0};
  OK(mote_for_each_particle(world, keep, &last));
  CHECK(last.struct_size == sizeof last);
  return last;
}

mote_camera front_camera(void) {
  mote_camera camera;
  OK(mote_camera_look_at((double[]){0, 0, 10}, (double[]){0, 0, 0}, 90, 1, 0.1F, 100, NULL,
                         &camera));
  return camera;
}

int main(void) {
  test_instances();
  test_game();
  test_saved_games();
  test_scenery();
  test_frames();
  test_shading();
  test_misuse();
#if MOTE_CAN_RENDER
  test_gl();
#endif
  printf("Mote %s passes from C\n", mote_version());
  return 0;
}
