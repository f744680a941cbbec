// What the rest of <mote/mote.h> is built from.
#ifndef MOTE_C_BASE_H
#define MOTE_C_BASE_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(MOTE_BUILDING_C_API)
#define MOTE_API __declspec(dllexport)
#elif defined(__GNUC__) && defined(MOTE_BUILDING_C_API)
#define MOTE_API __attribute__((visibility("default")))
#else
#define MOTE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// A later release may add codes.
typedef int32_t mote_code;
enum {
  MOTE_OK = 0,
  MOTE_ERROR_INVALID_ARGUMENT = 1,  // a null pointer, a NaN, an index past the last
  MOTE_ERROR_STALE_HANDLE = 2,      // the effect was unloaded, or the instance has ended
  MOTE_ERROR_UNKNOWN_NAME = 3,
  MOTE_ERROR_OUT_OF_MEMORY = 4,
  MOTE_ERROR_BAD_BYTECODE = 5,
  MOTE_ERROR_NEWER_VERSION = 6,  // of a file, or of a struct that sets what this release lacks
  MOTE_ERROR_UNSUPPORTED = 7,    // by this CPU or GL context
  MOTE_ERROR_GRAPHICS = 8,
  MOTE_ERROR_BAD_SNAPSHOT = 9,
  MOTE_ERROR_MISMATCH = 10,  // the snapshot is of a world that was set up differently
  MOTE_ERROR_COMPILE = 100
};

// The cause of the latest failure on this thread. It is a literal, but for that of `mote_restore`
// or `mote_resume`, which lasts until the thread calls one of those again.
MOTE_API const char* mote_error_message(void);
// Of the library, as a literal such as "0.1.0".
MOTE_API const char* mote_version(void);

typedef struct mote_world mote_world;

// Handles. 0 is never a good one.
typedef uint64_t mote_effect;
typedef uint64_t mote_instance;
typedef uint64_t mote_collider;
typedef uint64_t mote_force;
typedef uint64_t mote_param;

// Borrowed text, which need not end in a zero.
typedef struct mote_text {
  const char* data;
  size_t length;
} mote_text;

// Set both functions or neither. They are called on the thread that calls Mote. Plain malloc will
// not do, since SIMD code needs the alignment.
typedef struct mote_allocator {
  void* (*allocate)(void* user, size_t bytes);  // on a 64-byte boundary, or null
  void (*release)(void* user, void* block, size_t bytes);
  void* user;
} mote_allocator;

// Makes an allocator that hands out parts of `memory`, which must outlive all that allocates from
// it. It needs no cleaning up. Fails if `bytes` is too few for its own bookkeeping.
MOTE_API mote_code mote_allocator_in_block(void* memory, size_t bytes, mote_allocator* allocator);

// Gets a line the first time that a call is refused or something runs out. The line lasts for the
// call, which must not call Mote. With no `write`, the lines go to standard error.
typedef struct mote_log {
  void (*write)(void* user, const char* line);
  void* user;
} mote_log;

// A `write` that drops the line.
MOTE_API void mote_log_nothing(void* user, const char* line);

// As `z_up`, it makes Y point down the screen, as in most 2D games. It is a number that no program
// gives for true.
enum { MOTE_Y_DOWN = 0x59444F57 };

typedef struct mote_axes {
  uint32_t z_up;           // true, false or MOTE_Y_DOWN
  uint32_t left_handed;    // true or false
  double units_per_meter;  // 0 means 1
} mote_axes;

typedef struct mote_transform {
  double position[3];
  float rotation[4];  // of any length; all 0 means none
} mote_transform;

typedef struct mote_camera {
  double position[3];
  float orientation[9];  // its right, up and backward, each of length 1
  float projection[16];  // from its own axes to clip space
  uint32_t unused;
} mote_camera;

// A perspective camera. `fov` is vertical, in degrees; `aspect` is width / height. `axes` may be
// null.
MOTE_API mote_code mote_camera_look_at(const double eye[3], const double target[3], float fov,
                                       float aspect, float near_plane, float far_plane,
                                       const mote_axes* axes, mote_camera* camera);
// An orthographic one that sees `radius` to each side of `target`, as for the sun. `axes` may be
// null.
MOTE_API mote_code mote_camera_looking_along(const float direction[3], const double target[3],
                                             float radius, const mote_axes* axes,
                                             mote_camera* camera);
// An orthographic one that faces the XY plane, for a viewport of so many pixels with `center` in
// its middle. `zoom` is the pixels for each of the world's units. It sees `depth` to each side of Z
// = 0, or 10,000 if that is 0. `axes` may be null.
MOTE_API mote_code mote_camera_view_2d(float width, float height, const double center[2],
                                       float zoom, float depth, const mote_axes* axes,
                                       mote_camera* camera);
// From a game's own matrices. The view looks along -Z, or along +Z if `left_handed` is true.
MOTE_API mote_code mote_camera_from_matrices(const double view[16], const float projection[16],
                                             uint32_t left_handed, mote_camera* camera);

#ifdef __cplusplus
}
#endif

#endif
