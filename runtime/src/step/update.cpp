#include "runtime/src/step/update.hpp"

#include <algorithm>
#include <bit>
#include <new>

#include "runtime/src/step/far_particles.hpp"
#include "runtime/src/storage/cohorts.hpp"

namespace mote {
namespace {

// In particles: what a piece should have, and the most that a cohort has without being cut.
constexpr std::uint64_t kPieceSize = 8192;
constexpr std::uint64_t kLargestWhole = 2 * kPieceSize;

// Followers read their parents as the step leaves them, so each generation takes a later turn.
std::uint32_t turn_of(const vm::Emitter& code) { return code.follows ? code.level : 0; }

class Updater {
 public:
  Updater(const Step& step, JobMerger& merger)
      : step_(step),
        storage_(step.world.storage),
        workers_(step.world.workers),
        jobs_(step.world.scratch.jobs->pages),
        merger_(merger) {}

  // Returns the last turn that any effect has.
  std::uint32_t add_shared_pages(std::uint32_t turn) {
    std::uint32_t last = 0;
    storage_.effects.for_each([&](Effect& effect) {
      if (effect.playing == 0 || turn > effect.program.last_follower) return;
      last = std::max(last, effect.program.last_follower);
      for (std::size_t index = 0; index < effect.plans.size(); ++index) {
        if (effect.program.last_follower != 0 && turn_of(effect.program.emitters[index]) != turn)
          continue;
        effect.plans[index].crowd.for_each_page(storage_.pools, [&](SharedPage& page, vm::Block) {
          if (!std::exchange(page.due, false)) return;
          new (&jobs_[count_++]) PagesJob{&effect, static_cast<std::uint16_t>(index), &page};
          if (count_ >= StepJobs::kRound) finish();
        });
      }
    });
    return last;
  }

  // Takes a list of emitters, and puts those whose turn is yet to come in `later`.
  void add_listed(vm::Block first, std::uint32_t turn) {
    while (first != vm::Block::None) {
      EmitterState& emitter = storage_.emitter(first);
      const vm::Block block =
          std::exchange(first, std::exchange(emitter.next_left, vm::Block::None));
      const vm::Program& program = storage_.effect_of(storage_.instance_of(emitter)).program;
      if (program.last_follower == 0 || turn_of(program.emitters[emitter.index]) == turn) {
        add_cohorts(emitter);
      } else {
        (later == vm::Block::None ? later : storage_.emitter(last_later_).next_left) = block;
        last_later_ = block;
      }
    }
  }

  vm::Block later = vm::Block::None;

  void add_cohorts(EmitterState& emitter) {
    const Instance& instance = storage_.instance_of(emitter);
    const Stride stride = step_.stride_of(instance);
    // In a live step, the first phase has seen to a first cohort that has no pages of its own.
    const bool skips_first =
        step_.replayed == nullptr && emitter.cohort.pages.first == vm::Block::None;
    for (Cohort* cohort = skips_first ? storage_.next(emitter.cohort) : &emitter.cohort;
         cohort != nullptr; cohort = storage_.next(*cohort)) {
      const std::optional<double> dt = stride.time_to_go(*cohort);
      if (!dt) continue;
      workers_.first().advanced += cohort->pages.live;
      cohort->time = stride.to;
      if (reaches_far(cohort->bounds))
        make_up_for_rounding(storage_, emitter, *cohort, static_cast<float>(*dt));
      cohort->bounds = {};
      if (cohort->shares()) {
        replay_tenant(emitter, static_cast<float>(*dt));
      } else {
        cut(emitter, *cohort, static_cast<float>(*dt));
      }
      if (count_ >= StepJobs::kRound) finish();
    }
  }

  void finish() {
    const std::span<PagesJob> jobs(jobs_.data(), std::exchange(count_, 0));
    const bool alone = workers_.all().size() == 1;
    workers_.share(jobs.size(), [&](Worker& worker, std::size_t index) {
      PagesJob& job = jobs[index];
      const PagesJob* next = alone && index + 1 < jobs.size() ? &jobs[index + 1] : nullptr;
      job.output.begin(worker);
      worker.interpreter.bind(job.effect->program, job.emitter_index,
                              job.effect->counts_of(worker.index));
      job.shared != nullptr ? update_shared(worker, job, next) : update_own(worker, job, next);
      job.output.finish(worker);
    });
    for (PagesJob& job : jobs) {
      merger_.deliver(job.output);
      if (job.shared != nullptr) continue;
      Cohort& cohort = *job.cohort;
      const Tally tally(storage_, cohort);
      if (job.newest_first) std::swap(cohort.pages, job.pages);
      vm::splice_pages(storage_.pools, cohort.pages, job.pages);
      cohort.bounds.add(job.bounds);
      vm::release_pages(storage_.pools, job.output.emptied);
    }
  }

