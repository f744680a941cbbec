#include "runtime/src/storage/poses.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

namespace mote {
namespace {

using vm::StepValue;

// In the instance's own lengths. Within this a float position is good to 0.015 mm.
constexpr double kFarthestFromAnchor = 128;

// Turbulence's field moves on by this, so that its coordinates stay precise too.
constexpr double kLongestDrift = 4096;

glm::vec3 vector_at(std::span<float> values, StepValue x) {
  return glm::make_vec3(&step_value(values, x));
}

void put(float* first, const glm::vec3& vector) { std::copy_n(&vector.x, 3, first); }

void put(float* first, const glm::quat& turn) {
  std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, first);
}

glm::dvec3 own_point(const Instance& instance, const Transform& frame, const glm::dvec3& point) {
  return mirror(instance, glm::conjugate(glm::dquat(frame.rotation)) * (point - frame.position) /
                              double{instance.space.scale});
}

// Where an attach point is that goes along with the instance.
Transform carried(const Storage& storage, Instance& instance, std::size_t pose) {
  const glm::dvec3 offset =
      glm::make_vec3(storage.effect_of(instance).program.attach_points[pose - 1].position.data());
  const Transform& carrier = instance.poses()[0].at;
  return {carrier.position +
              glm::dquat(carrier.rotation) * mirror(instance, offset) * double{instance.next_scale},
          carrier.rotation};
}

// It is a jump, in which nothing travels and ribbons break.
void flip(const Storage& storage, Instance& instance) {
  instance.space.mirrored = instance.states.mirrored;
  ++instance.teleports;
  for (std::size_t pose = 1; pose < instance.pose_count; ++pose) {
    if (!instance.is_placed(pose)) instance.poses()[pose].at = carried(storage, instance, pose);
  }
}

void move_points(const vm::Pools& pools, Cohort& cohort, const vm::Emitter& code, float stretch,
                 const glm::vec3& shift) {
  for_each_page(pools, cohort, [&](vm::Rows rows, std::uint32_t count) {
    const auto move_along = [&](glm::length_t axis, std::size_t channel) {
      for (float& coordinate : std::span(rows.row(channel), count))
        coordinate = coordinate * stretch + shift[axis];
    };
    const auto move = [&](std::size_t x) {
      for (glm::length_t axis = 0; axis < 3; ++axis) move_along(axis, x + axis);
    };
    for (glm::length_t axis = 0; axis < 3; ++axis) {
      const std::uint8_t channel = code.known.firing_origin[axis];
      if (channel != vm::KnownChannels::kNone) move_along(axis, channel);
    }
    move(0);
    if (code.known.anchored != vm::KnownChannels::kNone) move(code.known.anchored);
    if (code.saved_channels != 0) move(code.channels.size());
    for (std::size_t point = 0; point < code.known.trail_points; ++point)
      move(code.known.first_trail + 3 * point);
  });
  for (glm::length_t axis = 0; axis < 3; ++axis) {
    for (float* side : {&cohort.bounds.low[axis], &cohort.bounds.high[axis]})
      *side = *side * stretch + shift[axis];
  }
}

// The living stay where they are in the world.
void drop_anchor(Storage& storage, Instance& instance) {
  const vm::Space old =
      std::exchange(instance.space, {instance.poses()[0].at.position, instance.next_scale,
                                     instance.space.z_up, instance.space.mirrored});
  storage.for_each_cohort(instance, [&](const EmitterState& emitter, Cohort& cohort) {
    const vm::Emitter& code = storage.effect_of(instance).program.emitters[emitter.index];
    if (code.local || !code.known.position) return;
    move_points(storage.pools, cohort, code, old.scale / instance.space.scale,
                instance.space.stored_point(old.anchor));
  });
}

void follow_world_points(const Storage& storage, Instance& instance) {
  for (vm::Block block = instance.world_points; block != vm::Block::None;) {
    const WorldPoint& point = *storage.pools.get<WorldPoint>(block);
    const vm::Param& param = storage.effect_of(instance).program.params[point.param];
    const glm::vec3 own = instance.space.stored_direction(
        own_point(instance, instance.poses()[0].at, point.position));
    for (glm::length_t axis = 0; axis < 3; ++axis)
      instance.next_params()[param.first + axis] =
          std::clamp(own[axis], param.min[axis], param.max[axis]);
    instance.params_changed = true;
    block = point.next;
  }
}

// Where each pose was at the start of the step.
using Starts = std::span<Transform>;
using AllStarts = std::array<Transform, 1 + vm::kMaxAttachPoints>;

// Returns whether any was away from its destination.
bool travel(const Storage& storage, Instance& instance, double share, Starts starts) {
  const std::span<Pose> poses = instance.poses();
  bool on_the_way = false;
  for (std::size_t index = 0; index < poses.size(); ++index) {
    Pose& pose = poses[index];
    if (index != 0 && !instance.is_placed(index))
      pose.destination = carried(storage, instance, index);
    on_the_way = on_the_way || pose.at != pose.destination;
    starts[index] = pose.at;
    if (share >= 1 || (index != 0 && !instance.is_placed(index))) {
      pose.at = pose.destination;
    } else {
      pose.at = toward(pose.at, pose.destination, share);
    }
  }
  if (storage.scenery.rooms.count() != 0)
    instance.room =
        storage.scenery.rooms.find(instance.room, starts[0].position, poses[0].at.position);
  return on_the_way;
}

void write_motion(Instance& instance, std::size_t index, Starts starts, double per_second) {
  const double scale = instance.space.scale;
  const Transform& start = starts[index];
  Pose& pose = instance.poses()[index];
  const std::span<float> values = instance.step_values(index);
  const auto set = [&](StepValue x, const auto& value) { put(&step_value(values, x), value); };

  const glm::dvec3 travel = (pose.at.position - start.position) * (per_second / scale);
  pose.speed = glm::length(travel);
  set(StepValue::OriginX, glm::vec3((pose.at.position - instance.space.anchor) / scale));
  set(StepValue::TravelX, glm::vec3(travel));
  const float stated_scale =
      instance.time_scale > 0 ? 1 / (instance.time_scale * instance.space.scale) : 0;
  set(StepValue::VelocityX,
      instance.states.velocity ? instance.velocity * stated_scale : glm::vec3(travel));
  const glm::quat near_start =
      glm::dot(start.rotation, pose.at.rotation) < 0 ? -start.rotation : start.rotation;
  set(StepValue::TurnX, pose.at.rotation * turn_factor(instance));
  set(StepValue::SpinX,
      (pose.at.rotation - near_start) * (static_cast<float>(per_second) * turn_factor(instance)));
  const glm::dvec3 drift = (instance.space.anchor - instance.start) / scale;
  set(StepValue::DriftX, glm::vec3(drift - glm::round(drift / kLongestDrift) * kLongestDrift));
  step_value(values, StepValue::Strand) = instance.teleports;

  for (std::size_t point = 1; point < instance.pose_count; ++point) {
    float* first = &values[vm::step_floats(point - 1)];
    const glm::dvec3 own = own_point(instance, pose.at, instance.poses()[point].at.position);
    put(first, glm::vec3(own));
    put(first + 3,
        glm::vec3((own - own_point(instance, start, starts[point].position)) * per_second));
  }
}

void move_from(Starts starts, Storage& storage, Instance& instance, double share, double dt) {
  if (instance.states.mirrored != instance.space.mirrored) flip(storage, instance);
  instance.moving = travel(storage, instance, share, starts);
  const double from_anchor = glm::length(instance.poses()[0].at.position - instance.space.anchor);
  if (instance.next_scale != instance.space.scale ||
      from_anchor > kFarthestFromAnchor * instance.space.scale)
    drop_anchor(storage, instance);
  follow_world_points(storage, instance);
  for (std::size_t index = 0; index < instance.pose_count; ++index)
    write_motion(instance, index, starts, dt > 0 ? 1 / dt : 0);
}

}  // namespace

