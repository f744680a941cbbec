// A world, its effects and their instances. See <mote/mote.h> for the rules of every call.
#ifndef MOTE_C_WORLD_H
#define MOTE_C_WORLD_H

#include "mote/c/base.h"
#include "mote/c/snapshots.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  MOTE_ISA_BEST,
  MOTE_ISA_SCALAR,
  MOTE_ISA_SSE4,
  MOTE_ISA_AVX2,
  MOTE_ISA_AVX512,
  MOTE_ISA_NEON,
  MOTE_ISA_WASM
};

// Calls `job(context, i)` once for each i below `count`, on any threads, and returns when all have.
typedef void (*mote_parallel_for)(void* user, uint32_t count,
                                  void (*job)(void* context, uint32_t index), void* context);

typedef struct mote_world_settings {
  uint32_t struct_size;
  uint32_t isa;
  uint64_t memory_limit;  // bytes for instances and particles; 64 MiB by default
  uint64_t birth_log_bytes;
  uint64_t seed;
  uint64_t max_particles;  // no limit by default
  mote_axes axes;
  double tick;              // if not 0, every step is this long
  double longest_step;      // 0.1 by default
  double longest_update;    // 0.25 by default; `update` drops any time beyond it
  uint32_t grow_on_demand;  // true or false, as is the next
  uint32_t sleep_out_of_view;
  float sleep_beyond;      // this far from every view; never by default
  uint32_t max_colliders;  // by default there is no limit
  uint32_t max_events;     // of each kind, in one update; by default there is no limit
  uint32_t threads;        // with the caller's, up to 64. Without `parallel_for`, Mote starts them.
  mote_parallel_for parallel_for;
  void* parallel_for_user;
  mote_allocator allocator;
  mote_log log;
  void* unused;
  // Particle steps for waking, prewarm, seek and reload in one update. 500,000 by default, and
  // UINT64_MAX for no limit.
  uint64_t catch_up_budget;
  uint64_t flat;  // true or false: each particle keeps the Z of its instance, for a 2D game
} mote_world_settings;

// `settings` may be null. Fails on a setting out of range, or if the allocator refuses.
MOTE_API mote_code mote_world_create(const mote_world_settings* settings, mote_world** world);
// Does nothing with null, as do the other `destroy` functions.
MOTE_API void mote_world_destroy(mote_world* world);

// Verifies and copies the contents of a .mote file.
MOTE_API mote_code mote_load(mote_world* world, const void* bytes, size_t count,
                             mote_effect* effect);
// Hot reload. Handles stay good, and each instance keeps the Params that were set, and its moment.
// If the pools have no room, it fails, and the instances are played again as the old version.
MOTE_API mote_code mote_reload(mote_world* world, mote_effect effect, const void* bytes,
                               size_t count);
// Kills its instances.
MOTE_API mote_code mote_unload(mote_world* world, mote_effect effect);
// Leaves an emitter out of every frame, or puts it back.
MOTE_API mote_code mote_hide_emitter(mote_world* world, mote_effect effect, uint32_t index,
                                     uint32_t hidden);

enum {
  MOTE_PLAY_SEEDED = 1,  // its randomness depends on `seed` alone
  MOTE_PLAY_LOOP = 2,    // these two override the effect's own setting
  MOTE_PLAY_ONCE = 4,
  MOTE_PLAY_PREWARM = 8,       // by `prewarm`, in place of the effect's own
  MOTE_PLAY_FOLLOW_VIEW = 16,  // goes wherever the view of index `follow_view` is
  MOTE_PLAY_REPORT_HITS = 32,
  MOTE_PLAY_MIRRORED = 64,  // along its own X, before its rotation
  MOTE_PLAY_HIDDEN = 128    // on no layer, whatever `layers` is
};

typedef struct mote_play_options {
  uint32_t struct_size;
  uint32_t flags;
  mote_transform transform;
  uint64_t seed;
  float scale;  // 1 by default
  float prewarm;
  int32_t priority;   // when memory runs short, it takes from instances with less
  float detail_full;  // births thin out from this distance to the next, unless that is 0
  float detail_none;
  float radius;  // how far it reaches, for sleep; measured by default
  uint32_t follow_view;
  uint32_t unused;
  float tint[4];    // as mote_set_tint takes it; all 0 means none
  uint32_t layers;  // as mote_set_layers takes them; 1 by default
  uint32_t also_unused;
} mote_play_options;

