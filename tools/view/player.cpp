#include "tools/view/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tools/common/failure.hpp"
#include "tools/common/listing.hpp"

namespace mote::tools {

Player::Player(const WorldSettings& settings, Director director)
    : world_(settings), director_(std::move(director)), seed_(settings.seed) {
  require(world_.status());
  director_.set_up(world_);
  director_.listener = [this](const TimedEvent& event) {
    constexpr std::size_t kKept = 6;
    events_.push_back(event);
    if (events_.size() > kKept) events_.pop_front();
  };
}

Status Player::load(std::span<const std::byte> bytecode) {
  if (loaded()) {
    if (const Status reloaded = world_.reload(effect_, bytecode); !reloaded) return reloaded;
    try {
      misfit_.clear();
      director_.rehearse(bytecode);
    } catch (const std::runtime_error& fault) {
      misfit_ = fault.what();  // the next save may mend it
    }
  } else {
    const Result<EffectId> effect = world_.load(bytecode);
    if (!effect) return effect.error();
    director_.rehearse(bytecode);
    effect_ = *effect;
  }
  // A reload replays the instance at rest, which would leave out the trails of a swing, and it
  // knows nothing of the Director's calls.
  if (moves() || !director_.is_idle() || !world_.alive(instance_)) seek(time_);
  end_.reset();
  set_mixer(mixer_);
  return {};
}

glm::dvec3 Player::place_at(double time) const {
  constexpr double kSecondsALap = 4;
  const double phase = 2 * std::numbers::pi * time / kSecondsALap;
  const glm::dvec3 position = {std::sin(phase), 0.15 * (1 - std::cos(2 * phase)),
                               0.4 * std::sin(2 * phase)};
  return position * double{swing_} + velocity_ * time;
}

void Player::step(double dt) {
  director_.advance(world_, {&instance_, 1}, time_, dt,
                    [&](double time) { world_.move(instance_, place_at(time)); });
  time_ += dt;
}

void Player::advance(double dt) {
  if (!loaded()) return;
  step(dt);
  if (world_.alive(instance_) && time_ < kLongest) return;
  // A pause between rounds shows where one ends.
  constexpr double kRest = 0.3;
  if (!end_ || time_ > *end_ + kRest + dt) end_ = time_ + kRest;
  if (time_ >= std::min(*end_, kLongest)) seek(0);
}

void Player::seek(double seconds) {
  if (!loaded()) return;
  seconds = std::clamp(seconds, 0.0, kLongest);
  constexpr double kLongestTrail = 8;  // seconds
  time_ = moves() ? std::floor(std::max(seconds - kLongestTrail, 0.0)) : seconds;
  if (director_.idle_until() < time_) time_ = std::floor(director_.idle_until() / kStep) * kStep;
  events_.clear();
  world_.kill(instance_);
  instance_ = world_.play(effect_, {.position = position(), .seed = seed_});
  for (const auto& [name, value] : values_) world_.set(instance_, name, value);
  director_.begin(world_, {&instance_, 1});
  world_.seek(instance_, *world_.time(instance_) + time_);  // after any prewarm
  while (seconds - time_ > 1e-9) step(std::min(kStep, seconds - time_));
}

double Player::length() const {
  constexpr double kRound = 10;
  if (end_ && time_ <= *end_) return std::min(*end_, kLongest);
  return std::min((std::floor(time_ / kRound) + 1) * kRound, kLongest);
}

void Player::set_param(const std::string& name, const std::vector<float>& value) {
  values_[name] = value;
  world_.set(instance_, name, value);
}

void Player::reset_param(const std::string& name) {
  values_.erase(name);
  seek(time_);
}

bool Player::is_set(const ParamInfo& param) const {
  const auto found = values_.find(param.name);
  return found != values_.end() && found->second.size() == param.width;
}

glm::vec4 Player::value_of(const ParamInfo& param) const {
  glm::vec4 value = param.value;
  if (is_set(param)) std::ranges::copy(values_.find(param.name)->second, &value.x);
  return glm::clamp(value, param.min, param.max);
}

void Player::fire(const std::string& trigger) {
  director_.add({.time = time_, .call = Cue::Trigger{trigger}});
  has_fired_ = true;
  end_.reset();
}

void Player::forget_firings() {
  director_.remove_added();
  has_fired_ = false;
  end_.reset();
  seek(time_);
}

std::vector<std::string> Player::complaints() const {
  if (!misfit_.empty()) return {misfit_};
  std::vector<std::string> lines;
  for (const auto& [flag, cause] : director_.refusals())
    lines.push_back(fmt::format("{}: {}", flag, cause));
  return lines;
}

void Player::set_mixer(Mixer mixer) {
  mixer_ = std::move(mixer);
  const std::vector<EmitterInfo> all = emitters();
  const bool any_solo = std::ranges::any_of(
      all, [&](const EmitterInfo& each) { return mixer_.solo.contains(each.name); });
  for (std::uint32_t index = 0; index < all.size(); ++index) {
    const std::string_view name = all[index].name;
    world_.hide_emitter(effect_, index,
                        any_solo ? !mixer_.solo.contains(name) : mixer_.muted.contains(name));
  }
}

void Player::set_swing(float reach) {
  swing_ = reach;
  seek(time_);
}

void Player::set_ground(bool solid) {
  world_.remove(ground_);
  ground_ = solid ? required(world_.add_collider({.shape = ColliderShape::Plane})) : ColliderId();
  seek(time_);
}

void Player::set_props(const Props& props) {
  if (props == props_) return;
  props_ = props;
  world_.remove(props_collider_);
  props_collider_ = add_props(world_, props);
  seek(time_);
}

void Player::set_velocity(const glm::dvec3& velocity) {
  velocity_ = velocity;
  seek(time_);
}

void Player::set_seed(std::uint64_t seed) {
  seed_ = seed;
  seek(time_);
}

std::vector<EmitterInfo> Player::emitters() const { return emitters_of(world_, effect_); }

std::vector<ParamInfo> Player::params() const { return params_of(world_, effect_); }

std::vector<WorldBox> Player::boxes() const {
  std::vector<WorldBox> boxes;
  const std::vector<EmitterInfo> all = emitters();
  for (std::uint32_t index = 0; index < all.size(); ++index) {
    const std::optional<WorldBox> box = *world_.bounds(instance_, index);
    if (box && !all[index].hidden && !all[index].texture.empty()) boxes.push_back(*box);
  }
  return boxes;
}

}  // namespace mote::tools
