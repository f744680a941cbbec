#include "runtime/src/step/flashes.hpp"

#include <bit>

namespace mote {
namespace {

// In one afterimage. A ribbon breaks between two.
constexpr std::uint32_t kMostFlashes = 128;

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
  Afterimage* kept = nullptr;
  for (vm::BatchRef at = first; at != vm::BatchRef::None; at = worker.flashes.at(at).link()) {
    vm::Batch& logged = worker.flashes.at(at);
    const auto place = std::bit_cast<Place>(logged.source);
    vm::Bounds bounds;
    const auto [rows, count] = worker.interpreter.recall_flashes(member, logged, around, bounds);
    for (std::uint32_t done = 0; done < count;) {
      if (kept == nullptr || kept->emitter().cohort.pages.live == kept->stride ||
          kept->emitter().cohort.place != place) {
        kept = world.afterimages.add(
            effect, instance, emitter,
            static_cast<std::uint32_t>(std::min<std::uint64_t>({left, kMostFlashes, code.lanes})));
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

void keep_afterimages(WorldState& world, std::span<const vm::Block> instances,
                      vm::BatchRef newest) {
  if (newest == vm::BatchRef::None) return;
  const Storage& storage = world.storage;
  // No births are queued now, so that link is free.
  while (newest != vm::BatchRef::None) {
    vm::Batch& logged = world.workers.first().flashes.at(newest);
    EmitterState& emitter =
        storage.emitter(storage.instances.at(vm::Block{logged.order})->emitters()[logged.target]);
    const vm::BatchRef later = std::exchange(emitter.queued, std::exchange(newest, logged.link()));
    logged.set_link(later);
  }
  for (const vm::Block block : instances) {
    Instance& instance = *storage.instances.at(block);
    const Effect& effect = storage.effect_of(instance);
    for (std::size_t index = 0; index < instance.emitter_count; ++index) {
      if (!effect.program.emitters[index].flashes || instance.is_quiet(index)) continue;
      if (EmitterState& emitter = storage.emitter_of(effect, instance, index);
          emitter.queued != vm::BatchRef::None)
        recall(world, instance, emitter);
    }
  }
}

}  // namespace mote
