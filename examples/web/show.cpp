#include "show.hpp"

#include <algorithm>
#include <cmath>

namespace gallery {
namespace {

constexpr double kPause = 0.6;  // seconds between plays
constexpr float kFov = 36;

}  // namespace

mote::Status Show::open(std::span<const std::byte> bytes) {
  mote::World world(kWorldSettings);
  const mote::Result<mote::EffectId> effect = world.load(bytes);
  if (!effect) return effect.error();
  const Staging staging = find_staging(bytes);
  const auto floor = world.add_collider({.transform = {{0, staging.ground, 0}}});
  if (!floor) return floor.error();
  world_ = std::move(world);
  effect_ = *effect;
  instance_ = {};
  staging_ = staging;
  params_.assign(world_.effect_info(effect_)->params, std::nullopt);
  plays_ = 0;
  replay();
  return {};
}

void Show::replay() {
  if (world_.alive(instance_)) world_.kill(instance_);
  place_ = {};
  idle_ = 0;
  instance_ = world_.play(effect_, {.seed = plays_++});
  for (std::uint32_t index = 0; index < params_.size(); ++index) {
    if (params_[index]) set_param(index, *params_[index]);
  }
}

void Show::update(double dt) {
  if (!world_.alive(instance_)) {
    idle_ += dt;
    if (idle_ > kPause) replay();
  } else if (staging_.flies) {
    place_.x += kFlightSpeed * dt;
    world_.move(instance_, place_);
  }
  world_.update(dt);
}

void Show::set_param(std::uint32_t index, float value) {
  if (index >= params_.size()) return;
  params_[index] = value;
  if (world_.alive(instance_))
    world_.set(instance_, world_.param_info(effect_, index)->name, value);
}

mote::Camera Show::camera(const Orbit& orbit, float aspect) const {
  const glm::vec3& half = staging_.half_size;
  const float across = std::max(half.x, half.z);
  const float slope = std::tan(glm::radians(kFov) / 2);
  const float distance = orbit.zoom * (std::max(half.y, across / aspect) / slope + across / 2);
  const glm::vec3 way(std::sin(orbit.yaw) * std::cos(orbit.pitch), std::sin(orbit.pitch),
                      std::cos(orbit.yaw) * std::cos(orbit.pitch));
  glm::dvec3 eye = center() + glm::dvec3(way * distance);
  eye.y = std::max<double>(eye.y, staging_.ground + 0.03F * distance);
  return mote::Camera::look_at(eye, center(), {kFov, aspect, distance / 50, distance * 100});
}

}  // namespace gallery
