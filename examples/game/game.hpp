// The rules: walk about with a torch, and destroy every crate with grenades and lightning.
#pragma once

#include <mote/world.hpp>
#include <vector>

#include "captions.hpp"
#include "effects.hpp"
#include "level.hpp"
#include "runner.hpp"

namespace game {

// What the player does in one update.
struct Controls {
  glm::vec2 walk{0};  // rightward and forward, from -1 to 1
  glm::vec2 turn{0};  // radians, rightward and upward
  bool throws = false;
  bool casts = false;
};

class Game {
 public:
  // The gallery, and the effects that only this game has.
  Game(const std::filesystem::path& effects_folder, const std::filesystem::path& own_folder);

  void update(float dt, const Controls& controls);

  [[nodiscard]] mote::Camera camera(float aspect) const;
  // Where the player can see into, through the doors that are open.
  [[nodiscard]] std::vector<mote::RoomId> rooms_in_sight() const;
  // All that is opaque. The player's own body shows only in the mirror.
  [[nodiscard]] std::vector<Box> boxes(bool with_body) const;

  mote::World& world() { return world_; }
  [[nodiscard]] glm::vec3 eye() const { return eye_; }
  [[nodiscard]] std::size_t crates_left() const { return crates_.size(); }
  [[nodiscard]] const Captions& captions() const { return captions_; }
  [[nodiscard]] mote::InstanceId chimney() const { return chimney_; }
  // Of debris; a game would play a sound for each.
  [[nodiscard]] std::size_t bounces() const { return bounces_; }

 private:
  struct Solid {
    Box box;
    mote::ColliderId collider;
  };
  struct Door {
    float openness = 0;
    mote::ColliderId collider;
  };
  struct Grenade {
    glm::vec3 position;
    glm::vec3 velocity;
    float fuse;  // seconds
    mote::InstanceId sparks;
  };

  mote::ColliderId add_collider(const Box& box);
  [[nodiscard]] std::vector<Box> obstacles() const;
  [[nodiscard]] glm::vec3 forward() const;
  // A point at arm's length: on the left at -1, and on the right at 1.
  [[nodiscard]] glm::vec3 hand(float side) const;
  void walk(float dt, const Controls& controls);
  void move_doors(float dt);
  void move_grenades(float dt);
  void move_runner(float dt);
  void explode(const glm::vec3& place);
  void cast_lightning();
  void destroy_crates(const glm::vec3& center, float radius);

  mote::World world_;
  Effects effects_;
  Effects own_effects_;
  std::vector<Box> walls_ = make_walls();
  std::vector<Solid> crates_;
  std::array<Door, kDoorXs.size()> doors_;
  std::vector<Grenade> grenades_;
  glm::vec3 eye_ = {0, 1.6F, -0.5F};
  glm::vec2 facing_{0};  // radians: rightward from -Z, and upward
  mote::InstanceId torch_;
  mote::InstanceId lightning_;
  mote::InstanceId chimney_;
  Runner runner_;
  mote::InstanceId burning_;
  mote::ForceId shelter_;
  Captions captions_;
  float seconds_ = 0;
  std::size_t bounces_ = 0;
};

}  // namespace game
