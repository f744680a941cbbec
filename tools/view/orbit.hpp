// A camera that goes round a point.
#pragma once

#include <algorithm>
#include <cmath>

#include "tools/play/framing.hpp"

namespace mote::tools {

struct Orbit {
  static constexpr float kFov = 50;  // degrees

  glm::dvec3 target{0, 1, 0};
  double distance = 6;
  double yaw = 0;  // radians, as is `pitch`
  double pitch = 0.25;
  bool ortho = false;  // what is at the target keeps its size

  friend bool operator==(const Orbit&, const Orbit&) = default;

  void place_between(const glm::dvec3& eye, const glm::dvec3& look) {
    const glm::dvec3 away = eye - look;
    *this = {look, glm::length(away), std::atan2(away.x, away.z),
             std::atan2(away.y, std::hypot(away.x, away.z)), ortho};
  }

  // It faces the XY plane, or goes back to looking a little down.
  void set_ortho(bool flat) { *this = {target, distance, 0, flat ? 0 : Orbit().pitch, flat}; }

  [[nodiscard]] Camera camera(float aspect) const {
    const glm::dvec3 away = {std::sin(yaw) * std::cos(pitch), std::sin(pitch),
                             std::cos(yaw) * std::cos(pitch)};
    const auto reach = static_cast<float>(distance);
    return stage_camera(target + away * distance, target, {kFov, aspect, reach / 100, reach * 100},
                        ortho);
  }

  // `drag` is in heights of the view, rightward and downward. A 2D view pans instead.
  void turn(const glm::dvec2& drag) {
    if (ortho) {
      pan(drag);
      return;
    }
    yaw -= 3 * drag.x;
    pitch = std::clamp(pitch + 3 * drag.y, -1.55, 1.55);
  }

  // What is at the target's depth follows the pointer.
  void pan(const glm::dvec2& drag) {
    const double height = 2 * distance * std::tan(glm::radians(kFov / 2.0));
    target += glm::dmat3(camera(1).orientation) * glm::dvec3(-drag.x, drag.y, 0) * height;
  }

  void zoom(double notches) {
    distance = std::clamp(distance * std::pow(0.88, notches), 1e-3, 1e6);
  }
};

}  // namespace mote::tools
