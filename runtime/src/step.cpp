#include "runtime/src/step.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/src/step_clock.hpp"

namespace mote {
namespace {

constexpr double kPrewarmStepsPerSecond = 30;

class Step {
 public:
  Step(WorldState& world, double dt) : world_(world), dt_(dt) { world.log.clear(); }

  void advance(Instance& instance) {
    Effect& effect = world_.effects.at(instance.effect);
    const bool params_changed = std::exchange(instance.params_changed, false);
    if (params_changed) std::ranges::copy(instance.next_params(), instance.params().begin());
    const vm::BatchRef first_batch = world_.log.end();

    StepClock clock(instance, effect.program, dt_, {world_.views.data(), world_.view_count});
    vm::Interpreter& interpreter = world_.interpreter;
    for (bool first = true, last = false; !last; first = false) {
      const vm::Tick tick = clock.next_tick();
      last = clock.finished();
      instance.births_to_come = effect.program.loop && !instance.stopped;
      for (const vm::Block block : instance.emitters()) {
        EmitterState& emitter = world_.emitter(block);
        interpreter.bind(binding(effect, instance, emitter));
        if (first && params_changed) interpreter.setup();
        if (interpreter.tick(tick)) instance.births_to_come = true;
        if (!last) continue;
        if (effect.program.emitters[emitter.index].local)
          emitter.segment.anchor = instance.position;
        interpreter.update(world_.pools, emitter.segment.pages, static_cast<float>(dt_));
      }
    }
    post_batches(instance, first_batch);
  }

  void give_births() {
    // A cycle of emitters takes a pass for each generation. A compiled effect ends well within
    // this many; the limit is for bytecode that was made some other way.
    constexpr std::uint32_t kMostPasses = vm::kMaxDepth + vm::kMaxEmitters;
    for (std::uint32_t pass = 0; waiting_count_ != 0; ++pass) {
      for (std::uint32_t level = 0; level < levels_; ++level) {
        for (vm::Block block = std::exchange(waiting_[level], {}).first;
             block != vm::Block::None;) {
          EmitterState& emitter = world_.emitter(block);
          block = std::exchange(emitter.next_waiting, vm::Block::None);
          --waiting_count_;
          give_birth(emitter, pass < kMostPasses);
        }
      }
    }
  }

 private:
  struct WaitingList {
    vm::Block first = vm::Block::None;
    vm::Block last = vm::Block::None;
  };

  // Posts the batches from `first` on, all of which `instance` logged.
  void post_batches(Instance& instance, vm::BatchRef first) {
    const vm::Program& program = world_.effects.at(instance.effect).program;
    for (vm::BatchRef batch = first; batch != world_.log.end(); batch = world_.log.after(batch)) {
      const std::uint16_t target = world_.log.at(batch).target;
      const vm::Block block = instance.emitters()[target];
      vm::BirthQueue& queue = world_.emitter(block).queue;
      if (queue.count() == 0) add_waiting(block, program.emitters[target].level);
      queue.post(world_.log, batch);
    }
  }

  void add_waiting(vm::Block emitter, std::uint32_t level) {
    WaitingList& list = waiting_[level];
    (list.last == vm::Block::None ? list.first : world_.emitter(list.last).next_waiting) = emitter;
    list.last = emitter;
    levels_ = std::max(levels_, level + 1);
    ++waiting_count_;
  }

  void give_birth(EmitterState& emitter, bool admit) {
    Instance& instance = *world_.pools.get<Instance>(emitter.instance);
    Effect& effect = world_.effects.at(instance.effect);
    const vm::Emitter& code = effect.program.emitters[emitter.index];
    vm::PageList& pages = emitter.segment.pages;
    vm::BirthQueue queue = std::exchange(emitter.queue, {});

    std::uint64_t wanted = admit ? queue.count() : 0;
    if (code.capacity != vm::kNoCapacity) wanted = std::min(wanted, code.capacity - pages.live);
    const vm::Grant room = vm::grant(world_.pools, pages, code.channel_count(), wanted);
    vm::add_saturating(effect.counts[emitter.index].dropped, queue.count() - room.count);

    const vm::BatchRef first_batch = world_.log.end();
    world_.interpreter.bind(binding(effect, instance, emitter));
    world_.interpreter.give_birth(world_.pools, pages, room, queue,
                                  {emitter.births, instance.clock});
    emitter.births += room.count;
    post_batches(instance, first_batch);
  }

  WorldState& world_;
  double dt_;
  std::array<WaitingList, vm::kMaxEmitters> waiting_;  // by level
  std::uint32_t levels_ = 0;
  std::uint32_t waiting_count_ = 0;
};

// Runs the instance alone, and at rest where it was played.
void prewarm(WorldState& world, Instance& instance, double seconds) {
  const glm::dvec3 destination = std::exchange(instance.destination, instance.position);
  const auto steps = static_cast<int>(std::ceil(seconds * kPrewarmStepsPerSecond));
  for (int i = 0; i < steps; ++i) {
    Step step(world, seconds / steps);
    step.advance(instance);
    step.give_births();
  }
  instance.destination = destination;
}

bool finished(const WorldState& world, Instance& instance) {
  return !instance.births_to_come && std::ranges::all_of(instance.emitters(), [&](vm::Block block) {
    return world.emitter(block).segment.pages.live == 0;
  });
}

}  // namespace

void step_world(WorldState& world, double dt) {
  Instances& instances = world.instances;
  // Instances that have not started are the latest played.
  Instance* newest_started = instances.last();
  while (newest_started != nullptr && !newest_started->started) {
    newest_started = instances.previous(*newest_started);
  }
  for (Instance* fresh = newest_started != nullptr ? instances.next(*newest_started)
                                                   : instances.first();
       fresh != nullptr; fresh = instances.next(*fresh)) {
    fresh->started = true;
    prewarm(world, *fresh, world.effects.at(fresh->effect).program.prewarm);
  }

  Step step(world, dt);
  for (Instance* each = instances.first(); each != nullptr; each = instances.next(*each)) {
    step.advance(*each);
  }
  step.give_births();

  for (Instance* next = instances.first(); next != nullptr;) {
    Instance& instance = *std::exchange(next, instances.next(*next));
    if (finished(world, instance)) instances.destroy(instance, world.effects.at(instance.effect));
  }
}

}  // namespace mote
