#include "runtime/src/step/sources.hpp"

#include <algorithm>
#include <atomic>
#include <new>

#include "runtime/src/poses.hpp"
#include "runtime/src/step/clock.hpp"

namespace mote {
namespace {

// Instances tick together up to each multiple of this in the line, wherever jobs are cut. So the
// log has one order on any number of threads. So few stay in the L1 cache from stream to stream.
constexpr std::size_t kTroop = 32;
static_assert(kTroop <= vm::kMaxMembers);

// One instance's source on its way through the step.
struct Source {
  Source(Instance& own, const vm::Program& program, const Stride& own_stride,
         std::optional<double> dt, bool new_params)
      : instance(own),
        stride(own_stride),
        clock(own, program, own_stride.dt, dt),
        ticks(dt.has_value()),
        params_changed(new_params) {}

  Instance& instance;
  Stride stride;
  StepClock clock;
  vm::Tick tick;
  bool ticks;  // or else sits the step out
  bool params_changed;
  bool births_to_come = false;
};

// Some instances of one effect.
class Troop {
 public:
  Troop(const Step& step, Worker& worker, SourcesJob& job)
      : step_(step), world_(step.world), worker_(worker), job_(job) {}

  // Takes up to `most` from the front of `rest`, and returns how many.
  std::size_t advance(std::span<const vm::Block> rest, std::size_t most) {
    const std::uint32_t effect = world_.instances.at(rest[0])->effect;
    effect_ = &world_.effects.at(effect);
    const std::size_t bytes = std::min(effect_->packed_bytes, vm::grade_bytes(vm::Grade::Medium));
    for (count_ = 0; count_ < std::min(most, rest.size()); ++count_) {
      Instance& instance = *world_.instances.at(rest[count_]);
      if (instance.effect != effect) break;
      if (count_ + kAhead < rest.size())
        vm::prefetch_far(world_.instances.at(rest[count_ + kAhead]), bytes);
      begin(instance);
    }
    const std::size_t taken = count_;
    set_up();
    for (std::uint32_t round = 0; count_ != 0; ++round) tick(round);
    return taken;
  }

 private:
  static constexpr std::size_t kAhead = 4;

  [[nodiscard]] std::span<Source* const> ticking() const { return {ticking_.data(), count_}; }
  [[nodiscard]] EmitterState& emitter_of(const Source& source, std::size_t index) const {
    return world_.emitter(source.instance.emitters()[index]);
  }
  void bind(std::size_t index) const {
    worker_.interpreter.bind(effect_->program, static_cast<std::uint16_t>(index),
                             effect_->counts_of(worker_.index));
  }

  void begin(Instance& instance) {
    const Stride stride = step_.stride_of(instance);
    instance.stepped_to = stride.to;
    if (instance.moving) move_poses(world_, instance, step_.share, stride.dt);
    const bool params_changed = std::exchange(instance.params_changed, false);
    if (params_changed) std::ranges::copy(instance.next_params(), instance.params().begin());
    ticking_[count_] = &sources_[count_].emplace(instance, effect_->program, stride,
                                                 stride.source != Stride::Source::Idle
                                                     ? stride.time_to_go(instance.source_time)
                                                     : std::nullopt,
                                                 params_changed);
    any_params_changed_ = any_params_changed_ || params_changed;
  }

  void set_up() {
    if (!std::exchange(any_params_changed_, false)) return;
    for (std::size_t index = 0; index < effect_->plans.size(); ++index) {
      std::size_t members = 0;
      for (Source* source : ticking()) {
        if (!source->params_changed) continue;
        EmitterState& emitter = emitter_of(*source, index);
        emitter.over = false;
        worker_.members[members++] = member_of(*effect_, source->instance, emitter);
      }
      if (!effect_->program.emitters[index].sets_up) continue;
      bind(index);
      worker_.interpreter.setup({worker_.members.data(), members});
    }
  }

  // Most steps have one tick. Those that have more stay for another round.
  void tick(std::uint32_t round) {
    const vm::Program& program = effect_->program;
    for (Source* source : ticking()) {
      source->tick = source->clock.next_tick();
      source->tick.detail = detail_share(source->instance);
      source->births_to_come = source->tick.spawning && clock_wraps(source->instance, program);
    }
    for (std::size_t index = 0; index < program.emitters.size(); ++index)
      tick_emitter(index, std::min(round, LogRank::kLastTick - 1));
    if (ticking_[0]->stride.source == Stride::Source::Skips) worker_.log.clear();

    std::size_t left = 0;
    for (Source* source : ticking()) {
      if (source->ticks) source->instance.births_to_come = source->births_to_come;
      if (!source->clock.finished()) ticking_[left++] = source;
    }
    count_ = left;
  }

