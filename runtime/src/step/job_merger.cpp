#include "runtime/src/step/job_merger.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/src/storage/cohorts.hpp"
#include "runtime/src/storage/poses.hpp"
#include "vm/src/collision/surfaces.hpp"

namespace mote {

JobMerger::JobMerger(const Step& step)
    : world_(step.world),
      log_(world_.workers.first().log),
      words_left_(world_.workers.most_log_words()),
      order_shows_(step.order_shows()) {
  world_.workers.clear_logs();
}

void JobMerger::deliver(const JobOutput& output) {
  for (vm::BatchRef at = output.first; at != output.end; at = log_.after(at)) {
    vm::Batch& batch = log_.at(at);
    if (batch.words() > words_left_) {
      words_left_ = 0;
      drop(sender(batch), batch);
      continue;
    }
    words_left_ -= batch.words();
    if (batch.kind == vm::BatchKind::Births && !order_shows_) {
      queue(sender(batch), at);
      continue;
    }
    if (run_.last != vm::BatchRef::None && batch.rank() < log_.at(run_.last).rank()) end_run();
    append(run_, at);
  }
  if (output.overflowed) words_left_ = 0;
  world_.reports.stats.hits_dropped += output.refused.hits;
  world_.reports.stats.events_dropped += output.refused.events;
  const vm::BirthLog& flashes = world_.workers.first().flashes;
  for (vm::BatchRef at = output.first_flash; at != output.end_of_flashes; at = flashes.after(at))
    flashes.at(at).set_link(std::exchange(newest_flash_, at));
}

void JobMerger::append(BatchList& list, vm::BatchRef batch) const {
  list.last == vm::BatchRef::None ? void(list.first = batch) : log_.at(list.last).set_link(batch);
  log_.at(batch).set_link(vm::BatchRef::None);
  list.last = batch;
}

// Equal ranks keep their order.
vm::BatchRef JobMerger::merged(vm::BatchRef earlier, vm::BatchRef later) const {
  vm::Batch head;
  vm::Batch* last = &head;
  while (earlier != vm::BatchRef::None && later != vm::BatchRef::None) {
    vm::BatchRef& next = log_.at(later).rank() < log_.at(earlier).rank() ? later : earlier;
    last->set_link(next);
    last = &log_.at(next);
    next = last->link();
  }
  last->set_link(earlier != vm::BatchRef::None ? earlier : later);
  return head.link();
}

void JobMerger::end_run() {
  vm::BatchRef list = std::exchange(run_, {}).first;
  std::size_t size = 0;
  for (; (runs_ >> size & 1) != 0; ++size) list = merged(sorted_[size], list);
  sorted_[size] = list;
  ++runs_;
}

void JobMerger::finish() {
  vm::BatchRef list = std::exchange(run_, {}).first;
  for (std::size_t size = 0; runs_ != 0; ++size, runs_ >>= 1) {
    if ((runs_ & 1) != 0) list = merged(sorted_[size], list);
  }
  hand_out(list);
}

void JobMerger::hand_out(vm::BatchRef list) {
  while (list != vm::BatchRef::None) {
    vm::Batch& batch = log_.at(list);
    const vm::BatchRef at = std::exchange(list, batch.link());
    Instance& instance = sender(batch);
    switch (batch.kind) {
      case vm::BatchKind::Births: queue(instance, at); break;
      case vm::BatchKind::Hit: report_hit(instance, batch); break;
      case vm::BatchKind::Event: report_event(instance, batch); break;
      case vm::BatchKind::Migrant:
        settle_migrant(storage_, storage_.emitter(instance.emitters()[batch.target]), batch);
        break;
      case vm::BatchKind::Remains: break;  // they are in another log
    }
  }
}

// As the kernel that logged it would have.
void JobMerger::drop(const Instance& instance, const vm::Batch& batch) {
  ParticleCounts& counts = storage_.effect_of(instance).counts[batch.target];
  if (batch.kind == vm::BatchKind::Births)
    vm::count_dropped(counts, DropCause::BirthLog, batch.count);
  if (batch.kind == vm::BatchKind::Migrant) vm::count_evicted(counts, DropCause::BirthLog, 1);
  if (batch.kind == vm::BatchKind::Hit) ++world_.reports.stats.hits_dropped;
  if (batch.kind == vm::BatchKind::Event) ++world_.reports.stats.events_dropped;
}

void JobMerger::queue(Instance& instance, vm::BatchRef batch) {
  const std::uint16_t target = log_.at(batch).target;
  const std::uint32_t level = storage_.effect_of(instance).program.emitters[target].level;
  if (level == taken_level_) return append(kept_, batch);
  const vm::Block block = instance.emitters()[target];
  const vm::BatchRef earlier = std::exchange(storage_.emitter(block).queued, batch);
  if (earlier == vm::BatchRef::None) {
    WaitingList& list = waiting_[level];
    (list.last == vm::Block::None ? list.first : storage_.emitter(list.last).next_waiting) = block;
    list.last = block;
    levels_ = std::max(levels_, level + 1);
    ++waiting_count_;
  }
  log_.at(batch).order = queued_++;
  log_.at(batch).set_link(earlier);
}

void JobMerger::report_event(Instance& instance, vm::Batch& logged) {
  vm::EventValues values{};
  std::memcpy(static_cast<void*>(&values), logged.first_values(), sizeof values);
  if (!is_usable(values.position) || !is_usable(values.velocity)) return;  // it dies of that
  const Effect& effect = storage_.effect_of(instance);
  const vm::Space& space = instance.space;
  const Coordinates& coordinates = world_.scenery.coordinates;
  Event event = {
      .instance = instance.id,
      .name = effect.event_names[logged.source],
      .position = coordinates.game_point(space.world_point(values.position)),
      .velocity = coordinates.game_vector(space.world_direction(values.velocity) *
                                          (space.scale * instance.time_scale)),
      .normal = coordinates.game_direction(space.world_direction(values.normal)),
      .value = std::isnan(values.value) ? 0 : values.value,
      .emitter = logged.target,
      .particle = vm::to_count(values.id),
      .ago = instance.time_scale > 0 ? static_cast<float>(logged.left / instance.time_scale) : 0};
  if (world_.settings.flat) {
    const Pose& pose = instance.poses()[effect.program.emitters[logged.target].pose];
    event.position.z = coordinates.game_point(pose.at.position).z;
    event.velocity.z = 0;
  }
  if (!world_.reports.events.add(event)) ++world_.reports.stats.events_dropped;
}

void JobMerger::report_hit(Instance& instance, vm::Batch& hit) {
  vm::HitValues values{};
  std::memcpy(static_cast<void*>(&values), hit.first_values(), sizeof values);
  const vm::Emitter& code = storage_.effect_of(instance).program.emitters[hit.target];
  const vm::Space& space = instance.space;
  const Coordinates& coordinates = world_.scenery.coordinates;
  const glm::dquat turn =
      code.local ? instance.poses()[code.pose].at.rotation : glm::identity<glm::quat>();
  const auto in_world = [&](const glm::dvec3& stored) {
    return turn * space.world_direction(code.local ? mirror(instance, stored) : stored);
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
  if (world_.reports.hits.add(event)) return;
  ++world_.reports.stats.hits_dropped;
  if (world_.scenery.views.count == 0) return;
  world_.reports.hits.replace_farthest(event, [&](const Hit& each) {
    return world_.scenery.views.distance(coordinates.own_point(each.position));
  });
}

}  // namespace mote