// Most instances have one pose, and clearing the room for all would take a fifth of their time.
void move_poses(Storage& storage, Instance& instance, double share, double dt) {
  if (instance.pose_count == 1) {
    Transform start;
    return move_from({&start, 1}, storage, instance, share, dt);
  }
  AllStarts starts;
  move_from(starts, storage, instance, share, dt);
}

bool is_under_way(Instance& instance) {
  return instance.moving && std::ranges::any_of(instance.poses(), [](const Pose& pose) {
           return pose.at != pose.destination;
         });
}

void arrive(Storage& storage, Instance& instance) {
  AllStarts starts;
  instance.travelled_for = 0;
  travel(storage, instance, 1, starts);
}

void teleport_instance(Storage& storage, Instance& instance, const Transform& transform) {
  const Transform old = instance.poses()[0].destination;
  const glm::quat turn = transform.rotation * glm::conjugate(old.rotation);
  for (Pose& pose : instance.poses().subspan(1)) {
    pose.destination = {
        transform.position + glm::dquat(turn) * (pose.destination.position - old.position),
        unit_rotation(turn * pose.destination.rotation)};
  }
  instance.poses()[0].at = instance.poses()[0].destination = transform;
  instance.moving = true;
  arrive(storage, instance);
}

void rewind_step_values(std::span<float> values, float lag) {
  const auto rewind = [&](float* first, std::size_t width) {
    for (std::size_t i = 0; i < width; ++i) first[i] -= first[width + i] * lag;
  };
  rewind(&step_value(values, StepValue::OriginX), 3);
  rewind(&step_value(values, StepValue::TurnX), 4);
  for (std::size_t first = vm::kStepValues; first < values.size(); first += vm::kAttachValues)
    rewind(&values[first], 3);
}

Reach world_reach(Instance& instance, const vm::Emitter& code, const Cohort& cohort, float lag) {
  vm::Space space = instance.space;
  space.anchor = glm::dvec3(0);
  Reach reach = {space.world_box(vm::stored_box(cohort.bounds)),
                 double{cohort.bounds.reach} * space.scale};
  const std::span<float> values = instance.step_values(code.pose);
  if (code.local) {
    const glm::dmat3 axes = step_axes(instance, code.pose);
    const glm::dvec3 center = axes * (reach.box.low + reach.box.high) / 2.0;
    const glm::dvec3 half = glm::dmat3(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])) *
                            (reach.box.high - reach.box.low) / 2.0;
    reach.box = {center - half, center + half};
  }
  if (code.whole && lag > 0) {
    // Its turn, and a beam's ends, are taken back too.
    const glm::dvec3 origin =
        code.local ? glm::vec3(0) : vector_at(values, StepValue::OriginX) * space.scale;
    const double arm =
        glm::length(glm::max(glm::abs(reach.box.low - origin), glm::abs(reach.box.high - origin)));
    float speed = glm::length(vector_at(values, StepValue::TravelX));
    for (std::size_t first = vm::kStepValues; first < values.size(); first += vm::kAttachValues)
      speed += glm::length(glm::make_vec3(&values[first + 3]));
    reach.margin += lag * (double{speed} * space.scale +
                           3 * arm *
                               glm::length(glm::make_vec4(&step_value(values, StepValue::SpinX)) /
                                           turn_factor(instance)));
  }
  const glm::dvec3 origin = drawn_origin(instance, code, lag);
  reach.box = {reach.box.low + origin, reach.box.high + origin};
  return reach;
}

}  // namespace mote
