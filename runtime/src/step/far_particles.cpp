#include "runtime/src/step/far_particles.hpp"

#include <bit>
#include <cmath>

#include "vm/src/base/counting.hpp"

namespace mote {
namespace {

// The gap between floats of its size.
float spacing_at(float value) {
  constexpr std::uint32_t kExponent = 0x7F800000;
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) & kExponent) * 0x1p-23F;
}

}  // namespace

void make_up_for_rounding(const Storage& storage, const EmitterState& emitter, const Cohort& cohort,
                          float dt) {
  const Instance& instance = storage.instance_of(emitter);
  const vm::Emitter& code = storage.effect_of(instance).program.emitters[emitter.index];
  if (!code.known.position) return;
  // Multiples of the golden ratio fill the range from 0 to 1 evenly over any run of steps.
  const double dither = (instance.steps * 0x9E3779B9U) * 0x1p-32;
  const double substeps = code.substeps(dt);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint8_t channel = code.known.velocity[axis];
    if (channel == vm::KnownChannels::kNone) continue;
    for_each_page(storage.pools, cohort, [&](vm::Rows rows, std::uint32_t count) {
      for (std::uint32_t lane = 0; lane < count; ++lane) {
        float& place = rows.row(axis)[lane];
        if (!(std::abs(place) > kFarFromAnchor)) continue;
        const double spacing = spacing_at(place);
        const double move = double{rows.row(channel)[lane]} * dt / substeps / spacing;
        const double lost = (move - vm::floor_of(move + 0.5)) * substeps;
        place += static_cast<float>(vm::floor_of(lost + dither) * spacing);
      }
    });
  }
}

}  // namespace mote
