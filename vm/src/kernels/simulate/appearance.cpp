// Curves, and the ops that set or change size, colour and rotation.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/simulate/appearance.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/simd/curve-inl.hpp"
#include "vm/src/kernels/simd/kernel-inl.hpp"
#include "vm/src/kernels/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

template <class Result, std::size_t Terms, class Table>
void sample_with(Machine& machine, const Instruction& instruction, const Curve& curve) {
  const Table table(curve);
  const float first = curve.input(0);
  const float last = curve.input(curve.key_count() - 1);
  const Reader<Float> input(machine, instruction.operands + 1);
  const Writer<Result> writer(machine, instruction.outputs(), input.varies());
  const Prefetcher<(std::is_same_v<Result, Float> ? 1 : 2)> prefetcher(machine, writer.lanes());
  for (std::size_t lane = 0; lane < writer.lanes(); lane += kLanes) {
    prefetcher.at(lane);
    const Float x = input.at(lane);
    const auto key = table.find(x);
    const Float past = clamp(x, first, last) - table.entry(0, key);
    if constexpr (std::is_same_v<Result, Float>) {
      writer.store(lane, component<Terms>(table, 0, key, past));
    } else {
      writer.store(lane,
                   {component<Terms>(table, 0, key, past), component<Terms>(table, 1, key, past),
                    component<Terms>(table, 2, key, past), component<Terms>(table, 3, key, past)});
    }
  }
}

template <class Result, std::size_t Terms>
void sample_terms(Machine& machine, const Instruction& instruction, const Curve& curve) {
  if (curve.key_count() <= kLanes) {
    using Table = ShortCurve<kFloatsIn<Result>, Terms>;
    sample_with<Result, Terms, Table>(machine, instruction, curve);
  } else {
    sample_with<Result, Terms, LongCurve>(machine, instruction, curve);
  }
}

template <class Result>
void sample(Machine& machine, const Instruction& instruction) {
  const Curve& curve = machine.binding.program->curves[instruction.operands[0].index];
  if (curve.terms() == 2) {
    sample_terms<Result, 2>(machine, instruction, curve);
  } else {
    sample_terms<Result, 4>(machine, instruction, curve);
  }
}

HWY_INLINE Float lookup(const Table* table, Float place) {
  const Float last = splat(static_cast<float>(table->floats.size() - 1));
  return hn::GatherIndex(kFloats, table->floats.data(),
                         hn::ConvertTo(kInts, min(max(place, zero()), last)));
}

std::size_t scale_by_life(Machine& machine, const Instruction* first) {
  const Curve& curve = machine.binding.program->curves[first[1].operands[0].index];
  const Reader<Float> ages(machine, first->operands);
  if (curve.terms() != 2 || curve.key_count() > kLanes || !ages.varies()) return 0;
  const ShortCurve<1, 2> table(curve);
  const float first_input = curve.input(0);
  const float last_input = curve.input(curve.key_count() - 1);
  const Reader<Float> lives(machine, first->operands + 1);
  const Reader<Float> sizes(machine, first[2].operands + 1);
  float* fractions = machine.write_row(*first->outputs());
  float* scaled = machine.write_row(*first[2].outputs());
  const std::size_t count = machine.count;
  const Prefetcher<3> prefetcher(machine, count);
  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    prefetcher.at(lane);
    const Float t = life_fraction(as_rows(ages).at(lane), lives.at(lane));
    const auto key = table.find(t);
    const Float past = clamp(t, first_input, last_input) - table.entry(0, key);
    const Float size = component<2>(table, 0, key, past) * sizes.at(lane);
    hn::Store(t, kFloats, fractions + lane);
    hn::Store(size, kFloats, scaled + lane);
  }
  return first->fused;
}

HWY_INLINE Float4 init_color(const Float4& color) { return color; }

struct Turning {
  Float rotation, spin;
};
HWY_INLINE Turning init_rotation(Float rotation, Float spin) { return {rotation, spin}; }

HWY_INLINE Float grown(Float rate, Float dt, Float value) { return max(zero(), value + rate * dt); }

HWY_INLINE Float4 color_rate(const Float3& rate, Float dt, const Float4& color) {
  return {grown(rate.x, dt, color.r), grown(rate.y, dt, color.g), grown(rate.z, dt, color.b),
          color.a};
}

HWY_INLINE Float4 alpha_rate(Float rate, Float dt, const Float4& color) {
  return {color.r, color.g, color.b, min(one(), grown(rate, dt, color.a))};
}

HWY_INLINE Float4 color_age(const Float4& factor, const Float4& color) {
  return {factor.r * color.r, factor.g * color.g, factor.b * color.b, factor.a * color.a};
}

// Most particles start white, and then a factor that is already in the output registers is the
// result.
void color_age_unless_white(Machine& machine, const Instruction& instruction) {
  bool done = true;
  for (std::size_t channel = 0; channel < 4 && done; ++channel) {
    const Lanes stored = machine.read(instruction.operands[4 + channel]);
    done = !stored.varies && stored[0] == 1 &&
           instruction.operands[channel] == instruction.outputs()[channel];
  }
  if (!done) kernel<color_age>(machine, instruction);
}

HWY_INLINE Float4 alpha_age(Float factor, const Float4& color) {
  return {color.r, color.g, color.b, factor * color.a};
}

void add_kernels(KernelTable& table) {
  enter<Op::Curve>(table, sample<Float>, "curve a -> result");
  enter<Op::Gradient>(table, sample<Float4>, "curve a -> result:4");
  lift<Op::Lookup, lookup>(table);
  lift<Op::LifeFraction, life_fraction>(table);
  table[Fusion::ScaleByLife] = scale_by_life;
  lift<Op::InitColor, init_color>(table);
  lift<Op::InitRotation, init_rotation>(table);
  lift<Op::SizeRate, grown>(table);
  lift<Op::ColorRate, color_rate>(table);
  lift<Op::AlphaRate, alpha_rate>(table);
  enter<Op::ColorAge>(table, color_age_unless_white, "color:4 color:4 -> color:4");
  lift<Op::AlphaAge, alpha_age>(table);
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_appearance_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
