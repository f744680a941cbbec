#include "runtime/src/step/flashes.hpp"

#include <bit>

#include "runtime/src/step/remains.hpp"

namespace mote {
namespace {

// In one afterimage. A ribbon breaks between two.
constexpr std::uint32_t kMostFlashes = 128;

// Keeps the remains in the emitter's queue, and leaves only the flashes there.
void take_remains(const Step& step, const Instance& instance, EmitterState& emitter) {
  keep_remains(step, instance, emitter);
  const vm::BirthLog& log = step.world.workers.first().flashes;
  vm::Batch* last = nullptr;
  for (vm::BatchRef at = std::exchange(emitter.queued, vm::BatchRef::None);
       at != vm::BatchRef::None;) {
    vm::Batch& logged = log.at(at);
    const vm::BatchRef own = std::exchange(at, logged.link());
    if (logged.kind == vm::BatchKind::Remains) continue;
    last == nullptr ? void(emitter.queued = own) : last->set_link(own);
    last = &logged;
    last->set_link(vm::BatchRef::None);
  }
}

void recall(WorldState& world, Instance& instance, EmitterState& emitter) {
  Worker& worker = world.workers.first();
  const Effect& effect = world.storage.effect_of(instance);
  const vm::Emitter& code = effect.program.emitters[emitter.index];
  const vm::BatchRef first = std::exchange(emitter.queued, vm::BatchRef::None);
  std::uint64_t left = 0;
  for (vm::BatchRef at = first; at != vm::BatchRef::None; at = worker.flashes.at(at).link())
    left += worker.flashes.at(at).count;

  vm::Member member{};
  set_member(member, effect, emitter.index, instance, emitter);
  member.instance = emitter.instance;
  member.key = instance.key;
  const vm::Surroundings around = {.scene = &world.scenery.colliders.scene(), .catching_up = true};
  worker.interpreter.bind(effect.program, emitter.index, effect.counts_of(worker.index));
  // A trail's pages are short, and how short must not show in a frame.
  const std::uint32_t most =
      code.trail.slots != 0 ? vm::kTickLanes : std::min(kMostFlashes, code.lanes);
  Afterimage* kept = nullptr;
  for (vm::BatchRef at = first; at != vm::BatchRef::None; at = worker.flashes.at(at).link()) {
    vm::Batch& logged = worker.flashes.at(at);
    const auto place = std::bit_cast<Place>(logged.source);
    vm::Bounds bounds;
    const auto [rows, count] = worker.interpreter.recall_flashes(member, logged, around, bounds);
    for (std::uint32_t done = 0; done < count;) {
      if (kept == nullptr || kept->emitter().cohort.pages.live == kept->stride ||
          kept->emitter().cohort.place != place) {
        kept =
            world.afterimages.add(effect, instance, emitter,
                                  static_cast<std::uint32_t>(std::min<std::uint64_t>(left, most)));
        if (kept == nullptr) return;
      }
      Cohort& cohort = kept->emitter().cohort;
      const std::uint32_t more = std::min(count - done, kept->stride - cohort.pages.live);
      for (std::uint32_t channel = 0; channel < code.channel_count(); ++channel)
        std::copy_n(rows.row(channel) + done, more, kept->rows().row(channel) + cohort.pages.live);
      cohort.place = place;
      cohort.bounds.add(bounds);
      cohort.pages.live += more;
      done += more;
      left -= more;
    }
  }
}

}  // namespace

void keep_afterimages(const Step& step, std::span<const vm::Block> instances, vm::BatchRef newest) {
  if (newest == vm::BatchRef::None) return;
  WorldState& world = step.world;
  const Storage& storage = world.storage;
  // No births are queued now, so that link is free.
  while (newest != vm::BatchRef::None) {
    vm::Batch& logged = world.workers.first().flashes.at(newest);
    EmitterState& emitter =
        storage.emitter(storage.instances.at(vm::Block{logged.order})->emitters()[logged.target]);
    const vm::BatchRef later = std::exchange(emitter.queued, std::exchange(newest, logged.link()));
    logged.set_link(later);
  }
  add_to_remains(step);
  for (const vm::Block block : instances) {
    Instance& instance = *storage.instances.at(block);
    const Effect& effect = storage.effect_of(instance);
    for (std::size_t index = 0; index < instance.emitter_count; ++index) {
      const vm::Emitter& code = effect.program.emitters[index];
      if ((!code.flashes && !code.trail.lingers) || instance.is_quiet(index)) continue;
      EmitterState& emitter = storage.emitter_of(effect, instance, index);
      take_remains(step, instance, emitter);
      if (emitter.queued != vm::BatchRef::None) recall(world, instance, emitter);
    }
  }
}

}  // namespace mote