// Sets `transform`, `scale` and MOTE_PLAY_MIRRORED from a matrix, by columns, that takes the effect
// to the world. The scale is the length of its X axis. mote_play refuses one that is flat.
MOTE_API mote_code mote_place_by_matrix(mote_play_options* options, const double matrix[16]);

// Starts an instance, which ends by itself when it has no births to come and no live particles.
// `options` and `instance` may be null. Fails if the pools are full.
MOTE_API mote_code mote_play(mote_world* world, mote_effect effect,
                             const mote_play_options* options, mote_instance* instance);
// Ends its births, and lets the living finish. It fires the trigger `stop`.
MOTE_API mote_code mote_stop(mote_world* world, mote_instance instance);
// Starts its births again from the beginning, stopped or not, and leaves the living.
MOTE_API mote_code mote_start(mote_world* world, mote_instance instance);
MOTE_API mote_code mote_kill(mote_world* world, mote_instance instance);
// True or false; false for a null world.
MOTE_API uint32_t mote_alive(const mote_world* world, mote_instance instance);

// Sets a Param from the next step on. Give a float for each component, or one for them all.
MOTE_API mote_code mote_set(mote_world* world, mote_instance instance, const char* name,
                            const float* values, size_t count);
// Keeps a vec3 Param at this point of the world.
MOTE_API mote_code mote_set_point(mote_world* world, mote_instance instance, const char* name,
                                  const double position[3]);
// Looks a Param up once, for the two calls after it. The handle stays good through a reload, and
// serves any effect that has a Param of that name.
MOTE_API mote_code mote_find_param(const mote_world* world, mote_effect effect, const char* name,
                                   mote_param* param);
MOTE_API mote_code mote_set_param(mote_world* world, mote_instance instance, mote_param param,
                                  const float* values, size_t count);
MOTE_API mote_code mote_set_param_point(mote_world* world, mote_instance instance, mote_param param,
                                        const double position[3]);

// Multiplies all that it draws, and its lights: sRGB, and then an opacity from 0 to 1.
MOTE_API mote_code mote_set_tint(mote_world* world, mote_instance instance, const float tint[4]);
// It fades away over so many seconds, and then ends and is listed as finished.
MOTE_API mote_code mote_fade_out(mote_world* world, mote_instance instance, double seconds);
// A frame draws it if these share a bit with the frame's layers, so 0 hides it.
MOTE_API mote_code mote_set_layers(mote_world* world, mote_instance instance, uint32_t layers);
// From 0 to 3, which is the default. It may change while effects play.
MOTE_API mote_code mote_set_quality(mote_world* world, uint32_t tier);
MOTE_API mote_code mote_get_quality(const mote_world* world, uint32_t* tier);

// It travels there over the next update. With a null `rotation` it keeps its own.
MOTE_API mote_code mote_move(mote_world* world, mote_instance instance, const double position[3],
                             const float rotation[4]);
// It is there at once, and nothing is born on the way.
MOTE_API mote_code mote_teleport(mote_world* world, mote_instance instance,
                                 const mote_transform* transform);
// From 0.0001 to 10,000.
MOTE_API mote_code mote_set_scale(mote_world* world, mote_instance instance, float scale);
// True or false: along its own X, from the next step on.
MOTE_API mote_code mote_set_mirrored(mote_world* world, mote_instance instance, uint32_t mirrored);
// Moves, scales and mirrors it, to what mote_place_by_matrix finds.
MOTE_API mote_code mote_set_matrix(mote_world* world, mote_instance instance,
                                   const double matrix[16]);
// What its particles inherit, in units a second. With null it is measured again.
MOTE_API mote_code mote_set_velocity(mote_world* world, mote_instance instance,
                                     const float velocity[3]);
// Places an AttachPoint in the world.
MOTE_API mote_code mote_attach(mote_world* world, mote_instance instance, const char* name,
                               const mote_transform* transform);
// From now on the game calls the point that it called `origin` zero.
MOTE_API mote_code mote_shift_origin(mote_world* world, const double origin[3]);

// Advances the world by `dt`, which may not be negative.
MOTE_API mote_code mote_update(mote_world* world, double dt);
MOTE_API mote_code mote_pause(mote_world* world, mote_instance instance, uint32_t paused);
// From 0 to 100.
MOTE_API mote_code mote_set_time_scale(mote_world* world, mote_instance instance, float scale);
MOTE_API mote_code mote_set_looping(mote_world* world, mote_instance instance, uint32_t looping);
// Plays it again where it is, until its time is `seconds` or its prewarm, whichever is later.
MOTE_API mote_code mote_seek(mote_world* world, mote_instance instance, double seconds);

#ifdef __cplusplus
}
#endif

#endif
