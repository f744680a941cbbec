#include "runtime/src/frame/lights.hpp"

#include <algorithm>
#include <bit>

#include "runtime/src/frame/depth_sort.hpp"
#include "runtime/src/frame/keep_greatest.hpp"
#include "runtime/src/frame/writer.hpp"

namespace mote {

LightGatherer::LightGatherer(const vm::Pools& pools, const Workers& workers,
                             const ViewVolume& volume, FrameWriter& writer, bool cull)
    : pools_(pools),
      workers_(workers),
      writer_(writer),
      sides_(volume.sides()),
      room_(writer.arena().lights) {
  if (cull) planes = sides_;
  if (room_.candidates.empty()) weakest = kEndless;
  LightSink::add = [](LightSink& sink, const PointLight& light, float strength) {
    static_cast<LightGatherer&>(sink).keep(light, strength);
  };
}

void LightGatherer::add(const Effect& effect, std::size_t emitter, const DrawnParticles& particles,
                        const glm::vec4& own_tint) {
  if (waiting_count_ != 0 && (&effect != effect_ || emitter != emitter_ ||
                              !lanes_.takes(effect.program.emitters[emitter], particles)))
    run_lights();
  effect_ = &effect;
  if (waiting_count_ == 0) tint = own_tint;
  mixes_tints_ = mixes_tints_ || own_tint != tint;
  waiting_tints_[waiting_count_] = own_tint;
  emitter_ = static_cast<std::uint16_t>(emitter);
  lanes_.add(particles);
  waiting_[waiting_count_++] = particles;
}

void LightGatherer::spread_tints(TintRows& rows) {
  for (std::size_t part = 0; part < rows.size(); ++part) {
    float* next = rows[part].data();
    tints[part] = next;
    for (std::size_t index = 0; index < waiting_count_; ++index)
      next = std::fill_n(next, waiting_[index].count,
                         waiting_tints_[index][static_cast<glm::length_t>(part)]);
    std::fill_n(next, vm::kRowAlign, 0.0F);
  }
}

void LightGatherer::run_lights() {
  TintRows rows;
  if (std::exchange(mixes_tints_, false)) spread_tints(rows);
  DrawRun run(pools_, workers_.first(), *effect_, emitter_);
  for (const DrawnParticles& particles : std::span(waiting_).first(waiting_count_))
    run.add(particles);
  run.draw({.purpose = effect_->plans[emitter_].lights, .lights = this});
  tints = {};
  waiting_count_ = 0;
  lanes_ = {};
}

void LightGatherer::keep(const PointLight& light, float strength) {
  room_.candidates[kept_] = light;
  room_.strengths[kept_] = std::bit_cast<std::uint32_t>(strength + 0.0F);
  if (++kept_ == room_.candidates.size()) fit();
}

// Grows the list, or else leaves out the weakest.
void LightGatherer::fit() {
  if (room_.fit(kept_)) return;
  writer_.note(room_.limit());
  keep_greatest(
      room_.strengths.first(kept_), room_.spare, room_.holds(),
      [&](std::size_t from, std::size_t to) { room_.candidates[to] = room_.candidates[from]; },
      [](std::size_t) {});
  kept_ = room_.holds();
  weakest =
      kept_ == 0 ? kEndless : std::bit_cast<float>(std::ranges::min(room_.strengths.first(kept_)));
}

void LightGatherer::finish() {
  if (waiting_count_ != 0) run_lights();
  fit();
  writer_.report().lights_skipped = count - kept_;
  if (kept_ == 0) return;

  const std::span<std::uint32_t> keys = room_.strengths.first(kept_);
  for (std::uint32_t& key : keys) key = ~key;  // the strongest first
  const auto [least, most] = std::ranges::minmax(keys);
  sort_by_key(workers_, {keys, least, most, room_.order.data(), room_.spare.data()});
  for (const std::uint32_t index : room_.order.first(kept_))
    writer_.add_light(room_.candidates[index]);
}

}  // namespace mote
