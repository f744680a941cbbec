// The functions of <mote/c/base.h>.
#include <memory>

#include "capi/src/conversions.hpp"
#include "mote/memory_block.hpp"

namespace mote::c {
namespace {

thread_local const char* latest_cause = "";

static_assert(MOTE_ERROR_INVALID_ARGUMENT == static_cast<int>(ErrorCode::InvalidArgument) &&
              MOTE_ERROR_MISMATCH == static_cast<int>(ErrorCode::Mismatch));

mote_code give_camera(const Camera& own, mote_camera* camera) {
  const mote_camera made = to_c(own);
  if (!is_finite(&made)) return invalid("these give a camera that is not finite");
  *camera = made;
  return MOTE_OK;
}

Axes axes_from(const mote_axes* axes) { return axes != nullptr ? from_c(*axes) : Axes(); }

}  // namespace

mote_code fail(mote_code code, const char* cause) {
  latest_cause = cause;
  return code;
}

}  // namespace mote::c

using namespace mote;     // NOLINT(google-build-using-namespace)
using namespace mote::c;  // NOLINT(google-build-using-namespace)

const char* mote_error_message(void) { return latest_cause; }

void mote_log_nothing(void* /*user*/, const char* /*line*/) {}

const char* mote_version(void) { return MOTE_VERSION; }

mote_code mote_allocator_in_block(void* memory, size_t bytes, mote_allocator* allocator) {
  if (any_null(memory, allocator)) return null_pointer();
  if (std::align(alignof(MemoryBlock), sizeof(MemoryBlock), memory, bytes) == nullptr)
    return invalid("the block is too small");
  const std::span rest =
      std::span(static_cast<std::byte*>(memory), bytes).subspan(sizeof(MemoryBlock));
  const Allocator own = (new (memory) MemoryBlock(rest))->allocator();
  *allocator = {own.allocate, own.release, own.user};
  return MOTE_OK;
}

mote_code mote_camera_look_at(const double* eye, const double* target, float fov, float aspect,
                              float near_plane, float far_plane, const mote_axes* axes,
                              mote_camera* camera) {
  if (any_null(eye, target, camera)) return null_pointer();
  if (!(fov > 0 && fov < 180 && aspect > 0 && near_plane > 0 && far_plane > near_plane))
    return invalid("the lens is out of range");
  return give_camera(Camera::look_at(glm::make_vec3(eye), glm::make_vec3(target),
                                     {fov, aspect, near_plane, far_plane}, axes_from(axes)),
                     camera);
}

mote_code mote_camera_looking_along(const float* direction, const double* target, float radius,
                                    const mote_axes* axes, mote_camera* camera) {
  if (any_null(direction, target, camera)) return null_pointer();
  if (!(radius > 0)) return invalid("the radius must be above 0");
  return give_camera(Camera::looking_along(glm::make_vec3(direction), glm::make_vec3(target),
                                           radius, axes_from(axes)),
                     camera);
}

mote_code mote_camera_view_2d(float width, float height, const double* center, float zoom,
                              float depth, const mote_axes* axes, mote_camera* camera) {
  if (any_null(center, camera)) return null_pointer();
  Camera::View2d view = {width, height, glm::make_vec2(center), zoom};
  take_unless_zero(view.depth, depth);
  for (const float size : {width, height, zoom, view.depth}) {
    if (!(size > 0 && size < kEndless))
      return invalid("the width, height, zoom and depth must be finite and above 0");
  }
  return give_camera(Camera::view_2d(view, axes_from(axes)), camera);
}

mote_code mote_camera_from_matrices(const double* view, const float* projection,
                                    uint32_t left_handed, mote_camera* camera) {
  if (any_null(view, projection, camera)) return null_pointer();
  return give_camera(Camera::from_matrices(glm::make_mat4(view), glm::make_mat4(projection),
                                           left_handed != 0 ? Handedness::Left : Handedness::Right),
                     camera);
}
