#include "runtime/src/frame/lights.hpp"

#include <algorithm>
#include <bit>

#include "runtime/src/frame/writer.hpp"

namespace mote {
namespace {

// The least is the strongest.
std::uint64_t rank(const LightCandidate& candidate) {
  return std::uint64_t{~std::bit_cast<std::uint32_t>(candidate.strength + 0.0F)} << 32 |
         candidate.arrival;
}

}  // namespace

LightGatherer::LightGatherer(const WorldState& world, const ViewVolume& volume, FrameWriter& writer,
                             bool cull)
    : world_(world),
      writer_(writer),
      sides_(volume.sides()),
      room_(writer.arena().light_candidates) {
  if (cull) planes = sides_;
  if (room_.empty()) weakest = kEndless;
  LightSink::add = [](LightSink& sink, const PointLight& light, float strength) {
    static_cast<LightGatherer&>(sink).keep(light, strength);
  };
}

void LightGatherer::add(const Effect& effect, const DrawnParticles& particles) {
  const std::size_t emitter = particles.emitter->index;
  if (waiting_count_ != 0 && (&effect != effect_ || emitter != waiting_[0].emitter->index ||
                              !lanes_.takes(effect.program.emitters[emitter], particles)))
    run_lights();
  effect_ = &effect;
  lanes_.add(particles);
  waiting_[waiting_count_++] = particles;
}

void LightGatherer::run_lights() {
  const std::uint16_t emitter = waiting_[0].emitter->index;
  DrawRun run(world_, world_.workers.first(), *effect_, emitter);
  for (const DrawnParticles& particles : std::span(waiting_).first(waiting_count_))
    run.add(particles);
  run.draw({.purpose = effect_->plans[emitter].lights, .lights = this});
  waiting_count_ = 0;
  lanes_ = {};
}

void LightGatherer::keep(const PointLight& light, float strength) {
  room_[kept_++] = {light, strength, arrivals_++};
  if (kept_ == room_.size()) keep_strongest();
}

void LightGatherer::keep_strongest() {
  const std::size_t most = room_.size() / 2;
  if (kept_ <= most) return;
  const std::span<LightCandidate> candidates = room_.first(std::exchange(kept_, most));
  std::ranges::nth_element(candidates, candidates.begin() + static_cast<std::ptrdiff_t>(most - 1),
                           std::less<>(), rank);
  weakest = candidates[most - 1].strength;
}

void LightGatherer::finish() {
  if (waiting_count_ != 0) run_lights();
  keep_strongest();
  std::ranges::sort(room_.first(kept_), std::less<>(), rank);
  for (const LightCandidate& candidate : room_.first(kept_)) writer_.add_light(candidate.light);
  writer_.report().lights_skipped = count - kept_;
}

}  // namespace mote
