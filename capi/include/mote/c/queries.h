// What a world tells the game. See <mote/mote.h> for the rules of every call.
#ifndef MOTE_C_QUERIES_H
#define MOTE_C_QUERIES_H

#include "mote/c/scenery.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mote_stats {
  uint32_t struct_size;
  uint32_t isa;  // the one in use
  uint32_t instances;
  uint32_t asleep;
  uint32_t finished;  // these two are of the latest update
  uint32_t hits;
  uint64_t memory_used;  // bytes of `memory_limit`
  uint64_t memory_peak;
  uint64_t plays_refused;
  uint64_t hits_dropped;      // raise `max_events` or `birth_log_bytes`
  double time_dropped;        // raise `longest_update`
  uint64_t finished_dropped;  // raise `max_events`
  uint64_t catching_up;       // instances that wait for `catch_up_budget`
  uint64_t events;            // of the latest update
  uint64_t events_dropped;    // raise `max_events` or `birth_log_bytes`
} mote_stats;

MOTE_API mote_code mote_get_stats(const mote_world* world, mote_stats* stats);

// born = live + died.
typedef struct mote_counts {
  uint32_t struct_size;
  uint32_t unused;
  uint64_t live;
  uint64_t born;
  uint64_t died;
  uint64_t dropped;     // births that were refused
  uint64_t non_finite;  // these three are among `died`
  uint64_t evicted;
  uint64_t roomless;
  uint64_t lost_to_memory;  // these five share out `dropped` and `evicted`
  uint64_t lost_to_birth_log;
  uint64_t lost_to_capacity;
  uint64_t lost_to_budget;
  uint64_t lost_to_room_cap;
} mote_counts;

MOTE_API mote_code mote_get_counts(const mote_world* world, mote_counts* counts);
MOTE_API mote_code mote_get_effect_counts(const mote_world* world, mote_effect effect,
                                          mote_counts* counts);
MOTE_API mote_code mote_get_emitter_counts(const mote_world* world, mote_effect effect,
                                           uint32_t index, mote_counts* counts);
MOTE_API mote_code mote_get_particles_in(const mote_world* world, uint16_t room, uint64_t* live);

// A particle's first hit in a step.
typedef struct mote_hit {
  uint32_t struct_size;
  uint32_t emitter;
  mote_instance instance;
  double position[3];
  float normal[3];
  float speed;   // towards the surface
  float ago;     // before the end of the update
  uint32_t tag;  // the collider's
} mote_hit;

// What an effect's Event has to tell.
typedef struct mote_event {
  uint32_t struct_size;
  uint32_t emitter;
  mote_instance instance;
  uint64_t particle;  // its `id`
  double position[3];
  float velocity[3];  // at a hit, the one that it leaves with
  float normal[3];    // of the surface, for a hit or a death by one
  float value;
  float ago;  // before the end of the update
  // True if it was reported before, and mote_restore then took the world back. Count it again in a
  // score that was rolled back too, and do not play its sound again.
  uint32_t repeat;
  uint32_t unused;
  mote_text name;  // it lasts as long as the world, and a zero follows it
} mote_event;

// These are of the latest update, and mote_stats counts them. A finished instance's handle is
// stale.
MOTE_API mote_code mote_get_finished(const mote_world* world, uint32_t index,
                                     mote_instance* instance);
MOTE_API mote_code mote_get_hit(const mote_world* world, uint32_t index, mote_hit* hit);
// In order of time.
MOTE_API mote_code mote_get_event(const mote_world* world, uint32_t index, mote_event* event);

// Names last until the effect is unloaded or reloaded.
typedef struct mote_effect_info {
  uint32_t struct_size;
  uint32_t emitters;
  uint32_t params;
  uint32_t textures;  // a name may come twice
  float duration;     // infinite if it states none
  uint32_t loop;
  mote_text name;
  uint32_t triggers;  // `stop` is the first, if it has any
  uint32_t shapes;
  uint32_t events;
  uint32_t unused;
} mote_effect_info;

typedef struct mote_emitter_info {
  uint32_t struct_size;
  uint32_t particle_bytes;
  uint32_t hidden;
  uint32_t unused;
  mote_text name;
  uint32_t receives;  // true if mote_emit can give birth in it
  uint32_t min_quality;
} mote_emitter_info;

typedef struct mote_param_info {
  uint32_t struct_size;
  uint32_t width;  // floats
  uint32_t boolean;
  uint32_t unused;
  float value[4];  // the default
  float min[4];
  float max[4];
  mote_text name;
} mote_param_info;

MOTE_API mote_code mote_get_effect_info(const mote_world* world, mote_effect effect,
                                        mote_effect_info* info);
MOTE_API mote_code mote_get_emitter_info(const mote_world* world, mote_effect effect,
                                         uint32_t index, mote_emitter_info* info);
MOTE_API mote_code mote_get_param_info(const mote_world* world, mote_effect effect, uint32_t index,
                                       mote_param_info* info);
// A path from the effect's file, or a name that starts with "builtin:".
MOTE_API mote_code mote_get_texture_name(const mote_world* world, mote_effect effect,
                                         uint32_t index, mote_text* name);
MOTE_API mote_code mote_get_trigger_name(const mote_world* world, mote_effect effect,
                                         uint32_t index, mote_text* name);
MOTE_API mote_code mote_get_shape_name(const mote_world* world, mote_effect effect, uint32_t index,
                                       mote_text* name);
MOTE_API mote_code mote_get_event_name(const mote_world* world, mote_effect effect, uint32_t index,
                                       mote_text* name);

// Seconds that it has played, with any prewarm.
MOTE_API mote_code mote_get_time(const mote_world* world, mote_instance instance, double* seconds);
// Holds all that one of its emitters draws. While that has no particles, `low` is above `high`.
MOTE_API mote_code mote_get_bounds(const mote_world* world, mote_instance instance,
                                   uint32_t emitter, double low[3], double high[3]);
// The same for all its emitters together.
MOTE_API mote_code mote_get_instance_bounds(const mote_world* world, mote_instance instance,
                                            double low[3], double high[3]);
// Sets `visible` to true or false, and `reason`, which may be null, to a literal sentence. A stale
// handle is no failure here: an instance that has ended is not visible.
MOTE_API mote_code mote_get_visibility(const mote_world* world, mote_instance instance,
                                       const mote_view* view, uint32_t* visible, mote_text* reason);
// The same for a view that draws only these layers; 0 means all.
MOTE_API mote_code mote_get_visibility_on_layers(const mote_world* world, mote_instance instance,
                                                 const mote_view* view, uint32_t layers,
                                                 uint32_t* visible, mote_text* reason);

// Mote sets `struct_size`, so that a caller can tell which fields there are.
typedef struct mote_particle {
  uint32_t struct_size;
  uint32_t emitter;
  mote_instance instance;
  double position[3];
  float velocity[3];
  float age;
  float color[4];  // sRGB, with straight alpha
  float size;      // full width
  uint32_t unused;
} mote_particle;

// The particle lasts for the call, which must not call the world.
MOTE_API mote_code mote_for_each_particle(mote_world* world,
                                          void (*visit)(void* user, const mote_particle* particle),
                                          void* user);
// The same for one instance, at the cost of that one alone.
MOTE_API mote_code mote_for_each_particle_of(mote_world* world, mote_instance instance,
                                             void (*visit)(void* user,
                                                           const mote_particle* particle),
                                             void* user);
// The same calls give the same hash on every instruction set.
MOTE_API mote_code mote_get_state_hash(mote_world* world, uint64_t* hash);

#ifdef __cplusplus
}
#endif

#endif
