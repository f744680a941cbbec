// The game's rooms and portals, and how a point's room is found.
#pragma once

#include <array>

#include "mote/result.hpp"
#include "mote/scenery.hpp"
#include "runtime/src/base/coordinates.hpp"
#include "vm/src/base/memory.hpp"

namespace mote {

inline constexpr RoomId kNoRoom = 0xFFFF;
inline constexpr std::uint16_t kNoDoor = 0xFFFF;

// A particle that may be drawn across one of its room's portals is seen from the far room too. It
// is kept apart, so that the rest of its room can sleep.
struct Place {
  RoomId room = kNoRoom;
  std::uint16_t door = kNoDoor;

  friend bool operator==(Place, Place) = default;
};

struct RoomSet {
  static constexpr std::uint64_t kAll = ~std::uint64_t{0};

  explicit RoomSet(bool all = true) { words.fill(all ? kAll : 0); }
  void add(RoomId room) { words[room / 64] |= std::uint64_t{1} << room % 64; }
  [[nodiscard]] bool has(RoomId room) const {
    return room == kNoRoom || (words[room / 64] >> room % 64 & 1) != 0;
  }
  friend bool operator==(const RoomSet&, const RoomSet&) = default;

  std::array<std::uint64_t, kMaxRooms / 64> words{};
};

class Rooms {
 public:
  // Takes the game's coordinates, and checks them.
  static Result<Rooms> make(std::span<const Room> rooms, std::span<const Portal> portals,
                            const Coordinates& coordinates, const Allocator& allocator);

  [[nodiscard]] std::size_t count() const { return rooms_.size(); }
  [[nodiscard]] bool has(Place place) const {
    return (place.room == kNoRoom || place.room < count()) &&
           (place.door == kNoDoor || place.door < doors_.size());
  }
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

  // The room of something that has gone from `before`, in `current`, to `point`.
  [[nodiscard]] RoomId find(RoomId current, const glm::dvec3& before,
                            const glm::dvec3& point) const;
  [[nodiscard]] bool holds(RoomId room, const vm::Box& box) const;
  // The first of the room's portals that the box touches.
  [[nodiscard]] std::uint16_t door_at(RoomId room, const vm::Box& box) const;

  [[nodiscard]] bool sees(const RoomSet& seen, Place place) const {
    return seen.has(place.room) ||
           (place.door != kNoDoor &&
            (seen.has(doors_[place.door].rooms[0]) || seen.has(doors_[place.door].rooms[1])));
  }
  [[nodiscard]] bool sees(const RoomSet& seen, const vm::Box& box) const {
    return touches_seen(seen, box, 0, extent_);
  }

  // Whether something that starts in `room` and stays in `box` can come out of a hidden room into a
  // seen one, through at most `doors` portals.
  [[nodiscard]] bool leads_into_sight(const RoomSet& seen, RoomId room, const vm::Box& box,
                                      int doors) const {
    return room != kNoRoom && leads_on(seen, {room}, box, doors);
  }

  [[nodiscard]] std::uint64_t& live(RoomId room) const { return rooms_[room].live; }
  [[nodiscard]] std::uint64_t room_left(RoomId room) const {
    return room == kNoRoom ? kNoLimit
                           : rooms_[room].max_particles -
                                 std::min(rooms_[room].live, rooms_[room].max_particles);
  }

 private:
  struct Volume {
    vm::Box box;
    std::span<glm::dvec4> planes;
    std::span<std::uint16_t> doors;
    std::uint64_t max_particles = 0;
    std::uint64_t live = 0;
  };

  struct Door {
    std::array<RoomId, 2> rooms{};
    std::span<glm::dvec3> corners;
    glm::dvec3 normal{0};
    vm::Box box;

    [[nodiscard]] bool crossed(const glm::dvec3& from, const glm::dvec3& to) const;
  };

  // Of an octree.
  struct Cell {
    std::uint32_t first = 0;  // of its eight children, or in a leaf, of its rooms
    std::uint16_t rooms = 0;
    bool leaf = true;
    bool filled = false;  // by each of its rooms
  };

  struct Growth;
  // `from` has the door that led to its room.
  [[nodiscard]] bool leads_on(const RoomSet& seen, Place from, const vm::Box& box, int doors) const;
  Status add_rooms(std::span<const Room> rooms, const Coordinates& coordinates);
  Status add_doors(std::span<const Portal> portals, const Coordinates& coordinates);
  void plant_octree(const Allocator& allocator);
  void divide(std::uint32_t cell, const vm::Box& box, std::span<RoomId> rooms, int depth,
              Growth& growth);
  [[nodiscard]] bool touches_seen(const RoomSet& seen, const vm::Box& box, std::uint32_t cell,
                                  const vm::Box& cell_box) const;

  vm::Region storage_;
  std::span<Volume> rooms_;
  std::span<Door> doors_;
  vm::Box extent_;
  std::span<Cell> cells_;
  std::span<RoomId> cell_rooms_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace mote
