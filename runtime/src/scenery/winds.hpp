// The world's wind and its force volumes.
#pragma once

#include <array>

#include "mote/result.hpp"
#include "mote/scenery.hpp"
#include "runtime/src/base/coordinates.hpp"
#include "runtime/src/base/fingerprint.hpp"
#include "vm/src/interpreter/outside.hpp"

namespace mote {

class Winds {
 public:
  // In the runtime's own coordinates. An odd generation marks one that is in use.
  struct Slot {
    std::uint32_t generation = 0;
    ForceVolume volume;
    double left = 0;  // seconds

    [[nodiscard]] bool in_use() const { return generation % 2 == 1; }
  };

  Winds() = default;
  Winds(const Winds&) = delete;
  Winds& operator=(const Winds&) = delete;
  ~Winds() = default;

  // These take the game's coordinates, and check them.
  Result<ForceId> add(const ForceVolume& volume, const Coordinates& coordinates);
  Status set(ForceId id, const ForceVolume& volume, const Coordinates& coordinates);
  Status remove(ForceId id);

  void begin_step(double dt);
  void end_step(double dt);

  [[nodiscard]] vm::Air& air() { return air_; }
  [[nodiscard]] const vm::Air& air() const { return air_; }
  // Adds nothing for air that is still.
  void add_to(Fingerprint& hash) const;

  // For snapshots: those that have ever been used.
  [[nodiscard]] std::span<const Slot> slots() const { return {slots_.data(), air_.volumes.size()}; }
  void clear();
  void append(const Slot& slot);

 private:
  [[nodiscard]] bool holds(ForceId id) const;
  void refresh(std::size_t index);

  std::array<Slot, kMaxForces> slots_;
  std::array<vm::AirVolume, kMaxForces> volumes_;
  vm::Air air_;
};

// In any coordinates. It leaves the transform to the caller.
Status check_force(const ForceVolume& volume);

}  // namespace mote
