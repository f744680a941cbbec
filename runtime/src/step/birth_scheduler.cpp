#include "runtime/src/step/birth_scheduler.hpp"

#include <algorithm>
#include <bit>
#include <new>

#include "runtime/src/step/admission.hpp"
#include "runtime/src/step/clock.hpp"
#include "runtime/src/storage/cohorts.hpp"

namespace mote {
namespace {

// More births than this fill their vectors by themselves.
constexpr std::uint32_t kMostJoining = 128;

// Fewer births than this are not worth waking other threads for.
constexpr std::uint64_t kWorthSharing = 256;

class BirthScheduler {
 public:
  BirthScheduler(const Step& step, JobMerger& merger)
      : step_(step), world_(step.world), merger_(merger), jobs_(*world_.scratch.jobs) {}

  // The newborn start in the instance's room, and those that are elsewhere leave it at once.
  void admit(EmitterState& emitter, bool may_be_born) {
    Instance& instance = storage_.instance_of(emitter);
    Effect& effect = storage_.effect_of(instance);
    const vm::BirthLog& log = world_.workers.first().log;
    if (effect.program.emitters[emitter.index].min_quality > storage_.quality) {
      return emitter.skip_births(
          vm::BirthQueue(log, std::exchange(emitter.queued, vm::BatchRef::None)).count());
    }
    // No room that awaits its births may be taken for another's.
    if (granted_ != 0 && may_evict(world_, effect.program.emitters[emitter.index], emitter.queued))
      finish();
    vm::BirthQueue queue(log, std::exchange(emitter.queued, vm::BatchRef::None));
    ParticleCounts& counts = effect.counts[emitter.index];
    Cohort* cohort = may_be_born ? cohort_for(storage_, emitter, {instance.room}) : nullptr;
    if (cohort == nullptr) return vm::count_dropped(counts, DropCause::Memory, queue.count());
    const vm::Grant room = admit_births(world_, emitter, *cohort, queue.count());
    counts.born += room.count;
    counts.live += room.count;
    count_live(storage_, cohort->place.room, room.count);

    vm::Block block = room.first_page;
    for (auto left = static_cast<std::uint32_t>(room.count); left != 0;) {
      if (is_full()) finish();
      GrantedBirths& births = *new (&jobs_.granted[granted_])
                                  GrantedBirths{&emitter, cohort, block, left, emitter.births};
      if (block != vm::Block::None) {
        const vm::Page& page = *storage_.pools.get<vm::Page>(block);
        births.count = std::min(left, page.capacity - page.count);
        block = page.next;
      }
      births.first_run = static_cast<std::uint16_t>(runs_);
      for (std::uint32_t taken = 0; taken != births.count; ++births.runs) {
        new (&jobs_.runs[runs_]) vm::BirthRun(queue.take(log, births.count - taken));
        taken += jobs_.runs[runs_++].count;
      }
      add(effect, births);
      emitter.births += births.count;
      left -= births.count;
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
    for (const GrantedBirths& births : std::span(jobs_.granted).first(granted_)) {
      Cohort& cohort = *births.cohort;
      cohort.pages.live += births.survivors;
      cohort.bounds.add(births.bounds);
      count_live(storage_, cohort.place.room, std::uint64_t{births.survivors} - births.count);
    }
    for (const BirthsJob& job : std::span(jobs_.births).first(job_count_))
      merger_.deliver(job.output);
    merger_.finish();
    job_count_ = granted_ = runs_ = births_ = 0;
  }

 private:
  [[nodiscard]] bool is_full() const {
    return job_count_ == jobs_.births.size() || granted_ == jobs_.granted.size() ||
           runs_ + vm::kMaxPageLanes > jobs_.runs.size();
  }

  void add(Effect& effect, const GrantedBirths& births) {
    const std::uint8_t emitter = births.emitter->index;
    const vm::Emitter& code = effect.program.emitters[emitter];
    const auto index = static_cast<std::uint16_t>(granted_++);
    births_ += births.count;

    std::uint32_t& open = effect.plans[emitter].births_job;
    BirthsJob* job = &jobs_.births[open];
    const bool joins = code.joins && !code.collides && births.count <= kMostJoining;
    const std::uint32_t substeps = code.substeps(
        step_value(storage_.instance_of(*births.emitter).step_values(0), vm::StepValue::Dt));
    if (joins && open < job_count_ && job->effect == &effect && job->emitter_index == emitter &&
        job->substeps == substeps && job->members < vm::kMaxMembers &&
        job->lanes + births.count <= code.lanes) {
      jobs_.granted[job->last].next = index;
    } else {
      // Nothing joins an older job after this, so an instance logs in order of birth.
      open = static_cast<std::uint32_t>(job_count_);
      job = new (&jobs_.births[job_count_++]) BirthsJob{&effect, emitter, index};
      job->substeps = substeps;
      if (!joins) job->lanes = code.lanes;  // so that nothing joins it
    }
    job->last = index;
    ++job->members;
    job->lanes += births.count;
  }

  void give_birth(Worker& worker, BirthsJob& job) const {
    const Effect& effect = *job.effect;
    const vm::Emitter& code = effect.program.emitters[job.emitter_index];
    const vm::Pools& pools = storage_.pools;
    const auto for_each_member = [&](auto visit) {
      for (std::size_t index = job.first, member = 0; index != GrantedBirths::kNone;
           index = jobs_.granted[index].next)
        visit(member++, jobs_.granted[index]);
    };
    for_each_member([&](std::size_t member, GrantedBirths& granted) {
      Instance& instance = storage_.instance_of(*granted.emitter);
      const Cohort& cohort = *granted.cohort;
      set_member(worker.members[member], effect, job.emitter_index, instance, *granted.emitter);
      worker.members[member].instance = granted.emitter->instance;
      worker.members[member].key = instance.key;
      worker.members[member].rank = static_cast<std::uint64_t>(&granted - jobs_.granted.data());
      worker.members[member].place = std::bit_cast<std::uint32_t>(cohort.place);
      const vm::Page* page =
          granted.page != vm::Block::None ? pools.get<vm::Page>(granted.page) : nullptr;
      vm::PageBirths& births = *new (&worker.births[member]) vm::PageBirths{
          .rows = page != nullptr ? vm::page_rows(pools, *page) : shared_rows(pools, cohort),
          .lane = page != nullptr ? page->count : cohort.pages.live,
          .shared = page == nullptr,
          .count = granted.count,
          .runs = {&jobs_.runs[granted.first_run], granted.runs},
          .first_id = granted.first_id,
          .bounds = &granted.bounds};
      for (std::uint32_t channel = 0; channel < code.channel_count(); ++channel)
        vm::prefetch_far(births.rows.row(channel) + births.lane, 1);
      if (!code.child) return;
      births.clock = clock_at(instance, effect.program, instance.stepped_to);
      births.wraps = clock_wraps(instance, effect.program);
    });

    job.output.begin(worker);
    worker.interpreter.bind(effect.program, job.emitter_index, effect.counts_of(worker.index));
    worker.interpreter.give_birth(
        {worker.members.data(), job.members}, worker.births.data(),
        step_.surroundings(storage_.instance_of(*jobs_.granted[job.first].emitter), code));
    job.output.finish(worker);

    for_each_member([&](std::size_t member, GrantedBirths& granted) {
      granted.survivors = worker.births[member].survivors;
      if (granted.page != vm::Block::None)
        pools.get<vm::Page>(granted.page)->count += granted.survivors;
    });
  }

  const Step& step_;
  WorldState& world_;
  Storage& storage_ = world_.storage;
  JobMerger& merger_;
  StepJobs& jobs_;
  std::size_t job_count_ = 0;
  std::size_t granted_ = 0;
  std::size_t runs_ = 0;
  std::size_t births_ = 0;
};

}  // namespace

void give_births(const Step& step, JobMerger& merger) {
  // A cycle of emitters takes a pass for each generation. A compiled effect ends well within this
  // many; the limit is for bytecode that was made some other way.
  constexpr std::uint32_t kMostPasses = vm::kMaxDepth + vm::kMaxEmitters;
  BirthScheduler scheduler(step, merger);
  step.world.scratch.forget_ranking();
  for (std::uint32_t pass = 0; merger.any_waiting(); ++pass) {
    for (std::uint32_t level = 0; level < merger.levels(); ++level) {
      merger.take_waiting(
          level, [&](EmitterState& emitter) { scheduler.admit(emitter, pass < kMostPasses); });
      scheduler.finish();
    }
  }
  step.world.scratch.forget_ranking();
}

}  // namespace mote
