#include "runtime/src/step_clock.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>

#include "vm/src/random.hpp"

namespace mote {
namespace {

// The greatest share of a view's screen that a square metre at `position` covers. It goes by
// distance rather than depth, so that turning the camera changes nothing.
double screen_share(const glm::dvec3& position, std::span<const Camera> views) {
  double greatest = views.empty() ? std::numeric_limits<double>::infinity() : 0;
  for (const Camera& view : views) {
    const glm::dmat4 projection = view.projection;
    const glm::dvec3 offset = position - view.position;
    const bool perspective = projection[2][3] != 0;
    const double clip_area = std::abs(projection[0][0] * projection[1][1]);  // the screen's is 4
    greatest = std::max(greatest, clip_area / 4 / (perspective ? glm::dot(offset, offset) : 1));
  }
  return greatest;
}

}  // namespace

StepClock::StepClock(Instance& instance, const vm::Program& program, double dt,
                     std::span<const Camera> views)
    : instance_(instance), program_(program), remaining_(dt) {
  const glm::dvec3 travel =
      dt > 0 ? (instance.destination - instance.position) / dt : glm::dvec3(0);
  instance.position = instance.destination;
  speed_ = glm::length(travel);
  screen_share_ = screen_share(instance.position, views);
  for (glm::length_t axis = 0; axis < 3; ++axis) {
    set(vm::StepValue::OriginX, static_cast<float>(instance.position[axis] - instance.start[axis]),
        axis);
    set(vm::StepValue::TravelX, static_cast<float>(travel[axis]), axis);
    set(vm::StepValue::VelocityX, static_cast<float>(travel[axis]), axis);
  }
  set(vm::StepValue::Dt, static_cast<float>(dt));
  set(vm::StepValue::StepKey, std::bit_cast<float>(vm::derive_key(instance.key, instance.steps++)));
}

vm::Tick StepClock::next_tick() {
  // Sixty steps of 1/60 s may add up to a hair under 1.
  constexpr double kSlack = 1e-9;
  const double from = instance_.clock;
  double length = std::min(remaining_, vm::kMaxTickSeconds);
  const bool wraps = program_.loop && from + length >= program_.duration - kSlack;
  if (wraps) length = std::min(length, program_.duration - from);
  const vm::Tick tick = {.from = from,
                         .to = from + length,
                         .step_end = from + remaining_,
                         .round = instance_.round,
                         .spawning = !instance_.stopped,
                         .speed = speed_,
                         .screen_share = screen_share_};
  set(vm::StepValue::Time, static_cast<float>(tick.to));
  set(vm::StepValue::RoundKey, std::bit_cast<float>(vm::derive_key(~instance_.key, tick.round)));
  remaining_ -= length;
  instance_.clock = wraps ? 0 : tick.to;
  instance_.round += wraps ? 1 : 0;
  finished_ = !wraps && remaining_ <= 0;
  return tick;
}

}  // namespace mote
