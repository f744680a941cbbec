#include "runtime/src/frame/lights.hpp"

#include <algorithm>
#include <bit>

#include "runtime/src/frame/writer.hpp"

namespace mote {

LightGatherer::LightGatherer(const vm::Pools& pools, Worker& worker, const ViewVolume& volume,
                             FrameWriter& writer, bool cull)
    : pools_(pools),
      worker_(worker),
      writer_(writer),
      sides_(volume.sides()),
      room_(writer.arena().light_candidates) {
  if (cull) planes = sides_;
  if (room_.empty()) weakest = kEndless;
  LightSink::add = [](LightSink& sink, const PointLight& light, float strength) {
    static_cast<LightGatherer&>(sink).keep(light, strength);
  };
}

void LightGatherer::add(const Effect& effect, std::size_t emitter,
                        const DrawnParticles& particles) {
  if (waiting_count_ != 0 && (&effect != effect_ || emitter != emitter_ ||
                              !lanes_.takes(effect.program.emitters[emitter], particles)))
    run_lights();
  effect_ = &effect;
  emitter_ = static_cast<std::uint16_t>(emitter);
  lanes_.add(particles);
  waiting_[waiting_count_++] = particles;
}

void LightGatherer::run_lights() {
  DrawRun run(pools_, worker_, *effect_, emitter_);
  for (const DrawnParticles& particles : std::span(waiting_).first(waiting_count_))
    run.add(particles);
  run.draw({.purpose = effect_->plans[emitter_].lights, .lights = this});
  waiting_count_ = 0;
  lanes_ = {};
}

void LightGatherer::keep(const PointLight& light, float strength) {
  room_[kept_++] = {
      light, std::uint64_t{~std::bit_cast<std::uint32_t>(strength + 0.0F)} << 32 | arrivals_++};
  if (kept_ == room_.size()) keep_strongest();
}

void LightGatherer::keep_strongest() {
  const std::size_t most = room_.size() / 2;
  if (kept_ <= most) return;
  const std::span<LightCandidate> candidates = room_.first(std::exchange(kept_, most));
  std::ranges::nth_element(candidates, candidates.begin() + static_cast<std::ptrdiff_t>(most - 1),
                           std::less<>(), &LightCandidate::rank);
  weakest = std::bit_cast<float>(~static_cast<std::uint32_t>(candidates[most - 1].rank >> 32));
}

void LightGatherer::finish() {
  if (waiting_count_ != 0) run_lights();
  keep_strongest();
  std::ranges::sort(room_.first(kept_), std::less<>(), &LightCandidate::rank);
  for (const LightCandidate& candidate : room_.first(kept_)) writer_.add_light(candidate.light);
  writer_.report().lights_skipped = count - kept_;
}

}  // namespace mote
