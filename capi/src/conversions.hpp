// Between the C API's plain values and those of C++.
#pragma once

#include <glm/gtc/type_ptr.hpp>
#include <optional>

#include "capi/src/calls.hpp"
#include "mote/mote.h"
#include "mote/world.hpp"

namespace mote::c {

template <>
inline constexpr std::uint32_t kLastFlag<mote_play_options> = MOTE_PLAY_HIDDEN;
template <>
inline constexpr std::uint32_t kLastFlag<mote_force_volume> = MOTE_FORCE_NO_FALLOFF;
template <>
inline constexpr std::uint32_t kLastFlag<mote_build_options> = MOTE_BUILD_EXACT_ORDER;
template <>
inline constexpr std::uint32_t kLastFlag<mote_gl_settings> = MOTE_GL_NO_SHADOW_MAP;
template <>
inline constexpr std::uint32_t kLastFlag<mote_gl_view> = MOTE_VIEW_KEEP_SCISSOR_AND_STENCIL;

template <class Id>
Id handle_from(std::uint64_t handle) {
  return {static_cast<std::uint32_t>(handle), static_cast<std::uint32_t>(handle >> 32)};
}
inline EffectId effect_from(mote_effect effect) { return handle_from<EffectId>(effect); }
inline InstanceId instance_from(mote_instance instance) {
  return handle_from<InstanceId>(instance);
}

template <class Tag>
std::uint64_t to_c(Handle<Tag> handle) {
  return std::uint64_t{handle.generation} << 32 | handle.index;
}
inline mote_text to_c(std::string_view text) { return {text.data(), text.size()}; }
mote_camera to_c(const Camera& camera);

// `wanted` may be null.
template <class Tag>
mote_code give(const Result<Handle<Tag>>& handle, std::uint64_t* wanted) {
  if (wanted != nullptr) *wanted = to_c(*handle);
  return code_of(handle);
}

// A glm vector or matrix, or a std::array, to a C array of the same size.
template <class Value, class Array>
void copy_to(Array& array, const Value& value) {
  static_assert(sizeof(Array) == sizeof(Value));
  std::memcpy(array, &value, sizeof value);
}

// Numbers, taken a vector at a time.
template <class Vector>
std::span<const Vector> vectors_from(const typename Vector::value_type* numbers,
                                     std::size_t count) {
  static_assert(sizeof(Vector) == Vector::length() * sizeof(*numbers));
  return {reinterpret_cast<const Vector*>(numbers), count};
}

inline std::span<const std::byte> bytes_from(const void* bytes, std::size_t count) {
  return {static_cast<const std::byte*>(bytes), count};
}

Result<Allocator> from_c(const mote_allocator& allocator);
inline LogSink from_c(const mote_log& log) { return {log.write, log.user}; }
Axes from_c(const mote_axes& axes);
glm::quat rotation_from(const float* xyzw);
Transform from_c(const mote_transform& transform);
Camera from_c(const mote_camera& camera);
// False for null too.
bool is_finite(const mote_camera* camera);
inline mote_code bad_camera() { return invalid("the camera is null, or is not finite"); }
View from_c(const mote_view& view);
Result<FrameSettings> frame_settings_from(const mote_frame_settings* settings);
Result<BuildOptions> build_options_from(const mote_build_options* options);

inline std::optional<std::span<const RoomId>> rooms_from(const std::uint16_t* rooms,
                                                         std::size_t count) {
  return rooms != nullptr ? std::optional(std::span(rooms, count)) : std::nullopt;
}

}  // namespace mote::c