 private:
  void seat(vm::Member& member, const Effect& effect, EmitterState& emitter, const Cohort& cohort,
            bool large = false) const {
    Instance& instance = storage_.instance_of(emitter);
    set_member(member, effect, emitter.index, instance, emitter);
    member.instance = emitter.instance;
    if (effect.program.emitters[emitter.index].reads_instance_key) member.key = instance.key;
    member.place = std::bit_cast<std::uint32_t>(cohort.place);
    if (ranks_all_ || effect.program.emitters[emitter.index].collides || effect.program.tells)
      member.rank = LogRank::of_update(instance, emitter.index, large);
  }

  // A large cohort goes in whole runs of pages, counted from the newest.
  void cut(EmitterState& emitter, Cohort& cohort, float dt) {
    const Instance& instance = storage_.instance_of(emitter);
    Effect& effect = storage_.effect_of(instance);
    const bool large = cohort.pages.live > kLargestWhole;
    const std::uint64_t pages =
        vm::kPagesInRun * (1 + cohort.pages.live / (StepJobs::kRound * kPieceSize / 2));
    // What a page logs must follow what older pages did, whatever the size of a page. Otherwise the
    // newest go first: drawing ended with them, and will start with the oldest, so both are cached.
    const bool newest_first = !effect.program.emitters[emitter.index].emits &&
                              !effect.program.tells && !instance.reports_hits &&
                              storage_.scenery.rooms.count() == 0;
    const Tally tally(storage_, cohort);
    const std::size_t first = count_;
    while (cohort.pages.first != vm::Block::None) {
      const bool takes_the_rest = !large || count_ + 1 - first == StepJobs::kRound;
      new (&jobs_[count_++])
          PagesJob{&effect,
                   emitter.index,
                   nullptr,
                   &emitter,
                   &cohort,
                   dt,
                   large,
                   newest_first,
                   takes_the_rest ? std::exchange(cohort.pages, {})
                                  : vm::cut_newest(storage_.pools, cohort.pages, pages)};
    }
    if (!newest_first) std::reverse(jobs_.data() + first, jobs_.data() + count_);
  }

  void update_own(Worker& worker, PagesJob& job, const PagesJob* next) const {
    vm::Member own{};
    seat(own, *job.effect, *job.emitter, *job.cohort, job.large);
    job.bounds = worker.interpreter.update(
        own, storage_.pools, job.pages, job.dt,
        step_.surroundings(storage_.instance_of(*job.emitter),
                           job.effect->program.emitters[job.emitter_index]),
        job.output.emptied, next != nullptr ? next->pages.first : vm::Block::None);
  }

  static void describe(vm::Tenant& tenant, EmitterState& emitter) {
    Cohort& cohort = emitter.cohort;
    tenant.first = cohort.first_lane;
    tenant.count = static_cast<std::uint16_t>(cohort.pages.live);
    tenant.room = emitter.moves ? emitter.coming : 0;
    tenant.moves = emitter.moves && cohort.pages.live != 0;
    tenant.dt = emitter.dt;
    tenant.bounds = &cohort.bounds;
  }

  void take_results(Cohort& cohort, const vm::Tenant& tenant) const {
    count_live(storage_, cohort.place.room, std::uint64_t{tenant.count} - cohort.pages.live);
    cohort.pages.live = tenant.count;
  }

  void update_alone(Worker& worker, const Effect& effect, EmitterState& emitter,
                    vm::Tenant& tenant) const {
    vm::Member own{};
    seat(own, effect, emitter, emitter.cohort);
    worker.interpreter.update(
        own, storage_.pools.get<SharedPage>(emitter.cohort.shared_page)->rows(storage_.pools),
        tenant,
        step_.surroundings(storage_.instance_of(emitter), effect.program.emitters[emitter.index]));
    tenant.moves = false;
  }

