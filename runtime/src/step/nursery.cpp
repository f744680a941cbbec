#include "runtime/src/step/nursery.hpp"

#include <algorithm>
#include <new>

#include "runtime/src/segments.hpp"
#include "runtime/src/step/admission.hpp"
#include "runtime/src/step/clock.hpp"

namespace mote {
namespace {

// A larger litter fills its vectors by itself.
constexpr std::uint32_t kLargestMixed = 16;

// Fewer births than this are not worth waking other threads for.
constexpr std::uint64_t kWorthSharing = 1024;

class Nursery {
 public:
  Nursery(WorldState& world, Post& post, bool live)
      : world_(world), post_(post), live_(live), jobs_(*world.step_jobs) {}

  // The newborn start in the instance's room, and those that are elsewhere leave it at once.
  void admit(EmitterState& emitter, bool may_be_born) {
    Instance& instance = world_.instance_of(emitter);
    Effect& effect = world_.effect_of(instance);
    ParticleCounts& counts = effect.counts[emitter.index];
    // No page that awaits its litter may be taken for another's births.
    if (may_evict(world_, emitter)) finish();
    vm::BirthQueue queue = std::exchange(emitter.queue, {});
    Segment* segment = may_be_born ? segment_for(world_, emitter, {instance.room}) : nullptr;
    if (segment == nullptr) return vm::count_dropped(counts, DropCause::Memory, queue.count());
    const vm::Grant room = admit_births(world_, emitter, *segment, queue.count());
    counts.born += room.count;
    counts.live += room.count;
    count_live(world_, segment->place.room, room.count);

    vm::Block block = room.first_page;
    for (std::uint64_t left = room.count; left != 0;) {
      if (litters_ == jobs_.litters.size() || runs_ + vm::kMaxPageLanes > jobs_.runs.size())
        finish();
      const vm::Page& page = *world_.pools.get<vm::Page>(block);
      const auto count =
          static_cast<std::uint32_t>(std::min<std::uint64_t>(left, page.capacity - page.count));
      const std::size_t first_run = runs_;
      for (std::uint32_t taken = 0; taken != count; taken += jobs_.runs[runs_++].count)
        jobs_.runs[runs_] = queue.take(world_.workers.first().log, count - taken);
      new (&jobs_.litters[litters_])
          vm::Litter{binding(effect, instance, emitter, 0),
                     block,
                     count,
                     {&jobs_.runs[first_run], runs_ - first_run},
                     emitter.births,
                     clock_at(instance, effect.program, instance.stepped_to),
                     clock_wraps(instance, effect.program)};
      add_litter(*segment, page);
      emitter.births += count;
      left -= count;
      block = page.next;
    }
  }

  // Makes all the births that have been admitted.
  void finish() {
    const auto run = [&](Worker& worker, std::size_t index) {
      give_birth(worker, jobs_.births[index]);
    };
    if (births_ >= kWorthSharing) {
      world_.workers.share(job_count_, run);
    } else {
      for (std::size_t index = 0; index < job_count_; ++index) run(world_.workers.first(), index);
    }
    for (std::size_t index = 0; index < litters_; ++index) {
      const vm::Litter& litter = jobs_.litters[index];
      Segment& segment = *jobs_.litter_segments[index];
      segment.pages.live += litter.survivors;
      segment.bounds.add(litter.bounds);
      count_live(world_, segment.place.room, std::uint64_t{litter.survivors} - litter.count);
    }
    for (const BirthsJob& job : std::span(jobs_.births).first(job_count_))
      post_.deliver(job.output);
    job_count_ = litters_ = runs_ = births_ = 0;
  }

 private:
  [[nodiscard]] bool mixes(const BirthsJob& job, const vm::Litter& litter) const {
    const vm::Litter& first = jobs_.litters[job.first];
    const vm::Binding& own = litter.binding;
    return first.binding.program == own.program && first.binding.emitter == own.emitter &&
           own.program->emitters[own.emitter].litters_mix &&
           std::max(first.count, litter.count) <= kLargestMixed &&
           job.births + litter.count <= vm::kMixedLanes && world_.rooms.count() == 0;
  }

  void add_litter(Segment& segment, const vm::Page& page) {
    const vm::Litter& litter = jobs_.litters[litters_];
    if (job_count_ == 0 || !mixes(jobs_.births[job_count_ - 1], litter))
      new (&jobs_.births[job_count_++]) BirthsJob{static_cast<std::uint32_t>(litters_)};
    BirthsJob& job = jobs_.births[job_count_ - 1];
    ++job.litters;
    job.births += litter.count;
    births_ += litter.count;
    jobs_.litter_segments[litters_++] = &segment;
    const vm::Rows rows = vm::page_rows(world_.pools, page);
    const std::uint32_t channels =
        litter.binding.program->emitters[litter.binding.emitter].channel_count();
    for (std::uint32_t channel = 0; channel < channels; ++channel)
      vm::prefetch_far(rows.row(channel) + page.count, 1);
  }

  void give_birth(Worker& worker, BirthsJob& job) const {
    vm::Binding& bound = jobs_.litters[job.first].binding;
    const Instance& instance = *world_.instances.at(vm::Block{bound.owner});
    bound.counts = world_.effect_of(instance).counts_of(worker.index);
    const SegmentSurroundings surroundings(world_, live_, instance,
                                           bound.program->emitters[bound.emitter],
                                           *jobs_.litter_segments[job.first]);
    job.output.begin(worker.log);
    worker.interpreter.give_birth(world_.pools, {&jobs_.litters[job.first], job.litters},
                                  surroundings.around);
    job.output.finish(worker.log);
  }

  WorldState& world_;
  Post& post_;
  bool live_;
  StepJobs& jobs_;
  std::size_t job_count_ = 0;
  std::size_t litters_ = 0;
  std::size_t runs_ = 0;
  std::size_t births_ = 0;
};

}  // namespace

void give_births(WorldState& world, Post& post, bool live) {
  // A cycle of emitters takes a pass for each generation. A compiled effect ends well within this
  // many; the limit is for bytecode that was made some other way.
  constexpr std::uint32_t kMostPasses = vm::kMaxDepth + vm::kMaxEmitters;
  Nursery nursery(world, post, live);
  world.ranked.reset();
  for (std::uint32_t pass = 0; post.any_waiting(); ++pass) {
    for (std::uint32_t level = 0; level < post.levels(); ++level) {
      post.take_waiting(level,
                        [&](EmitterState& emitter) { nursery.admit(emitter, pass < kMostPasses); });
      nursery.finish();
    }
  }
}

}  // namespace mote
