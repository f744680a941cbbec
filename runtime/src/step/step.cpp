#include "runtime/src/step/step.hpp"

#include <algorithm>
#include <new>

#include "runtime/src/poses.hpp"
#include "runtime/src/segments.hpp"
#include "runtime/src/step/clock.hpp"
#include "runtime/src/step/nursery.hpp"

namespace mote {
namespace {

// In particles: what a job should have, what an instance costs besides its own, and the most that a
// segment has without being cut into pieces.
constexpr std::uint64_t kJobSize = 8192;
constexpr std::uint64_t kInstanceCost = 128;
constexpr std::uint64_t kLargestWhole = 2 * kJobSize;

// Nothing for a part that has got there already.
std::optional<double> time_to_go(const Stride& stride, double time) {
  if (time == stride.from) return stride.dt;
  return time < stride.to ? std::optional(stride.to - time) : std::nullopt;
}

bool takes_part(const Stride& stride, const Segment& segment) {
  return stride.segments == Stride::Segments::All ||
         stride.segments == (segment.awake ? Stride::Segments::Awake : Stride::Segments::Asleep);
}

class Step {
 public:
  // With a stride it replays the past; without, each instance has its own.
  Step(WorldState& world, const Stride* replayed, double dt, double share)
      : world_(world),
        replayed_(replayed),
        dt_(dt),
        share_(share),
        jobs_(*world.step_jobs),
        post_(world) {}

  void take(std::span<const vm::Block> instances) {
    const std::span<InstancesJob> jobs = make_jobs(instances);
    world_.workers.share(jobs.size(),
                         [&](Worker& worker, std::size_t index) { run(worker, jobs[index]); });
    for (InstancesJob& job : jobs) vm::release_pages(world_.pools, job.output.emptied);
    for (const InstancesJob& job : jobs) post_.deliver(job.output);
    for_each_left(jobs, [&](Instance& instance) {
      world_.for_each_segment(instance, [&](EmitterState& emitter, Segment& segment) {
        if (segment.put_off) cut(instance, emitter, segment);
        if (pieces_ >= StepJobs::kRound) finish_pieces();
      });
    });
    finish_pieces();
    for_each_left(jobs, [&](Instance& instance) {
      for (const vm::Block block : instance.emitters())
        tidy_segments(world_, world_.emitter(block));
    });
    give_births(world_, post_, replayed_ == nullptr);
  }

 private:
  [[nodiscard]] Stride stride_of(const Instance& instance) const {
    if (replayed_ != nullptr) return *replayed_;
    return {.from = instance.now,
            .dt = instance.paused ? 0 : dt_ * instance.time_scale,
            .source = instance.source_awake ? Stride::Source::Gives : Stride::Source::Idle,
            .segments = Stride::Segments::Awake};
  }

  // Where they are cut changes nothing but the speed.
  std::span<InstancesJob> make_jobs(std::span<const vm::Block> instances) {
    std::size_t count = 0;
    std::size_t first = 0;
    if (world_.workers.all().size() > 1) {
      const auto cost = [&](std::size_t index) {
        return world_.instances.at(instances[index])->workload + kInstanceCost;
      };
      std::uint64_t total = 0;
      for (std::size_t index = 0; index < instances.size(); ++index) total += cost(index);
      const std::uint64_t size = std::max(kJobSize, total / (StepJobs::kRound - 1) + 1);
      std::uint64_t sum = 0;
      for (std::size_t index = 0; index + 1 < instances.size(); ++index) {
        if ((sum += cost(index)) < size) continue;
        new (&jobs_.instances[count++]) InstancesJob{instances.subspan(first, index + 1 - first)};
        first = index + 1;
        sum = 0;
      }
    }
    new (&jobs_.instances[count++]) InstancesJob{instances.subspan(first)};
    return {jobs_.instances.data(), count};
  }

  template <class Visit>
  void for_each_left(std::span<const InstancesJob> jobs, Visit visit) const {
    for (const InstancesJob& job : jobs) {
      for (const vm::Block block : job.left_work ? job.instances : job.instances.first(0))
        visit(*world_.instances.at(block));
    }
  }

