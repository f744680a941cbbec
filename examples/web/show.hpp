// One effect on show: it is framed, stood on the ground, and played again whenever it ends.
#pragma once

#include <mote/world.hpp>
#include <optional>
#include <vector>

#include "rehearsal.hpp"

namespace gallery {

struct Orbit {
  float yaw = 0;    // radians from +Z towards +X
  float pitch = 0;  // radians above the horizon
  float zoom = 1;   // times the distance that frames it
};

class Show {
 public:
  // Takes the place of the effect on show, unless it fails.
  mote::Status open(std::span<const std::byte> bytes);
  void replay();
  void update(double dt);
  // It holds through replays.
  void set_param(std::uint32_t index, float value);

  [[nodiscard]] mote::World& world() { return world_; }
  [[nodiscard]] mote::EffectId effect() const { return effect_; }
  [[nodiscard]] mote::InstanceId instance() const { return instance_; }
  [[nodiscard]] glm::dvec3 center() const { return place_ + glm::dvec3(staging_.center); }
  [[nodiscard]] float radius() const { return glm::length(staging_.half_size); }
  [[nodiscard]] float ground() const { return staging_.ground; }
  [[nodiscard]] mote::Camera camera(const Orbit& orbit, float aspect) const;

 private:
  mote::World world_;
  mote::EffectId effect_;
  mote::InstanceId instance_;
  Staging staging_;
  std::vector<std::optional<float>> params_;
  glm::dvec3 place_{0};
  double idle_ = 0;  // seconds since it ended
  std::uint64_t plays_ = 0;
};

}  // namespace gallery
