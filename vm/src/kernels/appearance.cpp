// Curves, and the ops that set or change size, colour and rotation.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/appearance.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/kernel-inl.hpp"
#include "vm/src/kernels/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// A curve of so few keys that each row of its table fits one register.
template <std::size_t Width, std::size_t Terms>
class ShortCurve {
 public:
  HWY_INLINE explicit ShortCurve(const Curve& curve)
      : inputs_(curve.table.data()), keys_(curve.key_count()) {
    for (std::size_t row = 0; row < kRows; ++row) {
      rows_[row] = hn::LoadU(kFloats, inputs_ + row * kRowAlign);
    }
  }

  [[nodiscard]] HWY_INLINE auto find(Float x) const {
    Int key = hn::Zero(kInts);
    for (std::uint32_t next = 1; next < keys_; ++next) {
      key = hn::IfThenElse(hn::RebindMask(kInts, x >= splat(inputs_[next])),
                           key + hn::Set(kInts, 1), key);
    }
    return hn::IndicesFromVec(kFloats, key);
  }

  template <class Indices>
  [[nodiscard]] HWY_INLINE Float entry(std::size_t row, Indices key) const {
    return hn::TableLookupLanes(rows_[row], key);
  }

 private:
  static constexpr std::size_t kRows = 1 + Width * Terms;
  Float rows_[kRows];  // NOLINT(modernize-avoid-c-arrays): std::array lacks the target attribute
  const float* inputs_;
  std::uint32_t keys_;
};

class LongCurve {
 public:
  HWY_INLINE explicit LongCurve(const Curve& curve)
      : table_(curve.table.data()), keys_(curve.key_count()) {}

  [[nodiscard]] HWY_INLINE Int find(Float x) const {
    Int key = hn::Zero(kInts);
    for (std::uint32_t span = keys_; span > 1; span -= span / 2) {
      const Int middle = key + hn::Set(kInts, static_cast<std::int32_t>(span / 2));
      key = hn::IfThenElse(hn::RebindMask(kInts, x >= entry(0, middle)), middle, key);
    }
    return key;
  }

  [[nodiscard]] HWY_INLINE Float entry(std::size_t row, Int key) const {
    return hn::GatherIndex(kFloats, table_ + row * pad_row(keys_), key);
  }

 private:
  const float* table_;
  std::uint32_t keys_;
};

template <std::size_t Terms, class Table, class Key>
HWY_INLINE Float component(const Table& table, std::size_t index, Key key, Float past) {
  const std::size_t row = 1 + index * Terms;
  Float value = table.entry(row + Terms - 1, key);
  for (std::size_t term = Terms - 1; term-- > 0;)
    value = value * past + table.entry(row + term, key);
  return value;
}

template <class Result, std::size_t Terms, class Table>
void sample_with(Machine& machine, const Instruction& instruction, const Curve& curve) {
  const Table table(curve);
  const float first = curve.input(0);
  const float last = curve.input(curve.key_count() - 1);
  const Reader<Float> input(machine, instruction.operands + 1);
  const Writer<Result> writer(machine, instruction.outputs(), input.varies());
  for (std::size_t lane = 0; lane < writer.lanes(); lane += kLanes) {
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
    using Table = ShortCurve<sizeof(Result) / sizeof(Float), Terms>;
    sample_with<Result, Terms, Table>(machine, instruction, curve);
  } else {
    sample_with<Result, Terms, LongCurve>(machine, instruction, curve);
  }
}

template <class Result>
void sample(Machine& machine, const Instruction& instruction) {
  const Curve& curve = machine.program->curves[instruction.operands[0].index];
  if (curve.terms() == 2) {
    sample_terms<Result, 2>(machine, instruction, curve);
  } else {
    sample_terms<Result, 4>(machine, instruction, curve);
  }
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

HWY_INLINE Float4 alpha_age(Float factor, const Float4& color) {
  return {color.r, color.g, color.b, factor * color.a};
}

void add_kernels(KernelTable& table) {
  table[Op::Curve] = sample<Float>;
  table[Op::Gradient] = sample<Float4>;
  table[Op::InitColor] = kernel<init_color>;
  table[Op::InitRotation] = kernel<init_rotation>;
  table[Op::SizeRate] = kernel<grown>;
  table[Op::ColorRate] = kernel<color_rate>;
  table[Op::AlphaRate] = kernel<alpha_rate>;
  table[Op::ColorAge] = kernel<color_age>;
  table[Op::AlphaAge] = kernel<alpha_age>;
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_appearance_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