  // Each link from an instance to its particles is fetched a turn before the next is followed.
  void prefetch(std::span<const vm::Block> coming) const {
    const vm::Pools& pools = world_.pools;
    const auto first_emitter = [&](std::size_t ahead) {
      return &world_.emitter(world_.instances.at(coming[ahead])->emitters()[0]);
    };
    if (coming.size() <= 4) return;
    vm::prefetch_far(pools.get<Instance>(coming[4]), vm::grade_bytes(vm::Grade::Small));
    vm::prefetch_far(first_emitter(3), vm::kEmitterHeaderBytes + vm::kCacheLine);
    if (const vm::Block page = first_emitter(2)->segment.pages.last; page != vm::Block::None)
      vm::prefetch_far(pools.get<vm::Page>(page), 1);
    if (const vm::PageList& pages = first_emitter(1)->segment.pages;
        pages.last != vm::Block::None) {
      const vm::Block data = pools.get<vm::Page>(pages.last)->data;
      vm::prefetch_far(pools.get<float>(data), pages.live <= vm::kRowAlign
                                                   ? vm::grade_bytes(vm::Grade::Small)
                                                   : vm::grade_bytes(vm::Grade::Medium));
    }
  }

  void run(Worker& worker, InstancesJob& job) const {
    job.output.begin(worker.log);
    for (std::span<const vm::Block> coming = job.instances; !coming.empty();
         coming = coming.subspan(1)) {
      prefetch(coming);
      advance(worker, *world_.instances.at(coming[0]), job);
    }
    job.output.finish(worker.log);
  }

  void advance(Worker& worker, Instance& instance, InstancesJob& job) const {
    const Effect& effect = world_.effect_of(instance);
    const Stride stride = stride_of(instance);
    instance.stepped_to = stride.to;
    instance.workload = 0;
    if (instance.moving) move_poses(world_, instance, share_, stride.dt);
    const bool params_changed = std::exchange(instance.params_changed, false);
    if (params_changed) std::ranges::copy(instance.next_params(), instance.params().begin());

    const std::optional<double> source_dt = stride.source != Stride::Source::Idle
                                                ? time_to_go(stride, instance.source_time)
                                                : std::nullopt;
    StepClock clock(instance, effect.program, stride.dt, source_dt);
    for (bool first = true, last = false; !last; first = false) {
      vm::Tick tick = clock.next_tick();
      tick.detail = detail_share(instance);
      last = clock.finished();
      bool births_to_come = tick.spawning && clock_wraps(instance, effect.program);
      for (const vm::Block block : instance.emitters()) {
        EmitterState& emitter = world_.emitter(block);
        const vm::Emitter& code = effect.program.emitters[emitter.index];
        const Pose& pose = instance.poses()[code.pose];
        tick.speed = pose.speed;
        tick.screen_share = world_.views.count == 0
                                ? kNever
                                : world_.views.screen_share(pose.at.position) *
                                      instance.space.scale * instance.space.scale;
        worker.interpreter.bind(binding(effect, instance, emitter, worker.index));
        if (first && params_changed) worker.interpreter.setup();
        births_to_come = worker.interpreter.tick(tick) || births_to_come;
        if (!last) continue;
        for (Segment* segment = &emitter.segment; segment != nullptr;
             segment = world_.next(*segment))
          update(worker, instance, code, *segment, stride, job);
        job.left_work = job.left_work || emitter.segment.next != vm::Block::None;
      }
      if (source_dt) instance.births_to_come = births_to_come;
      if (stride.source == Stride::Source::Skips) worker.log.clear();
    }
  }

  void update(Worker& worker, Instance& instance, const vm::Emitter& code, Segment& segment,
              const Stride& stride, InstancesJob& job) const {
    const std::optional<double> dt =
        takes_part(stride, segment) ? time_to_go(stride, segment.time) : std::nullopt;
    if (!dt) return;
    worker.advanced += segment.pages.live;
    segment.bounds = {};
    if (segment.pages.live > kLargestWhole) {
      segment.put_off = job.left_work = true;
      return;
    }
    segment.time = stride.to;
    if (segment.pages.first == vm::Block::None) return;
    instance.workload += static_cast<std::uint32_t>(segment.pages.live);
    const Tally tally(world_, segment);
    const SegmentSurroundings surroundings(world_, replayed_ == nullptr, instance, code, segment);
    segment.bounds = worker.interpreter.update(world_.pools, segment.pages, static_cast<float>(*dt),
                                               surroundings.around, job.output.emptied);
  }

