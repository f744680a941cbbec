// What a game can observe of particles.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace mote {

// Why a birth was refused, or a particle was taken before its time.
enum class DropCause : std::uint8_t { Memory, BirthLog, Capacity, Budget, RoomCap };
inline constexpr std::array kDropCauses = {DropCause::Memory, DropCause::BirthLog,
                                           DropCause::Capacity, DropCause::Budget,
                                           DropCause::RoomCap};

// The name of the setting, as a literal.
constexpr std::string_view setting_to_raise(DropCause cause) {
  constexpr std::array<std::string_view, kDropCauses.size()> kSettings = {
      "WorldSettings::memory_limit", "WorldSettings::birth_log_bytes", "the Emitter's capacity",
      "WorldSettings::max_particles", "Room::max_particles"};
  return kSettings[static_cast<std::size_t>(cause)];
}

// born = live + died, and born + dropped = the births asked for. Counts saturate.
struct ParticleCounts {
  std::uint64_t live = 0;
  std::uint64_t born = 0;
  std::uint64_t died = 0;
  std::uint64_t dropped = 0;     // births that were refused
  std::uint64_t non_finite = 0;  // those of `died` that had turned NaN or infinite
  std::uint64_t evicted = 0;     // those of `died` that gave way to others, or found a room full
  std::uint64_t roomless = 0;    // those of `died` that had left every room
  std::array<std::uint64_t, kDropCauses.size()> by_cause{};  // `dropped` and `evicted` together

  [[nodiscard]] std::uint64_t lost_to(DropCause cause) const {
    return by_cause[static_cast<std::size_t>(cause)];
  }
};

// One live particle as it would be drawn, in the world's axes and units.
struct Particle {
  float age = 0;  // seconds
  std::array<double, 3> position{};
  std::array<float, 3> velocity{};  // a second
  float size = 0;                   // full width
  std::array<float, 4> color{};     // sRGB, straight alpha
};

}  // namespace mote
