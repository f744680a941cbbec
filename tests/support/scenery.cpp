#include "tests/support/scenery.hpp"

#include <array>

#include "tools/common/failure.hpp"

namespace mote::test {

glm::quat tilt_to(const glm::dvec3& normal) {
  return glm::dquat(glm::dvec3(0, 1, 0), glm::normalize(normal));
}

void add_square(Triangles& mesh, const glm::dvec3& point, const glm::dvec3& normal, double half,
                int cuts) {
  const glm::dquat turn(glm::dvec3(0, 1, 0), glm::normalize(normal));
  const auto corner = [&](int i, int j) {
    return point + turn * glm::dvec3(2.0 * i / cuts - 1, 0, 2.0 * j / cuts - 1) * half;
  };
  for (int i = 0; i < cuts; ++i) {
    for (int j = 0; j < cuts; ++j) {
      mesh.insert(mesh.end(), {corner(i, j), corner(i, j + 1), corner(i + 1, j), corner(i + 1, j),
                               corner(i, j + 1), corner(i + 1, j + 1)});
    }
  }
}

void set_corridor(World& world, RoomId rooms, std::uint64_t cap) {
  std::vector<Room> list;
  std::vector<std::array<glm::dvec3, 4>> doors(rooms);
  std::vector<Portal> portals;
  for (RoomId room = 0; room < rooms; ++room) {
    const double x = 10.0 * room;
    list.push_back({{x, 0, -5}, {x + 10, 10, 5}, {}, cap});
    doors[room] = {{{x, 0, -1}, {x, 0, 1}, {x, 3, 1}, {x, 3, -1}}};
    if (room != 0) portals.push_back({static_cast<RoomId>(room - 1), room, doors[room]});
  }
  tools::require(world.set_rooms(list, portals));
}

void see_rooms(World& world, const std::vector<RoomId>& rooms) {
  tools::require(
      world.set_views(std::array{View{Camera::look_at({5, 2, 4}, {5, 2, 0}, {}), rooms}}));
}

void look_from(World& world, const glm::dvec3& eye, const glm::dvec3& target) {
  tools::require(world.set_views(std::array{Camera::look_at(eye, target, {})}));
}

std::vector<std::byte> snapshot_of(const World& world) {
  std::vector<std::byte> bytes(world.snapshot_bytes());
  tools::required(world.save(bytes));
  return bytes;
}

}  // namespace mote::test
