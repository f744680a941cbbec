// Samples the tables that vm/src/program/curve.cpp prepares.
#if defined(MOTE_CURVE_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_CURVE_INL
#undef MOTE_CURVE_INL
#else
#define MOTE_CURVE_INL
#endif

#include <limits>

#include "vm/src/kernels/simd/vectors-inl.hpp"
#include "vm/src/program/curve.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

// Counts a key if `x` has reached its input.
HWY_INLINE Int pass_key(Int key, Float x, Float input) {
  const auto passed = hn::RebindMask(kInts, x >= input);
  // Without mask registers a mask is already a vector of −1.
  if constexpr (kLanes < 16) return key - hn::VecFromMask(kInts, passed);
  return hn::IfThenElse(passed, key + hn::Set(kInts, 1), key);
}

// A curve of so few keys that each row of its table fits one register.
template <std::size_t Width, std::size_t Terms>
class ShortCurve {
 public:
  HWY_INLINE explicit ShortCurve(const Curve& curve)
      : inputs_(curve.table.data()), keys_(curve.key_count()) {
    early_ = {input_or_nan(1), input_or_nan(2), input_or_nan(3)};
    for (std::size_t row = 0; row < kRows; ++row) {
      rows_[row] = hn::LoadU(kFloats, inputs_ + row * kRowAlign);
    }
  }

  [[nodiscard]] HWY_INLINE auto find(Float x) const {
    Int key = pass_key(pass_key(pass_key(hn::Zero(kInts), x, early_.x), x, early_.y), x, early_.z);
    for (std::uint32_t next = 4; next < keys_; ++next) key = pass_key(key, x, splat(inputs_[next]));
    return hn::IndicesFromVec(kFloats, key);
  }

  template <class Indices>
  [[nodiscard]] HWY_INLINE Float entry(std::size_t row, Indices key) const {
    return hn::TableLookupLanes(rows_[row], key);
  }

 private:
  [[nodiscard]] HWY_INLINE Float input_or_nan(std::uint32_t key) const {
    return splat(key < keys_ ? inputs_[key] : std::numeric_limits<float>::quiet_NaN());
  }

  static constexpr std::size_t kRows = 1 + Width * Terms;
  Float3 early_;       // the inputs of keys 1 to 3, which are all that most curves have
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

HWY_INLINE Float life_fraction(Float age, Float life) { return min(age / life, one()); }

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
