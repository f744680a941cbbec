// The births that a game has given an instance, while they wait for its next step.
#pragma once

#include "mote/births.hpp"
#include "mote/result.hpp"
#include "runtime/src/base/coordinates.hpp"
#include "runtime/src/storage/parcels.hpp"

namespace mote {

// It starts a parcel, and is stored in snapshots as it is. A row of `capacity` floats follows for
// each that the emitter inherits.
struct BirthsHead {
  glm::dvec3 anchor{0};  // these two are of the instance's Space, as the births were stored in it
  float scale = 1;
  std::uint16_t count = 0;
  std::uint16_t capacity = 0;

  [[nodiscard]] vm::Rows rows() { return {reinterpret_cast<float*>(this + 1), capacity}; }
};
static_assert(sizeof(BirthsHead) == 32);

inline BirthsHead& births_head(Parcel& parcel) { return parcel.items<BirthsHead>()[0]; }

inline std::size_t birth_bytes(const vm::Emitter& code) {
  return sizeof(float) * std::max(code.inherited, 1U);
}

// In the game's coordinates.
struct GivenBirths {
  std::span<const Birth> births;
  std::span<const BirthValues> values;
};

// `code` receives, and has an inlet for each of the values.
Status check_births(const vm::Emitter& code, const GivenBirths& given);
std::uint64_t birth_slabs(const vm::Emitter& code, std::size_t births);
// False, with nothing changed, if the pools are full.
bool post_births(vm::Pools& pools, Instance& instance, std::uint8_t emitter,
                 const vm::Emitter& code, const GivenBirths& given, const Coordinates& coordinates);

// Brings them into the space that the instance has now.
void move_births(BirthsHead& head, const vm::Emitter& code, const vm::Space& space);

}  // namespace mote
