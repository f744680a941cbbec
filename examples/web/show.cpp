#include "show.hpp"

#include <algorithm>
#include <cmath>

namespace gallery {
namespace {

constexpr double kFlightSpeed = 5;  // m/s, along +X
constexpr double kPause = 0.6;      // seconds between plays
constexpr float kFov = 36;
const mote::WorldSettings kSettings = {.memory_limit = 32 << 20, .catch_up_budget = mote::kNoLimit};

// A place that the effect has reached, and how much of the picture was there.
struct Sample {
  glm::vec3 place;
  float weight;
};

struct Rehearsal {
  std::vector<Sample> samples;
  glm::vec3 low{0}, high{0};  // of what single particles draw: beams, rings and the like
  std::uint64_t births = 0;
};

void take_samples(mote::World& world, mote::InstanceId instance, std::uint32_t emitters,
                  const glm::dvec3& origin, Rehearsal& found) {
  constexpr std::size_t kFew = 3;
  std::vector<std::size_t> counts(emitters);
  world.for_each_particle([&](mote::InstanceId, std::uint32_t emitter, const mote::Particle& each) {
    const glm::vec3 place =
        glm::dvec3(each.position[0], each.position[1], each.position[2]) - origin;
    ++counts[emitter];
    found.samples.push_back({place, std::abs(each.size) * std::clamp(each.color[3], 0.01F, 1.0F)});
  });
  for (std::uint32_t emitter = 0; emitter < emitters; ++emitter) {
    const auto box = world.bounds(instance, emitter);
    if (counts[emitter] > kFew || !box || !box->has_value()) continue;
    // These are for culling, and err on the large side.
    const glm::dvec3 margin = ((*box)->high - (*box)->low) * 0.2;
    found.low = glm::min(found.low, glm::vec3((*box)->low + margin - origin));
    found.high = glm::max(found.high, glm::vec3((*box)->high - margin - origin));
  }
}

Rehearsal rehearse(std::span<const std::byte> bytes, double speed) {
  constexpr int kSteps = 45;
  constexpr double kStep = 1.0 / 15;
  mote::World world(kSettings);
  const mote::EffectId effect = *world.load(bytes);
  const mote::InstanceId instance = world.play(effect);
  Rehearsal found;
  if (speed == 0 && !world.add_collider({})) return found;  // a floor
  for (int step = 1; step <= kSteps && world.alive(instance); ++step) {
    const glm::dvec3 place(speed * kStep * step, 0, 0);
    world.move(instance, place);
    world.update(kStep);
    if (step < 6 || step % 3 == 0)
      take_samples(world, instance, world.effect_info(effect)->emitters, place, found);
  }
  found.births = world.stats().particles.born;
  return found;
}

// The coordinate below which so great a share of the weight lies.
float quantile(std::vector<Sample>& samples, glm::length_t axis, float share) {
  std::ranges::stable_sort(samples, {}, [&](const Sample& each) { return each.place[axis]; });
  double left = 0;
  for (const Sample& each : samples) left += share * each.weight;
  for (const Sample& each : samples) {
    left -= each.weight;
    if (left <= 0) return each.place[axis];
  }
  return 0;
}

Staging stage(std::span<const std::byte> bytes) {
  Rehearsal still = rehearse(bytes, 0);
  Rehearsal moving = rehearse(bytes, kFlightSpeed);
  const bool flies = moving.births > still.births + still.births / 4;
  auto& [samples, low, high, births] = flies ? moving : still;
  for (glm::length_t axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(low[axis], quantile(samples, axis, flies ? 0.5F : 0.04F));
    high[axis] = std::max(high[axis], quantile(samples, axis, 0.96F));
  }
  const float size = std::max(glm::distance(low, high), 0.5F);
  const bool in_the_air = flies || quantile(samples, 1, 0.1F) < -0.02F * size;
  if (!in_the_air) low.y = 0;
  return {.center = (low + high) / 2.0F,
          .half_size = (high - low) / 2.0F + 0.1F * size,
          .ground = in_the_air ? low.y - 0.15F * size : 0,
          .flies = flies};
}

}  // namespace

mote::Status Show::open(std::span<const std::byte> bytes) {
  mote::World world(kSettings);
  const mote::Result<mote::EffectId> effect = world.load(bytes);
  if (!effect) return effect.error();
  const Staging staging = stage(bytes);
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
