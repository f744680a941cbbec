// The level: a shrine, a hall and a yard in a row along X, with a door between each two. Metres, Y
// up.
#pragma once

#include <array>
#include <mote/world.hpp>
#include <optional>
#include <vector>

namespace game {

struct Box {
  glm::vec3 low;
  glm::vec3 high;
  glm::vec3 color;    // linear
  glm::mat4 pose{1};  // turns and moves it, for drawing alone

  [[nodiscard]] glm::vec3 center() const { return (low + high) / 2.0F; }
  [[nodiscard]] glm::vec3 nearest_to(const glm::vec3& point) const {
    return glm::clamp(point, low, high);
  }
};

Box box_around(const glm::vec3& center, const glm::vec3& size, const glm::vec3& color);

enum RoomName : mote::RoomId { Shrine, Hall, Yard };

// Door i joins rooms i and i + 1.
inline constexpr std::array<float, 2> kDoorXs = {-5, 5};
inline const Box kMirror = {{-1.6F, 0.2F, -3.84F}, {1.6F, 2.8F, -3.83F}, {0.8F, 0.88F, 0.85F}};
inline const Box kGlass = {{-1.4F, 0, 1.2F}, {1.4F, 2.2F, 1.22F}, {0.1F, 0.5F, 0.4F}};
inline const glm::vec3 kSunDirection = glm::normalize(glm::vec3(-0.25F, -0.8F, 0.55F));

// All that never moves.
std::vector<Box> make_walls();
// `openness` is from 0 to 1.
Box make_door(std::size_t door, float openness);
RoomName room_at(const glm::vec3& point);
// Tells the world of the rooms and the doorways.
mote::Status set_rooms(mote::World& world);

// Sets the wind as it is at this time. `shelter` is a force volume, which it makes still the air
// indoors.
void blow(mote::World& world, mote::ForceId shelter, float seconds);

// The distance at which a ray enters the box, if it does.
std::optional<float> ray_hit(const glm::vec3& from, const glm::vec3& direction, const Box& box);

}  // namespace game
