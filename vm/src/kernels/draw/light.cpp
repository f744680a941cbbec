// Light, which hands out the lights that shine into the view.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/draw/light.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/draw/paint-inl.hpp"
#include "vm/src/kernels/simd/kernel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// Where its operands are.
struct LightAt {
  static constexpr std::size_t kColor = 0, kIntensity = 4, kRadius = 5, kPosition = 6;
};

void light(Machine& machine, const Instruction& instruction) {
  const Reader<Float4> colors(machine, instruction.operands + LightAt::kColor);
  const Reader<Float> intensities(machine, instruction.operands + LightAt::kIntensity);
  const Reader<Float> radii(machine, instruction.operands + LightAt::kRadius);
  const Reader<Float3> positions(machine, instruction.operands + LightAt::kPosition);
  const Placer placer(machine);
  LightSink& sink = *machine.drawing.target->lights;
  for (std::size_t lane = 0; lane < machine.count; lane += kLanes) {
    const Float4 own = colors.at(lane);
    const auto tint = [&](glm::length_t part) HWY_ATTR {
      const float* const row = sink.tints[static_cast<std::size_t>(part)];
      return row != nullptr ? hn::LoadU(kFloats, row + lane) : splat(sink.tint[part]);
    };
    const Float4 given = {own.r * tint(0), own.g * tint(1), own.b * tint(2),
                          clamp(own.a, 0, 1) * tint(3)};
    struct {
      Float3 position;
      Float radius;
      Float3 color;
      Float intensity;
    } lights = {placer.place(lane, positions.at(lane)),
                radii.at(lane) * placer.scale(lane),
                {max(given.r, zero()), max(given.g, zero()), max(given.b, zero())},
                intensities.at(lane) * given.a};
    const auto& [position, radius, color, intensity] = lights;
    const Float3 sum = position + Float3{given.r, given.g, given.b};
    Mask shines = hn::And(hn::And(intensity > zero(), radius > zero()),
                          (intensity + radius + sum.x + sum.y + sum.z) * zero() == zero());
    shines = hn::And(shines, hn::FirstN(kFloats, machine.count - lane));
    for (const glm::vec4& plane : sink.planes)
      shines = hn::And(shines, dot(position, splat3(plane)) + splat(plane.w) + radius >= zero());
    sink.count += hn::CountTrue(kFloats, shines);

    const Float share = one() / (one() + dot(position, position) / (radius * radius));
    Float strength = max(intensity * max(color.x, max(color.y, color.z)) * share, zero());
    for_each_lane(hn::And(shines, strength > splat(sink.weakest)), [&](std::size_t at) HWY_ATTR {
      sink.add(sink,
               {floats(lane_of3(lights.position, at)), lane_of(lights.radius, at),
                floats(lane_of3(lights.color, at)), lane_of(lights.intensity, at)},
               lane_of(strength, at));
    });
  }
}

void add_kernels(KernelTable& table) {
  enter<Op::Light>(table, light, "color:4 intensity radius position:3");
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_light_kernel(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
