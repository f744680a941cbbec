#include "runtime/src/step/post.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/src/poses.hpp"
#include "runtime/src/segments.hpp"
#include "vm/src/collision/surfaces.hpp"

namespace mote {

Post::Post(WorldState& world)
    : world_(world),
      log_(world.workers.first().log),
      words_left_(world.settings.birth_log_bytes / 8) {
  for (Worker& worker : world.workers.all()) worker.log.clear();
}

void Post::deliver(const JobOutput& output) {
  for (vm::BatchRef at = output.first; at != output.end; at = log_.after(at)) {
    vm::Batch& batch = log_.at(at);
    Instance& instance = *world_.instances.at(vm::Block{batch.order});
    if (batch.words() > words_left_) {
      words_left_ = 0;
      drop(instance, batch);
      continue;
    }
    words_left_ -= batch.words();
    switch (batch.kind) {
      case vm::BatchKind::Births: queue(instance, at); break;
      case vm::BatchKind::Hit: report_hit(instance, batch); break;
      case vm::BatchKind::Migrant:
        settle_migrant(world_, world_.emitter(instance.emitters()[batch.target]), batch);
        break;
    }
  }
  if (output.overflowed) words_left_ = 0;
  world_.stats.hits_dropped += output.hits_refused;
}

// As the kernel that logged it would have.
void Post::drop(const Instance& instance, const vm::Batch& batch) {
  ParticleCounts& counts = world_.effect_of(instance).counts[batch.target];
  if (batch.kind == vm::BatchKind::Births)
    vm::count_dropped(counts, DropCause::BirthLog, batch.count);
  if (batch.kind == vm::BatchKind::Migrant) vm::count_evicted(counts, DropCause::BirthLog, 1);
  if (batch.kind == vm::BatchKind::Hit) ++world_.stats.hits_dropped;
}

void Post::queue(Instance& instance, vm::BatchRef batch) {
  const std::uint16_t target = log_.at(batch).target;
  const vm::Block block = instance.emitters()[target];
  vm::BirthQueue& births = world_.emitter(block).queue;
  if (births.count() == 0) {
    const std::uint32_t level = world_.effect_of(instance).program.emitters[target].level;
    WaitingList& list = waiting_[level];
    (list.last == vm::Block::None ? list.first : world_.emitter(list.last).next_waiting) = block;
    list.last = block;
    levels_ = std::max(levels_, level + 1);
    ++waiting_count_;
  }
  log_.at(batch).order = queued_++;
  births.post(log_, batch);
}

void Post::report_hit(Instance& instance, vm::Batch& hit) {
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

}  // namespace mote
