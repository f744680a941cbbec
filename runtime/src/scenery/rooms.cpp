#include "runtime/src/scenery/rooms.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/src/base/errors.hpp"
#include "runtime/src/base/fingerprint.hpp"

namespace mote {
namespace {

constexpr int kOctreeDepth = 5;
constexpr Error kNoMemory = {ErrorCode::OutOfMemory, "the allocator refused the rooms' memory"};

vm::Box octant(const vm::Box& box, std::uint32_t which) {
  const glm::dvec3 middle = (box.low + box.high) / 2.0;
  vm::Box part = box;
  for (glm::length_t axis = 0; axis < 3; ++axis)
    ((which >> axis & 1) != 0 ? part.low : part.high)[axis] = middle[axis];
  return part;
}

}  // namespace

Result<Rooms> Rooms::make(std::span<const Room> rooms, std::span<const Portal> portals,
                          const Coordinates& coordinates, const Allocator& allocator) {
  if (rooms.size() > kMaxRooms || portals.size() > kMaxPortals)
    return invalid("there are more than 4,096 rooms or 65,535 portals");
  Rooms made;
  made.storage_ = vm::Region(allocator);
  Status status = made.add_rooms(rooms, coordinates);
  if (status) status = made.add_doors(portals, coordinates);
  if (!status) return status.error();
  if (rooms.empty()) return made;
  made.plant_octree(allocator);
  if (made.cells_.empty() || made.storage_.failed()) return kNoMemory;

  Fingerprint fingerprint;
  for (const Volume& room : made.rooms_) {
    fingerprint.add(room.box.low);
    fingerprint.add(room.box.high);
    fingerprint.add(room.max_particles);
    for (const glm::dvec4& plane : room.planes) fingerprint.add(glm::dvec3(plane) + plane.w);
    for (const std::uint16_t door : room.doors) {
      for (const glm::dvec3& corner : made.doors_[door].corners) fingerprint.add(corner);
    }
  }
  made.fingerprint_ = fingerprint.value();
  return made;
}

Status Rooms::add_rooms(std::span<const Room> rooms, const Coordinates& coordinates) {
  rooms_ = storage_.make<Volume>(rooms.size());
  for (std::size_t index = 0; index < rooms_.size(); ++index) {
    const Room& room = rooms[index];
    if (!is_usable(room.low) || !is_usable(room.high) ||
        !glm::all(glm::lessThan(room.low, room.high)))
      return invalid("a room's box is empty or not finite");
    Volume& volume = rooms_[index] = {coordinates.own_box(room.low, room.high),
                                      storage_.make<glm::dvec4>(room.planes.size()),
                                      {},
                                      room.max_particles};
    for (std::size_t i = 0; i < volume.planes.size(); ++i) {
      if (!is_usable(glm::dvec3(room.planes[i]) + room.planes[i].w))
        return invalid("a room's plane is not finite");
      const glm::dvec3 normal = coordinates.own_direction(room.planes[i]);
      volume.planes[i] = {
          normal, room.planes[i].w / coordinates.units - glm::dot(normal, coordinates.origin)};
    }
    extent_ = extent_.with(volume.box);
  }
  return storage_.failed() ? kNoMemory : Status();
}

Status Rooms::add_doors(std::span<const Portal> portals, const Coordinates& coordinates) {
  doors_ = storage_.make<Door>(portals.size());
  for (std::size_t index = 0; index < doors_.size(); ++index) {
    const Portal& portal = portals[index];
    if (portal.first >= count() || portal.second >= count() || portal.first == portal.second)
      return invalid("a portal does not join two of the rooms");
    Door& door = doors_[index] = {{portal.first, portal.second},
                                  storage_.make<glm::dvec3>(portal.corners.size())};
    if (storage_.failed()) return kNoMemory;
    for (std::size_t i = 0; i < door.corners.size(); ++i) {
      if (!is_usable(portal.corners[i])) return invalid("a portal's corner is not finite");
      door.corners[i] = coordinates.own_point(portal.corners[i]);
      door.box = door.box.with({door.corners[i], door.corners[i]});
      if (i >= 2)
        door.normal +=
            glm::cross(door.corners[i - 1] - door.corners[0], door.corners[i] - door.corners[0]);
    }
    if (door.normal == glm::dvec3(0))
      return invalid("a portal has no area; give three or more corners, in order round it");
  }
  std::span<std::uint16_t> lists = storage_.make<std::uint16_t>(2 * doors_.size());
  if (storage_.failed()) return kNoMemory;
  std::array<std::uint16_t, kMaxRooms> counts{};
  for (const Door& door : doors_) {
    for (const RoomId room : door.rooms) ++counts[room];
  }
  for (std::size_t room = 0; room < count(); ++room) {
    rooms_[room].doors = lists.first(counts[room]);
    lists = lists.subspan(counts[room]);
  }
  for (std::size_t door = doors_.size(); door-- > 0;) {
    for (const RoomId room : doors_[door].rooms)
      rooms_[room].doors[--counts[room]] = static_cast<std::uint16_t>(door);
  }
  return {};
}

struct Rooms::Growth {
  std::size_t cells = 1;
  std::size_t cell_rooms = 0;
};

// It is grown twice: to count, and then to fill.
void Rooms::plant_octree(const Allocator& allocator) {
  vm::Region scratch(allocator);
  const std::span<RoomId> lists = scratch.make<RoomId>((kOctreeDepth + 1) * count());
  if (lists.empty()) return;
  const std::span<RoomId> all = lists.first(count());
  std::iota(all.begin(), all.end(), RoomId{0});
  Growth counted;
  divide(0, extent_, all, 0, counted);
  cell_rooms_ = storage_.make<RoomId>(counted.cell_rooms);
  cells_ = storage_.make<Cell>(counted.cells);
  Growth filled;
  if (!storage_.failed()) divide(0, extent_, all, 0, filled);
}

// The list for a child goes just after `rooms`.
void Rooms::divide(std::uint32_t cell, const vm::Box& box, std::span<RoomId> rooms, int depth,
                   Growth& growth) {
  const bool filled = std::ranges::all_of(rooms, [&](RoomId room) { return holds(room, box); });
  if (rooms.size() <= 1 || filled || depth == kOctreeDepth) {
    if (!cells_.empty()) {
      cells_[cell] = {static_cast<std::uint32_t>(growth.cell_rooms),
                      static_cast<std::uint16_t>(rooms.size()), true, filled};
      std::ranges::copy(rooms, cell_rooms_.subspan(growth.cell_rooms).begin());
    }
    growth.cell_rooms += rooms.size();
    return;
  }
  const auto first = static_cast<std::uint32_t>(growth.cells);
  growth.cells += 8;
  if (!cells_.empty()) cells_[cell] = {.first = first, .leaf = false};
  for (std::uint32_t which = 0; which < 8; ++which) {
    const vm::Box part = octant(box, which);
    RoomId* const list = rooms.data() + rooms.size();
    divide(first + which, part,
           {list, std::ranges::copy_if(rooms, list,
                                       [&](RoomId room) { return rooms_[room].box.touches(part); })
                      .out},
           depth + 1, growth);
  }
}

bool Rooms::holds(RoomId room, const vm::Box& box) const {
  if (room == kNoRoom || !rooms_[room].box.holds(box)) return false;
  return std::ranges::all_of(rooms_[room].planes, [&](const glm::dvec4& plane) {
    const glm::dvec3 normal(plane);
    const glm::dvec3 least = glm::min(normal * box.low, normal * box.high);
    return least.x + least.y + least.z + plane.w >= 0;
  });
}

bool Rooms::Door::crossed(const glm::dvec3& from, const glm::dvec3& to) const {
  const double start = glm::dot(from - corners[0], normal);
  const double end = glm::dot(to - corners[0], normal);
  if ((start < 0) == (end < 0)) return false;
  const glm::dvec3 through = from + (to - from) * (start / (start - end));
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (glm::dot(glm::cross(corners[(i + 1) % corners.size()] - corners[i], through - corners[i]),
                 normal) < 0)
      return false;
  }
  return true;
}