  // The page's other tenants are not touched.
  void replay_tenant(EmitterState& emitter, float dt) {
    Worker& worker = workers_.first();
    Effect& effect = storage_.effect_of(storage_.instance_of(emitter));
    vm::Tenant tenant{};
    describe(tenant, emitter);
    tenant.dt = dt;
    if (tenant.count != 0) {
      JobOutput output;
      output.begin(worker);
      worker.interpreter.bind(effect.program, emitter.index, effect.counts_of(worker.index));
      update_alone(worker, effect, emitter, tenant);
      output.finish(worker);
      merger_.deliver(output);
      take_results(emitter.cohort, tenant);
    }
    if (tenant.count == 0)
      storage_.crowd_of(emitter).remove_oldest(storage_.pools, storage_.block_of(emitter), 0);
  }

  void update_shared(Worker& worker, const PagesJob& job, const PagesJob* next) const {
    const vm::Pools& pools = storage_.pools;
    const Effect& effect = *job.effect;
    const vm::Emitter& code = effect.program.emitters[job.emitter_index];
    SharedPage& page = *job.shared;
    const std::span<vm::Tenant> tenants(worker.tenants.data(), page.count);
    std::size_t members = 0;
    float first_dt = 0;
    for (std::size_t index = 0; index < tenants.size(); ++index) {
      EmitterState& emitter = storage_.emitter(page.cohorts[index]);
      vm::Tenant& tenant = tenants[index];
      describe(tenant, emitter);
      if (emitter.moves && tenant.count == 0) emitter.cohort.bounds = {};
      if (!tenant.moves) continue;
      worker.advanced += tenant.count;
      if (reaches_far(emitter.cohort.bounds))
        make_up_for_rounding(storage_, emitter, emitter.cohort, tenant.dt);
      if (members == 0) first_dt = tenant.dt;
      if (code.joins && !code.collides &&
          (tenant.dt == first_dt || code.substeps(tenant.dt) == code.substeps(first_dt))) {
        seat(worker.members[members++], effect, emitter, emitter.cohort);
      } else {
        update_alone(worker, effect, emitter, tenant);
      }
    }
    std::span<const std::byte> upcoming;
    if (next != nullptr && next->shared != nullptr) {
      for (const vm::Block tenant : next->shared->tenants())
        vm::prefetch_far(pools.get<EmitterState>(tenant), EmitterState::kBytes);
      upcoming = {pools.get<std::byte>(next->shared->data), pools.bytes_of(next->shared->data)};
    }
    worker.interpreter.update(
        {worker.members.data(), members}, page.rows(pools), tenants,
        step_.surroundings(storage_.instance_of(storage_.emitter(page.cohorts[0])), code),
        upcoming);

    std::uint16_t count = 0;
    std::uint16_t held = 0;
    for (std::size_t index = 0; index < tenants.size(); ++index) {
      const vm::Tenant& tenant = tenants[index];
      EmitterState& emitter = storage_.emitter(page.cohorts[index]);
      Cohort& cohort = emitter.cohort;
      cohort.first_lane = tenant.first;
      cohort.held_lanes = static_cast<std::uint8_t>(tenant.room);
      if (std::exchange(emitter.moves, false)) {
        take_results(cohort, tenant);
        if (tenant.count == 0) cohort.shared_page = vm::Block::None;
      }
      if (cohort.shares()) page.cohorts[count++] = page.cohorts[index];
      held += tenant.room;
    }
    page.count = count;
    page.used = page.held = held;
  }

  const Step& step_;
  Storage& storage_;
  const Workers& workers_;
  std::span<PagesJob> jobs_;
  JobMerger& merger_;
  bool ranks_all_ = step_.order_shows();
  std::size_t count_ = 0;
  vm::Block last_later_ = vm::Block::None;
};

}  // namespace

void update_pages(const Step& step, std::span<const SourcesJob> sources, JobMerger& merger) {
  WorldState& world = step.world;
  Updater updater(step, merger);
  const std::uint32_t last_turn = step.replayed == nullptr ? updater.add_shared_pages(0) : 0;
  for (const SourcesJob& job : sources) updater.add_listed(job.first_left, 0);
  updater.finish();
  for (std::uint32_t turn = 1; turn <= last_turn || updater.later != vm::Block::None; ++turn) {
    if (turn <= last_turn) updater.add_shared_pages(turn);
    updater.add_listed(std::exchange(updater.later, vm::Block::None), turn);
    updater.finish();
  }
  if (step.replayed != nullptr) return;
  world.storage.effects.for_each([&](Effect& effect) {
    for (EmitterPlan& plan : effect.plans) plan.crowd.shrink(world.storage.pools);
  });
}

}  // namespace mote
