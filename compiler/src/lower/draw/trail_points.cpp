#include "compiler/src/lower/draw/trail_points.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace mote::compiler {
namespace {

// Seconds since a bounce that has not happened.
constexpr float kNoBounce = 1e9F;

// The first bounce of a step.
struct Bounce {
  Value happened;
  Value time;    // into the step; 0 if there is none
  Values place;  // of the particle's centre; where it started if there is none
};

// A hit is on the surface, and does not say which, so the centre is as far from it as the straight
// way there would have put it, within the radii that the collision ops give.
Bounce find_bounce(ParticleEnvironment& environment, const Fields& start) {
  Builder& builder = environment.builder;
  const Values hit = environment.state.fields.at(ParticleField::Hit);
  const Values point(&hit[2], &hit[5]);
  const Values normal(&hit[5], &hit[8]);
  Value least = constant(kInfinity);
  Value most = constant(0);
  for (const Node* node : environment.emitter.source.in_stage(vm::Stage::Collide)) {
    const Value radius = attribute_operands(environment, *node, "radius")[0];
    least = builder(Op::Min, radius, least);
    most = builder(Op::Max, radius, most);
  }
  Value gap = most;
  if (!builder.known(most) || builder.known(least) != builder.known(most)) {
    const Values& from = start.at(ParticleField::Position);
    const Values reached =
        builder.each(Op::MulAdd, {start.at(ParticleField::Velocity), {hit[0]}, from});
    const Values parts = builder.each(Op::Mul, {builder.each(Op::Sub, {reached, point}), normal});
    gap = builder(Op::Add, builder(Op::Add, parts[0], parts[1]), parts[2]);
    gap = builder(Op::Min, builder(Op::Max, gap, builder(Op::Max, least, constant(0))), most);
  }
  const Value happened = builder(Op::LessEqual, constant(0), hit[0]);
  return {happened, builder(Op::Max, hit[0], constant(0)),
          builder.each(Op::Select, {{happened},
                                    builder.each(Op::MulAdd, {normal, {gap}, point}),
                                    start.at(ParticleField::Position)})};
}

class TrailRecorder {
 public:
  explicit TrailRecorder(ParticleEnvironment& environment)
      : emitter_(environment.emitter),
        builder_(environment.builder),
        end_(environment.state.fields) {}

  void add_samples(float segments, float duration, const Fields& start,
                   const std::optional<Bounce>& bounce) {
    const Values step = join({start.at(ParticleField::Age), end_.at(ParticleField::Age),
                              start.at(ParticleField::Position), end_.at(ParticleField::Position)});
    for (int slot = 0; slot <= static_cast<int>(segments); ++slot) {
      const Values channels = add_point();
      const Values ring = {constant(static_cast<float>(slot)), constant(segments + 1),
                           constant(duration / segments)};
      store(channels,
            bounce ? builder_.emit(Op::BentTrailPoint,
                                   join({ring, channels, {bounce->time}, bounce->place, step}))
                   : builder_.emit(Op::TrailPoint, join({ring, channels, step})));
    }
  }

  // Each bounce pushes the others back. One that is over `longest` seconds old goes along with the
  // particle, so that it does not hold the bounds open.
  void add_corners(std::size_t count, float longest, const Bounce& bounce) {
    const Value dt = end_.at(ParticleField::Dt)[0];
    std::vector<Values> corners;
    for (std::size_t corner = 0; corner < count; ++corner) corners.push_back(add_point());
    Values later_place = bounce.place;
    Value later_since = builder_(Op::Sub, dt, bounce.time);
    for (const Values& place : corners) {
      const Value channel = emitter_.add_channels(fmt::format("bounce.{}", emitter_.bounces.size()),
                                                  {constant(kNoBounce)})[0];
      emitter_.bounces.push_back(channel);
      const Value aged = builder_(Op::Add, channel, dt);
      const Value since =
          builder_(Op::Select, bounce.happened, std::exchange(later_since, aged), aged);
      builder_.code().stores.push_back({channel, since});
      const Values kept =
          builder_.each(Op::Select, {{bounce.happened}, std::exchange(later_place, place), place});
      store(place, builder_.each(Op::Select, {{builder_(Op::Less, since, constant(longest))},
                                              kept,
                                              end_.at(ParticleField::Position)}));
    }
  }

  Values points;  // after the step

 private:
  // The runtime finds these by name, and moves them with the anchor.
  Values add_point() {
    Values channels = emitter_.add_channels(fmt::format("trail.{}", emitter_.trail.size() / 3),
                                            emitter_.born.fields.at(ParticleField::Position));
    emitter_.trail = join({emitter_.trail, channels});
    return channels;
  }

  void store(const Values& channels, const Values& point) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      builder_.code().stores.push_back({channels[axis], point[axis]});
    points = join({points, point});
  }

  EmitterLowering& emitter_;
  Builder& builder_;
  const Fields& end_;
};

}  // namespace

Values record_trail(ParticleEnvironment& environment, const Node& trail, const Fields& start) {
  Lowering& effect = environment.effect;
  check_whole_number(effect, trail, "segments", vm::kMaxTrailSegments);
  const float segments = std::floor(
      std::clamp<float>(constant_floats(effect, trail, "segments")[0], 1, vm::kMaxTrailSegments));
  const float duration = constant_attribute(effect, trail, "duration").value_or(1);
  if (!(duration >= 1e-3F))
    effect.diagnostics.error(trail.text("duration").location,
                             "Trail duration: it must be at least 0.001");

  std::optional<Bounce> bounce;
  if (environment.state.fields.contains(ParticleField::Hit))
    bounce = find_bounce(environment, start);
  environment.builder.location = trail.location;
  TrailRecorder recorder(environment);
  recorder.add_samples(segments, duration, start, bounce);
  if (bounce) {
    // A corner takes four channels, of which the longest trails have few to spare.
    const std::size_t spare = 3 * (vm::kMaxTrailSegments - static_cast<std::size_t>(segments));
    recorder.add_corners(std::clamp<std::size_t>(spare / 4, 1, vm::kMaxTrailCorners),
                         1.01F * (duration + duration / segments), *bounce);
  }
  return recorder.points;
}

}  // namespace mote::compiler
