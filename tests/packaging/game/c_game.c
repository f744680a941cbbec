// Prints the live particles of an embedded effect.
#include <mote/mote.h>
#include <stdio.h>

#include "big bang.mote.h"

int main(void) {
  mote_world* world = NULL;
  mote_effect effect = 0;
  mote_counts counts = {.struct_size = sizeof counts};
  if (mote_world_create(NULL, &world) ||
      mote_load(world, mote_effect_big_bang, sizeof mote_effect_big_bang, &effect) ||
      mote_play(world, effect, NULL, NULL) || mote_update(world, 0.1) ||
      mote_get_counts(world, &counts)) {
    fprintf(stderr, "%s\n", mote_error_message());
    return 1;
  }
  printf("%d\n", (int)counts.live);
  mote_world_destroy(world);
  return 0;
}