RoomId Rooms::find(RoomId current, const glm::dvec3& before, const glm::dvec3& point) const {
  const vm::Box at = {point, point};
  if (!extent_.holds(at)) return kNoRoom;
  const Cell* cell = cells_.data();
  for (vm::Box box = extent_; !cell->leaf;) {
    const glm::dvec3 middle = (box.low + box.high) / 2.0;
    const std::uint32_t which = (point.x >= middle.x ? 1 : 0) | (point.y >= middle.y ? 2 : 0) |
                                (point.z >= middle.z ? 4 : 0);
    box = octant(box, which);
    cell = &cells_[cell->first + which];
  }
  const std::span<const RoomId> candidates = cell_rooms_.subspan(cell->first, cell->rooms);
  if (candidates.size() == 1 && cell->filled) return candidates[0];
  if (candidates.size() > 1 && current != kNoRoom) {
    for (const std::uint16_t index : rooms_[current].doors) {
      const Door& door = doors_[index];
      const RoomId beyond = door.rooms[door.rooms[0] == current ? 1 : 0];
      if (door.crossed(before, point) && holds(beyond, at)) return beyond;
    }
    if (holds(current, at)) return current;
  }
  const auto found = std::ranges::find_if(candidates, [&](RoomId room) { return holds(room, at); });
  return found != candidates.end() ? *found : kNoRoom;
}

std::uint16_t Rooms::door_at(RoomId room, const vm::Box& box) const {
  for (const std::uint16_t door : rooms_[room].doors) {
    if (doors_[door].box.touches(box)) return door;
  }
  return kNoDoor;
}

bool Rooms::leads_on(const RoomSet& seen, Place from, const vm::Box& box, int doors) const {
  return std::ranges::any_of(rooms_[from.room].doors, [&](std::uint16_t index) {
    const Door& door = doors_[index];
    if (index == from.door || !door.box.touches(box)) return false;
    const RoomId beyond = door.rooms[door.rooms[0] == from.room ? 1 : 0];
    return (seen.has(beyond) && !seen.has(from.room)) ||
           (doors > 1 && leads_on(seen, {beyond, index}, box, doors - 1));
  });
}

bool Rooms::touches_seen(const RoomSet& seen, const vm::Box& box, std::uint32_t cell,
                         const vm::Box& cell_box) const {
  if (!cell_box.touches(box)) return false;
  const Cell& own = cells_[cell];
  for (std::uint32_t which = 0; which < 8 && !own.leaf; ++which) {
    if (touches_seen(seen, box, own.first + which, octant(cell_box, which))) return true;
  }
  return own.leaf &&
         std::ranges::any_of(cell_rooms_.subspan(own.first, own.rooms), [&](RoomId room) {
           return seen.has(room) && rooms_[room].box.touches(box);
         });
}

}  // namespace mote
