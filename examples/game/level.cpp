#include "level.hpp"

#include <algorithm>
#include <cmath>

namespace game {
namespace {

constexpr float kDoorHalfWidth = 1;
constexpr float kDoorHeight = 2.6F;
constexpr float kWallHeight = 4;
constexpr float kHalfWall = 0.15F;

const glm::vec3 kStone = {0.42F, 0.38F, 0.33F};
const glm::vec3 kWood = {0.3F, 0.15F, 0.06F};

}  // namespace

Box box_around(const glm::vec3& center, const glm::vec3& size, const glm::vec3& color) {
  return {center - size / 2.0F, center + size / 2.0F, color};
}

std::vector<Box> make_walls() {
  const auto wall = [](glm::vec2 from, glm::vec2 to, float top = kWallHeight, float bottom = 0) {
    return Box{{from.x - kHalfWall, bottom, from.y - kHalfWall},
               {to.x + kHalfWall, top, to.y + kHalfWall},
               kStone};
  };
  std::vector<Box> walls = {
      {{-14, -1, -8}, {20, 0, 8}, {0.36F, 0.34F, 0.3F}},         // the floor
      wall({-13, -4}, {5, 4}, kWallHeight + 0.3F, kWallHeight),  // the roof
      wall({-13, -4}, {5, -4}),
      wall({-13, 4}, {5, 4}),
      wall({-13, -4}, {-13, 4}),
      wall({5, -7}, {19, -7}, 1.2F),
      wall({5, 7}, {19, 7}, 1.2F),
      wall({19, -7}, {19, 7}, 1.2F),
      {{12.5F, 0, -4.5F}, {13.5F, 2.2F, -3.5F}, {0.35F, 0.12F, 0.07F}},  // the chimney
      {{-1.75F, 0.05F, -3.85F}, {1.75F, 2.95F, -3.84F}, kWood},          // the mirror's frame
      {{-1.45F, 0, 1.17F}, {-1.4F, 2.2F, 1.25F}, kWood},                 // and the pane's
      {{1.4F, 0, 1.17F}, {1.45F, 2.2F, 1.25F}, kWood}};
  for (const float x : kDoorXs) {
    const float reach = x > 0 ? 7 : 4;
    walls.push_back(wall({x, -reach}, {x, -kDoorHalfWidth - kHalfWall}));
    walls.push_back(wall({x, kDoorHalfWidth + kHalfWall}, {x, reach}));
    walls.push_back(wall({x, -kDoorHalfWidth + kHalfWall}, {x, kDoorHalfWidth - kHalfWall},
                         kWallHeight, kDoorHeight));
  }
  return walls;
}

Box make_door(std::size_t door, float openness) {
  return box_around({kDoorXs[door], kDoorHeight / 2, 1.9F * kDoorHalfWidth * openness},
                    {kHalfWall, kDoorHeight, 2 * kDoorHalfWidth}, kWood);
}

RoomName room_at(const glm::vec3& point) {
  return point.x < kDoorXs[0] ? Shrine : point.x < kDoorXs[1] ? Hall : Yard;
}

mote::Status set_rooms(mote::World& world) {
  const std::array<mote::Room, 3> rooms = {{{{-13, -1, -4}, {kDoorXs[0], 5, 4}},
                                            {{kDoorXs[0], -1, -4}, {kDoorXs[1], 5, 4}},
                                            {{kDoorXs[1], -1, -30}, {40, 30, 30}}}};
  const auto doorway = [](double x) {
    return std::array<glm::dvec3, 4>{{{x, 0, -kDoorHalfWidth},
                                      {x, 0, kDoorHalfWidth},
                                      {x, kDoorHeight, kDoorHalfWidth},
                                      {x, kDoorHeight, -kDoorHalfWidth}}};
  };
  const std::array west = doorway(kDoorXs[0]);
  const std::array east = doorway(kDoorXs[1]);
  return world.set_rooms(rooms,
                         std::array<mote::Portal, 2>{{{Shrine, Hall, west}, {Hall, Yard, east}}});
}

void blow(mote::World& world, mote::ForceId shelter, float seconds) {
  const glm::vec3 wind = glm::vec3(0.5F, 0, 0.15F) * (1 + 0.6F * std::sin(0.7F * seconds));
  world.set_wind(wind);
  world.set_force(shelter,
                  {.transform = {{-4, 2, 0}}, .size = {18, 6, 8}, .falloff = 0, .wind = -wind});
}

std::optional<float> ray_hit(const glm::vec3& from, const glm::vec3& direction, const Box& box) {
  const glm::vec3 to_low = (box.low - from) / direction;
  const glm::vec3 to_high = (box.high - from) / direction;
  const glm::vec3 enters = glm::min(to_low, to_high);
  const glm::vec3 leaves = glm::max(to_low, to_high);
  const float distance = std::max({enters.x, enters.y, enters.z});
  return distance >= 0 && distance <= std::min({leaves.x, leaves.y, leaves.z})
             ? std::optional(distance)
             : std::nullopt;
}

}  // namespace game
