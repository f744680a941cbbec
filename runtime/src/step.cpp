#include "runtime/src/step.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/src/admission.hpp"
#include "runtime/src/poses.hpp"
#include "runtime/src/segments.hpp"
#include "runtime/src/step_clock.hpp"
#include "vm/src/collision/surfaces.hpp"

namespace mote {
namespace {

// Nothing for a part that has got there already.
std::optional<double> time_to_go(const Stride& stride, double time) {
  if (time == stride.from) return stride.dt;
  return time < stride.to ? std::optional(stride.to - time) : std::nullopt;
}

bool takes_part(const Stride& stride, const Segment& segment) {
  return stride.segments == Stride::Segments::All ||
         stride.segments == (segment.awake ? Stride::Segments::Awake : Stride::Segments::Asleep);
}

}  // namespace

double detail_share(const Instance& instance) {
  const auto [full, none] = instance.detail;
  if (!(instance.view_distance > full) || none == kEndless) return 1;
  return instance.view_distance < none ? double{none - instance.view_distance} / (none - full) : 0;
}

Step::Step(WorldState& world, bool live)
    : world_(world),
      live_(live),
      border_{&world.rooms},
      surroundings_{.scene = &world.colliders.scene(), .user = &border_} {
  world.log.clear();
  world.ranked.reset();
}

void Step::advance(Instance& instance, const Stride& stride) {
  Effect& effect = world_.effect_of(instance);
  instance.stepped_to = stride.to;
  move_poses(world_, instance, stride.share, stride.dt);
  const bool params_changed = std::exchange(instance.params_changed, false);
  if (params_changed) std::ranges::copy(instance.next_params(), instance.params().begin());

  const vm::BatchRef first_batch = world_.log.end();
  const std::optional<double> source_dt = stride.source != Stride::Source::Idle
                                              ? time_to_go(stride, instance.source_time)
                                              : std::nullopt;
  StepClock clock(instance, effect.program, stride.dt, source_dt);
  vm::Interpreter& interpreter = world_.interpreter;
  for (bool first = true, last = false; !last; first = false) {
    vm::Tick tick = clock.next_tick();
    tick.detail = detail_share(instance);
    last = clock.finished();
    bool births_to_come = tick.spawning && clock_wraps(instance, effect.program);
    for (const vm::Block block : instance.emitters()) {
      EmitterState& emitter = world_.emitter(block);
      const Pose& pose = instance.poses()[effect.program.emitters[emitter.index].pose];
      tick.speed = pose.speed;
      tick.screen_share =
          world_.views.screen_share(pose.at.position) * instance.space.scale * instance.space.scale;
      interpreter.bind(binding(effect, instance, emitter));
      if (first && params_changed) interpreter.setup();
      births_to_come = interpreter.tick(tick) || births_to_come;
      if (last) update_segments(instance, emitter, stride);
    }
    if (source_dt) instance.births_to_come = births_to_come;
    if (stride.source == Stride::Source::Skips) world_.log.clear();
  }
  post_batches(instance, first_batch);
}

void Step::update_segments(Instance& instance, EmitterState& emitter, const Stride& stride) {
  const vm::Emitter& code = world_.effect_of(instance).program.emitters[emitter.index];
  for (Segment* segment = &emitter.segment; segment != nullptr; segment = world_.next(*segment)) {
    const std::optional<double> dt =
        takes_part(stride, *segment) ? time_to_go(stride, segment->time) : std::nullopt;
    if (!dt) continue;
    segment->time = stride.to;
    if (segment->pages.first == vm::Block::None) {
      segment->bounds = {};
      continue;
    }
    const Tally tally(world_, *segment);
    world_.stats.advanced += segment->pages.live;
    segment->bounds =
        world_.interpreter.update(world_.pools, segment->pages, static_cast<float>(*dt),
                                  surroundings(instance, code, *segment));
  }
  if (emitter.segment.next != vm::Block::None) tidy_segments(world_, emitter);
}

const vm::Surroundings& Step::surroundings(const Instance& instance, const vm::Emitter& code,
                                           const Segment& segment) {
  border_.place = segment.place;
  surroundings_.catching_up = !live_ || instance.missed_scene;
  surroundings_.reports_hits = live_ && instance.reports_hits;
  surroundings_.inspect = world_.rooms.count() != 0 && !code.whole ? Border::inspect : nullptr;
  return surroundings_;
}

// All of the batches from `first` on were logged by `instance`.
void Step::post_batches(Instance& instance, vm::BatchRef first) {
  const vm::Program& program = world_.effect_of(instance).program;
  for (vm::BatchRef at = first; at != world_.log.end(); at = world_.log.after(at)) {
    vm::Batch& batch = world_.log.at(at);
    const vm::Block block = instance.emitters()[batch.target];
    EmitterState& emitter = world_.emitter(block);
    if (batch.kind == vm::BatchKind::Hit) report_hit(instance, batch);
    if (batch.kind == vm::BatchKind::Migrant) settle_migrant(world_, emitter, batch);
    if (batch.kind != vm::BatchKind::Births) continue;
    if (emitter.queue.count() == 0) {
      const std::uint32_t level = program.emitters[batch.target].level;
      WaitingList& list = waiting_[level];
      (list.last == vm::Block::None ? list.first : world_.emitter(list.last).next_waiting) = block;
      list.last = block;
      levels_ = std::max(levels_, level + 1);
      ++waiting_count_;
    }
    emitter.queue.post(world_.log, at);
  }
}

void Step::report_hit(Instance& instance, vm::Batch& hit) {
  vm::HitValues values{};
  std::memcpy(static_cast<void*>(&values), hit.first_values(), sizeof values);
  const vm::Emitter& code = world_.effect_of(instance).program.emitters[hit.target];
  const vm::Space& space = instance.space;
  const Coordinates& coordinates = world_.coordinates;
  const glm::dquat turn =
      code.local ? instance.poses()[code.pose].at.rotation : glm::identity<glm::quat>();
  const auto in_world = [&](const glm::dvec3& stored) {
    return turn * space.world_direction(stored);
  };
  const Hit event = {
      instance.id,
      hit.target,
      hit.source,
      coordinates.game_point(drawn_origin(instance, code, 0) +
                             in_world(values.point) * double{space.scale}),
      coordinates.game_direction(in_world(values.normal)),
      static_cast<float>(values.speed * space.scale * instance.time_scale * coordinates.units),
      instance.time_scale > 0 ? static_cast<float>(hit.left / instance.time_scale) : 0};
  if (!world_.hits.add(event)) ++world_.stats.hits_dropped;
}

void Step::give_births() {
  // A cycle of emitters takes a pass for each generation. A compiled effect ends well within this
  // many; the limit is for bytecode that was made some other way.
  constexpr std::uint32_t kMostPasses = vm::kMaxDepth + vm::kMaxEmitters;
  for (std::uint32_t pass = 0; waiting_count_ != 0; ++pass) {
    for (std::uint32_t level = 0; level < levels_; ++level) {
      for (vm::Block block = std::exchange(waiting_[level], {}).first; block != vm::Block::None;) {
        EmitterState& emitter = world_.emitter(block);
        block = std::exchange(emitter.next_waiting, vm::Block::None);
        --waiting_count_;
        give_birth(emitter, pass < kMostPasses);
      }
    }
  }
}

// The newborn start in the instance's room, and those that are elsewhere leave it at once.
void Step::give_birth(EmitterState& emitter, bool admit) {
  Instance& instance = world_.instance_of(emitter);
  Effect& effect = world_.effect_of(instance);
  const vm::Program& program = effect.program;
  vm::BirthQueue queue = std::exchange(emitter.queue, {});
  Segment* segment = admit ? segment_for(world_, emitter, {instance.room}) : nullptr;
  if (segment == nullptr)
    return vm::count_dropped(effect.counts[emitter.index], DropCause::Memory, queue.count());
  const vm::Grant room = admit_births(world_, emitter, *segment, queue.count());

  const vm::BatchRef first_batch = world_.log.end();
  {
    const Tally tally(world_, *segment);
    const vm::Nursery nursery = {emitter.births, clock_at(instance, program, instance.stepped_to),
                                 clock_wraps(instance, program)};
    world_.interpreter.bind(binding(effect, instance, emitter));
    world_.interpreter.give_birth(world_.pools, segment->pages, room, queue, nursery,
                                  surroundings(instance, program.emitters[emitter.index], *segment),
                                  segment->bounds);
  }
  emitter.births += room.count;
  post_batches(instance, first_batch);
}

void replay(WorldState& world, Instance& instance, const Stride& stride, int steps) {
  Stride part = {stride.from, stride.dt / steps, stride.from, stride.source, stride.segments};
  for (int taken = 1; taken <= steps; ++taken) {
    part.from = part.to;
    part.to = taken == steps ? stride.to : part.from + part.dt;
    Step step(world, false);
    step.advance(instance, part);
    step.give_births();
  }
}

}  // namespace mote
