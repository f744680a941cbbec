#include "runtime/src/frame/draw_stream.hpp"

#include <algorithm>

#include "runtime/src/poses.hpp"
#include "runtime/src/step/clock.hpp"

namespace mote {

float lag_of(Instance& instance, const Outlook& outlook) {
  return outlook.lateness * step_value(instance.step_values(0), vm::StepValue::Dt);
}

std::uint64_t born_by(const vm::Pools& pools, const vm::Emitter& code, const Segment& segment,
                      float lag) {
  std::uint64_t born = segment.pages.live;
  if (!(lag > 0) || code.saved_channels == 0) return born;
  for (vm::Block block = segment.pages.last; block != vm::Block::None;
       block = pools.get<vm::Page>(block)->previous) {
    const vm::Page& page = *pools.get<vm::Page>(block);
    const float* ages = vm::page_rows(pools, page).row(code.known.age);
    for (std::uint32_t lane = page.count; lane-- > 0; --born) {
      if (ages[lane] >= lag * vm::kFullLife) return born;
    }
  }
  return born;
}

void run_draw_stream(const WorldState& world, Worker& worker, const DrawnParticles& particles,
                     const Outlook& outlook, vm::DrawTarget& target) {
  Instance& instance = *particles.instance;
  EmitterState& emitter = *particles.emitter;
  const Effect& effect = world.effect_of(instance);
  const vm::Emitter& code = effect.program.emitters[emitter.index];
  target.lag = lag_of(instance, outlook);
  target.scale = static_cast<float>(instance.space.scale * outlook.units);
  const glm::dvec3 offset =
      (drawn_origin(instance, code, target.lag) - outlook.origin) * outlook.units;
  target.offset = {offset.x, offset.y, offset.z};

  vm::Binding bound = binding(effect, instance, emitter, worker.index);
  std::array<float, vm::step_floats(vm::kMaxAttachPoints)> step_values;
  std::array<float, vm::kMaxUniforms> uniforms;
  if (target.lag > 0) {
    // The uniforms are worked out again for that moment, in copies.
    const std::span<float> values(
        step_values.begin(),
        std::ranges::copy(instance.step_values(code.pose), step_values.begin()).out);
    rewind_step_values(values, target.lag);
    const double clock = clock_at(instance, effect.program, instance.stepped_to - target.lag);
    set_step_time(values, clock);
    std::copy_n(bound.uniforms, code.uniforms, uniforms.begin());
    bound.step = values.data();
    bound.uniforms = uniforms.data();
    worker.interpreter.bind(bound);
    worker.interpreter.tick({.from = clock,
                             .to = clock,
                             .step_end = clock,
                             .round = instance.round,
                             .spawning = false});
  } else {
    worker.interpreter.bind(bound);
  }
  worker.interpreter.draw(world.pools, particles.page, particles.count, target);
}

}  // namespace mote