  void tick_emitter(std::size_t index, std::uint32_t round) {
    const vm::Emitter& code = effect_->program.emitters[index];
    const bool has_stream = !code.stream(vm::Stream::Tick).empty();
    std::array<std::pair<Source*, EmitterState*>, kTroop> ticked;
    std::size_t members = 0;
    for (Source* source : ticking()) {
      EmitterState& emitter = emitter_of(*source, index);
      if (!has_stream ||
          (emitter.over && (code.ticks_only_births || (!code.child && is_empty(emitter))))) {
        if (source->clock.finished()) list_segments(*source, emitter, 0);
        continue;
      }
      Instance& instance = source->instance;
      vm::Member& member = worker_.members[members] = member_of(*effect_, instance, emitter);
      member.key = instance.key;
      member.rank =
          LogRank::of_tick(instance, source->clock.finished() ? LogRank::kLastTick : round, index);
      worker_.ticking[members] = {&source->tick,
                                  code.reads_speed ? instance.poses()[code.pose].speed : 0,
                                  code.reads_screen ? screen_share(instance, code) : 0};
      ticked[members++] = {source, &emitter};
    }
    if (members == 0) return;
    bind(index);
    worker_.interpreter.tick({worker_.members.data(), members}, worker_.ticking.data());

    const bool may_end = code.ends_for_good && !effect_->program.loop;
    for (std::size_t member = 0; member < members; ++member) {
      const auto [source, emitter] = ticked[member];
      const vm::Ticking& result = worker_.ticking[member];
      source->births_to_come = source->births_to_come || result.births_to_come;
      if (source->tick.spawning)
        emitter->over = may_end && !result.births_to_come && !source->instance.looping;
      if (source->clock.finished()) list_segments(*source, *emitter, result.births);
    }
  }

  static bool is_empty(const EmitterState& emitter) {
    return emitter.segment.pages.live == 0 && emitter.segment.next == vm::Block::None;
  }

  [[nodiscard]] double screen_share(Instance& instance, const vm::Emitter& code) const {
    if (world_.views.count == 0) return kNever;
    return world_.views.screen_share(instance.poses()[code.pose].at.position) *
           instance.space.scale * instance.space.scale;
  }

  // A shared page is marked as due. The rest is left to the next phase, which lists its own jobs.
  void list_segments(const Source& source, EmitterState& emitter, std::uint64_t births) {
    Segment& first = emitter.segment;
    const bool left = first.pages.first != vm::Block::None || step_.replayed != nullptr;
    if (const std::optional<double> dt = source.stride.time_to_go(first); dt && !left) {
      first.time = source.stride.to;
      first.bounds = {};
      if (first.shares()) {
        const std::uint32_t most = effect_->plans[emitter.index].crowd.most_lanes();
        emitter.moves = true;
        emitter.dt = static_cast<float>(*dt);
        emitter.coming = static_cast<std::uint8_t>(
            births <= most - std::min(most, first.pages.live) ? births : 0);
        const std::atomic_ref due(world_.pools.get<SharedPage>(first.shared_page)->due);
        if (!due.load(std::memory_order_relaxed)) due.store(true, std::memory_order_relaxed);
      }
    }
    if (!left && first.next == vm::Block::None) return;
    job_.has_segments = job_.has_segments || first.next != vm::Block::None;
    const vm::Block block = source.instance.emitters()[emitter.index];
    (job_.last_left == vm::Block::None ? job_.first_left
                                       : world_.emitter(job_.last_left).next_left) = block;
    job_.last_left = block;
  }

  const Step& step_;
  WorldState& world_;
  Worker& worker_;
  SourcesJob& job_;
  Effect* effect_ = nullptr;
  std::array<std::optional<Source>, kTroop> sources_;
  std::array<Source*, kTroop> ticking_;  // those that have ticks left
  std::size_t count_ = 0;
  bool any_params_changed_ = false;
};

}  // namespace

std::span<const SourcesJob> advance_sources(const Step& step,
                                            std::span<const vm::Block> instances) {
  const Workers& workers = step.world.workers;
  auto& all = step.world.step_jobs->sources;
  const std::size_t troops = instances.size() / kTroop + 1;
  const std::size_t each = kTroop * (workers.all().size() == 1 ? troops : troops / all.size() + 1);
  const std::span<SourcesJob> jobs(all.data(), (instances.size() + each - 1) / each);
  workers.share(jobs.size(), [&](Worker& worker, std::size_t index) {
    const std::span<const vm::Block> rest = instances.subspan(index * each);
    SourcesJob& job = *new (&jobs[index]) SourcesJob{rest.first(std::min(each, rest.size()))};
    Troop troop(step, worker, job);
    job.output.begin(worker.log);
    for (std::size_t done = 0; done < job.instances.size();)
      done += troop.advance(job.instances.subspan(done), kTroop - done % kTroop);
    job.output.finish(worker.log);
  });
  return jobs;
}

}  // namespace mote