  // Into whole runs of pages, counted from the newest.
  void cut(const Instance& instance, EmitterState& emitter, Segment& segment) {
    const vm::Emitter& code = world_.effect_of(instance).program.emitters[emitter.index];
    const Stride stride = stride_of(instance);
    const auto dt = static_cast<float>(time_to_go(stride, segment.time).value_or(0));
    const std::uint64_t pages =
        vm::kPagesInRun * (1 + segment.pages.live / (StepJobs::kRound * kJobSize / 2));
    // What a page logs must follow what older pages did, whatever the size of a page. Otherwise the
    // newest go first: drawing ended with them, and will start with the oldest, so both are cached.
    const bool newest_first = !code.emits && !instance.reports_hits && world_.rooms.count() == 0;
    segment.put_off = false;
    segment.time = stride.to;
    const Tally tally(world_, segment);
    const std::size_t first = pieces_;
    while (segment.pages.first != vm::Block::None) {
      const bool takes_the_rest = pieces_ + 1 - first == StepJobs::kRound;
      new (&jobs_.pages[pieces_++])
          PagesJob{&emitter, &segment, dt, newest_first,
                   vm::cut_newest(world_.pools, segment.pages, takes_the_rest ? kNoLimit : pages)};
    }
    if (!newest_first) std::reverse(&jobs_.pages[first], jobs_.pages.data() + pieces_);
  }

  void finish_pieces() {
    const std::span<PagesJob> pieces(jobs_.pages.data(), std::exchange(pieces_, 0));
    const bool alone = world_.workers.all().size() == 1;
    world_.workers.share(pieces.size(), [&](Worker& worker, std::size_t index) {
      PagesJob& piece = pieces[index];
      Instance& instance = world_.instance_of(*piece.emitter);
      const Effect& effect = world_.effect_of(instance);
      const SegmentSurroundings surroundings(world_, replayed_ == nullptr, instance,
                                             effect.program.emitters[piece.emitter->index],
                                             *piece.segment);
      const vm::Block upcoming =
          alone && index + 1 < pieces.size() ? pieces[index + 1].pages.first : vm::Block::None;
      piece.output.begin(worker.log);
      worker.interpreter.bind(binding(effect, instance, *piece.emitter, worker.index));
      piece.bounds = worker.interpreter.update(world_.pools, piece.pages, piece.dt,
                                               surroundings.around, piece.output.emptied, upcoming);
      piece.output.finish(worker.log);
    });
    for (PagesJob& piece : pieces) {
      Segment& segment = *piece.segment;
      const Tally tally(world_, segment);
      if (piece.newest_first) std::swap(segment.pages, piece.pages);
      vm::splice_pages(world_.pools, segment.pages, piece.pages);
      segment.bounds.add(piece.bounds);
      vm::release_pages(world_.pools, piece.output.emptied);
    }
    for (const PagesJob& piece : pieces) post_.deliver(piece.output);
  }

  WorldState& world_;
  const Stride* replayed_;
  double dt_;
  double share_;
  StepJobs& jobs_;
  Post post_;
  std::size_t pieces_ = 0;
};

}  // namespace

double detail_share(const Instance& instance) {
  const auto [full, none] = instance.detail;
  if (!(instance.view_distance > full) || none == kEndless) return 1;
  return instance.view_distance < none ? double{none - instance.view_distance} / (none - full) : 0;
}

void step_instances(WorldState& world, std::span<const vm::Block> instances, double dt,
                    double share) {
  Step(world, nullptr, dt, share).take(instances);
}

void replay(WorldState& world, Instance& instance, const Stride& stride, int steps) {
  const vm::Block block = world.instances.block_of(instance);
  Stride part = {stride.from, stride.dt / steps, stride.from, stride.source, stride.segments};
  for (int taken = 1; taken <= steps; ++taken) {
    part.from = part.to;
    part.to = taken == steps ? stride.to : part.from + part.dt;
    Step(world, &part, 0, 0).take({&block, 1});
  }
}

}  // namespace mote
