// Moves an instance and its attach points, and keeps their step values and its anchor up to date.
#pragma once

#include "runtime/src/storage/storage.hpp"

namespace mote {

inline float& step_value(std::span<float> values, vm::StepValue which) {
  return values[static_cast<std::size_t>(which)];
}

// Between the instance's own axes and those that its rotation turns, either way.
template <class Vector>
Vector mirror(const Instance& instance, const Vector& vector) {
  return instance.space.mirrored ? Vector(-vector.x, vector.y, vector.z) : vector;
}

// What its turn and spin are multiplied by in its step values.
inline float turn_factor(const Instance& instance) {
  return instance.space.mirrored ? vm::kMirroredTurn : 1;
}

// The own axes of the instance or an attach point, at the end of the latest step.
inline glm::mat3 step_axes(Instance& instance, std::size_t pose) {
  const float* turn = &step_value(instance.step_values(pose), vm::StepValue::TurnX);
  glm::mat3 axes =
      glm::mat3_cast(glm::quat(turn[3], turn[0], turn[1], turn[2]) * (1 / turn_factor(instance)));
  if (instance.space.mirrored) axes[0] = -axes[0];
  return axes;
}

// For the instance and each of its attach points.
inline void set_step_value(Instance& instance, vm::StepValue which, float number) {
  for (std::size_t pose = 0; pose < instance.pose_count; ++pose)
    step_value(instance.step_values(pose), which) = number;
}

// As a float and the rest.
inline void set_step_time(std::span<float> values, double time) {
  step_value(values, vm::StepValue::Time) = static_cast<float>(time);
  step_value(values, vm::StepValue::TimeLow) = static_cast<float>(time - static_cast<float>(time));
}

// Takes them `share` of the way to their destinations in `dt` of the instance's seconds. Only
// an instance that is `moving` needs it.
void move_poses(Storage& storage, Instance& instance, double share, double dt);

// Whether any has yet to reach its destination.
bool is_under_way(Instance& instance);

// Puts them at their destinations at once, with nothing in between.
void arrive(Storage& storage, Instance& instance);
void teleport_instance(Storage& storage, Instance& instance, const Transform& transform);

// Takes step values back by `lag` seconds, for drawing between two steps. Not the time.
void rewind_step_values(std::span<float> values, float lag);

// The world's point that an emitter's drawn positions are from, `lag` seconds before the end of the
// latest step.
inline glm::dvec3 drawn_origin(Instance& instance, const vm::Emitter& code, float lag) {
  if (!code.local) return instance.space.anchor;
  const float* travel = &step_value(instance.step_values(code.pose), vm::StepValue::TravelX);
  return instance.poses()[code.pose].at.position -
         glm::dvec3(glm::vec3(travel[0], travel[1], travel[2]) * (lag * instance.space.scale));
}

struct Reach {
  vm::Box box;
  double margin = 0;  // how far outside it anything is drawn
};
Reach world_reach(Instance& instance, const vm::Emitter& code, const Cohort& cohort, float lag = 0);

}  // namespace mote
