#include "game.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <tuple>

namespace game {
namespace {

constexpr float kWalkingSpeed = 3.5F;
constexpr float kBodyRadius = 0.35F;
constexpr float kGrenadeRadius = 0.07F;
constexpr float kBlastRadius = 2.5F;
constexpr float kSpellRange = 14;

// Pushes a ball out of the boxes, and returns the way that it was last pushed.
std::optional<glm::vec3> push_out(glm::vec3& center, float radius, const std::vector<Box>& boxes) {
  std::optional<glm::vec3> normal;
  for (const Box& box : boxes) {
    const glm::vec3 away = center - box.nearest_to(center);
    const float distance = glm::length(away);
    if (distance >= radius || distance == 0) continue;
    normal = away / distance;
    center += *normal * (radius - distance);
  }
  return normal;
}

}  // namespace

Game::Game(const std::filesystem::path& effects_folder, const std::filesystem::path& own_folder)
    : world_({.memory_limit = 8 << 20}),
      effects_(world_, effects_folder),
      own_effects_(world_, own_folder) {
  if (const mote::Status status = set_rooms(world_); !status)
    throw std::runtime_error(status.error().message);
  for (const Box& wall : walls_) add_collider(wall);
  add_collider(kGlass);
  for (std::size_t door = 0; door < doors_.size(); ++door)
    doors_[door].collider = add_collider(make_door(door, 0));
  for (const glm::vec2 place :
       {glm::vec2(-11, 2.5F), {-3.5F, -2.8F}, {13, 2.5F}, {17, -1}, {16, 5}}) {
    const Box crate = box_around({place.x, 0.45F, place.y}, glm::vec3(0.9F), {0.5F, 0.28F, 0.08F});
    crates_.push_back({crate, add_collider(crate)});
  }

  // The torch matters most, should memory run short.
  torch_ = world_.play(effects_.get("torch"), {.position = hand(1), .scale = 0.8F, .priority = 1});
  world_.play(effects_.get("campfire"), {.position = {0, 0, 2.7}});
  world_.play(effects_.get("portal"),
              {.position = {-12, 0, 0},
               .rotation = glm::angleAxis(glm::radians(90.0F), glm::vec3(0, 1, 0))});
  chimney_ = world_.play(effects_.get("chimney_smoke"), {.position = {13, 2.2, -4}});
  world_.play(own_effects_.get("firework"), {.position = {22, 0, 2}, .radius = 25});
  burning_ =
      world_.play(own_effects_.get("burning"), {.position = runner_.place().position, .radius = 3});
  shelter_ = *world_.add_force({.radius = 1});
  blow(world_, shelter_, 0);
  for (const char* name : {"grenade", "lightning", "sparks"}) effects_.get(name);
}

mote::ColliderId Game::add_collider(const Box& box) {
  return *world_.add_collider(
      {.shape = mote::ColliderShape::Box, .transform = {box.center()}, .size = box.high - box.low});
}

glm::vec3 Game::forward() const {
  return {std::sin(facing_.x) * std::cos(facing_.y), std::sin(facing_.y),
          -std::cos(facing_.x) * std::cos(facing_.y)};
}

glm::vec3 Game::hand(float side) const {
  const glm::vec3 right = {std::cos(facing_.x), 0, std::sin(facing_.x)};
  return eye_ + 0.7F * forward() + 0.45F * side * right - glm::vec3(0, 0.28F, 0);
}

mote::Camera Game::camera(float aspect) const {
  return mote::Camera::look_at(eye_, eye_ + forward(),
                               {.fov = 65, .aspect = aspect, .far_plane = 200});
}

std::vector<mote::RoomId> Game::rooms_in_sight() const {
  std::vector<mote::RoomId> rooms = {room_at(eye_)};
  for (mote::RoomId door = rooms[0]; door > 0 && doors_[door - 1].openness > 0; --door)
    rooms.push_back(door - 1);
  for (mote::RoomId door = rooms[0]; door < doors_.size() && doors_[door].openness > 0; ++door)
    rooms.push_back(door + 1);
  return rooms;
}

std::vector<Box> Game::obstacles() const {
  std::vector<Box> all = walls_;
  for (std::size_t door = 0; door < doors_.size(); ++door)
    all.push_back(make_door(door, doors_[door].openness));
  for (const Solid& crate : crates_) all.push_back(crate.box);
  return all;
}

std::vector<Box> Game::boxes(bool with_body) const {
  std::vector<Box> all = obstacles();
  all.push_back(
      box_around(hand(1) - glm::vec3(0, 0.26F, 0), {0.035F, 0.5F, 0.035F}, {0.12F, 0.06F, 0.03F}));
  for (const Grenade& grenade : grenades_)
    all.push_back(box_around(grenade.position, glm::vec3(2 * kGrenadeRadius), glm::vec3(0.03F)));
  for (const Box& limb : runner_.limbs()) all.push_back(limb);
  if (with_body) {
    all.push_back(
        box_around({eye_.x, 0.72F, eye_.z}, {0.45F, 1.44F, 0.45F}, {0.08F, 0.12F, 0.35F}));
    all.push_back(box_around(eye_, glm::vec3(0.25F), {0.6F, 0.4F, 0.3F}));
  }
  return all;
}

void Game::walk(float dt, const Controls& controls) {
  facing_ += controls.turn;
  facing_.y = std::clamp(facing_.y, -1.4F, 1.4F);
  const glm::vec3 right = {std::cos(facing_.x), 0, std::sin(facing_.x)};
  const glm::vec3 ahead = {right.z, 0, -right.x};
  const glm::vec2 pace = controls.walk / std::max(glm::length(controls.walk), 1.0F);

  glm::vec3 knees =
      glm::vec3(eye_.x, 0.5F, eye_.z) + (right * pace.x + ahead * pace.y) * (kWalkingSpeed * dt);
  push_out(knees, kBodyRadius, obstacles());
  push_out(knees, kBodyRadius, {kGlass});
  eye_ = {knees.x, eye_.y, knees.z};
  world_.move(torch_, hand(1));
  if (world_.alive(lightning_)) world_.move(lightning_, hand(-1));
}

void Game::move_doors(float dt) {
  for (std::size_t index = 0; index < doors_.size(); ++index) {
    Door& door = doors_[index];
    const bool is_near = std::hypot(eye_.x - kDoorXs[index], eye_.z) < 3.5F;
    door.openness = std::clamp(door.openness + (is_near ? 2 : -1) * dt, 0.0F, 1.0F);
    world_.move(door.collider, {make_door(index, door.openness).center()});
  }
}

void Game::move_grenades(float dt) {
  constexpr int kSubsteps = 16;  // so that none is longer than a grenade's radius
  std::vector<Box> solids = obstacles();
  solids.push_back(kGlass);
  for (Grenade& grenade : grenades_) {
    for (int step = 0; step < kSubsteps; ++step) {
      grenade.velocity.y -= 9.8F * dt / kSubsteps;
      grenade.position += grenade.velocity * (dt / kSubsteps);
      const std::optional<glm::vec3> normal = push_out(grenade.position, kGrenadeRadius, solids);
      if (normal && glm::dot(grenade.velocity, *normal) < 0)
        grenade.velocity = 0.45F * glm::reflect(grenade.velocity, *normal);
    }
    world_.move(grenade.sparks, grenade.position);
    grenade.fuse -= dt;
    if (grenade.fuse > 0) continue;
    world_.stop(grenade.sparks);
    explode(grenade.position);
  }
  std::erase_if(grenades_, [](const Grenade& grenade) { return grenade.fuse <= 0; });
}

void Game::explode(const glm::vec3& place) {
  world_.play(effects_.get("grenade"), {.position = place, .report_hits = true});
  // It pushes whatever has a ForceWorld, of any effect, and then removes itself.
  std::ignore =
      world_.add_force({.transform = {place}, .radius = 9, .outward = 45, .duration = 0.12F});
  destroy_crates(place, kBlastRadius);
}

// The vertices are in the runner's own axes, so the fire's instance goes where the runner does.
void Game::move_runner(float dt) {
  runner_.run(dt);
  const auto [position, rotation] = runner_.place();
  world_.move(burning_, position, rotation);
  const std::vector<glm::vec3> vertices = runner_.vertices();
  world_.set_shape(burning_, "body", {.vertices = vertices, .indices = runner_.indices()});
}

void Game::cast_lightning() {
  float reach = kSpellRange;
  for (const Box& box : obstacles())
    reach = std::min(reach, ray_hit(eye_, forward(), box).value_or(reach));
  const glm::vec3 target = eye_ + forward() * (reach - 0.1F);
  lightning_ = world_.play(effects_.get("lightning"), {.position = hand(-1), .scale = 0.6F});
  world_.set_point(lightning_, "target", target);
  destroy_crates(target, 0.3F);
}

void Game::destroy_crates(const glm::vec3& center, float radius) {
  std::erase_if(crates_, [&](const Solid& crate) {
    if (glm::distance(center, crate.box.nearest_to(center)) > radius) return false;
    world_.remove(crate.collider);
    world_.play(effects_.get("grenade"),
                {.position = {crate.box.center().x, 0, crate.box.center().z}, .scale = 0.4F});
    return true;
  });
}

void Game::update(float dt, const Controls& controls) {
  effects_.reload_changed();
  own_effects_.reload_changed();
  seconds_ += dt;
  blow(world_, shelter_, seconds_);
  move_runner(dt);
  walk(dt, controls);
  move_doors(dt);
  if (controls.throws) {
    const mote::InstanceId sparks =
        world_.play(effects_.get("sparks"), {.position = eye_, .scale = 0.15F});
    grenades_.push_back(
        {eye_ - glm::vec3(0, 0.2F, 0), 7.0F * forward() + glm::vec3(0, 2, 0), 1.5F, sparks});
  }
  if (controls.casts && !world_.alive(lightning_)) cast_lightning();
  move_grenades(dt);

  // Only the rooms in sight are simulated.
  const std::vector<mote::RoomId> rooms = rooms_in_sight();
  world_.set_views(std::array{mote::View{camera(1), rooms}});
  world_.update(dt);
  bounces_ += world_.hits().size();
  captions_.listen(dt, world_.events(), camera(1));
}

}  // namespace game
