// Names for the things in a world.
#pragma once

#include <cstdint>

namespace mote {

// Names something that may have gone. A stale or default-made handle is refused, never misread.
template <class Tag>
struct Handle {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;  // 0 in a null handle

  explicit operator bool() const { return generation != 0; }
  friend bool operator==(Handle, Handle) = default;
};
using EffectId = Handle<struct EffectTag>;
using InstanceId = Handle<struct InstanceTag>;
using ColliderId = Handle<struct ColliderTag>;
using ForceId = Handle<struct ForceTag>;

// A Param that has been looked up by name. It stays good through a reload, and serves any effect
// that has a Param of that name. A default-made one names none.
enum class ParamId : std::uint64_t {};

// A room's place in the list that `set_rooms` was given.
using RoomId = std::uint16_t;

}  // namespace mote
