// Rollback and saved games. See <mote/mote.h> for the rules of every call.
#ifndef MOTE_C_SNAPSHOTS_H
#define MOTE_C_SNAPSHOTS_H

#include "mote/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

// Writes a snapshot, and sets `bytes` to its size. With a null `buffer` it does only the latter.
// Fails if `capacity` is too small.
MOTE_API mote_code mote_save(const mote_world* world, void* buffer, size_t capacity, size_t* bytes);
// The world must have the same settings, rooms and meshes as the one that saved, and the effects
// that were playing. Drop the handles that were made after the save: one may come to name something
// else.
MOTE_API mote_code mote_restore(mote_world* world, const void* snapshot, size_t bytes);

typedef struct mote_resume_report {
  uint32_t struct_size;
  uint32_t effects;           // that were playing; see mote_get_resumed_effect
  uint32_t instances_lost;    // of missing effects, or for lack of memory
  uint32_t colliders_differ;  // the world's meshes are not those that were saved, so its own
                              // colliders stay
  uint64_t particles_lost;    // of kept effects, for lack of memory or to `max_particles`
} mote_resume_report;

// mote_restore for a saved game, whose settings, rooms, meshes and effects may since have changed.
// Instances keep their handles, places, Params and clocks. `report` may be null.
MOTE_API mote_code mote_resume(mote_world* world, const void* snapshot, size_t bytes,
                               mote_resume_report* report);

enum {
  MOTE_RESUMED_KEPT,      // the same file is loaded, and its particles are as they were
  MOTE_RESUMED_REPLAYED,  // another of its name is, and its instances are played again
  MOTE_RESUMED_MISSING    // neither is, and its instances have gone
};

typedef struct mote_resumed_effect {
  uint32_t struct_size;
  uint32_t outcome;
  uint32_t instances;
  uint32_t unused;
  mote_effect effect;  // 0 if it is missing
  mote_text name;      // it lasts until the next mote_resume
} mote_resumed_effect;

// Of the latest mote_resume. One that failed lists none.
MOTE_API mote_code mote_get_resumed_effect(const mote_world* world, uint32_t index,
                                           mote_resumed_effect* effect);

#ifdef __cplusplus
}
#endif

#endif
