// Billboards that fit the small record.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/billboards.cpp"
#include <hwy/foreach_target.h>
#include <utility>

#include "vm/src/kernels/curve-inl.hpp"
#include "vm/src/kernels/kernel-inl.hpp"
#include "vm/src/kernels/paint-inl.hpp"
#include "vm/src/page_walk.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// Of a Billboard instruction.
constexpr std::size_t kColorOperand = 9;
constexpr std::size_t kPositionOperand = 13;
constexpr std::size_t kSizeOperand = 16;

// Fewer do not repay starting on a cache line.
constexpr std::size_t kWorthAligning = 128;

// Each is from 0 to 255, as a plain billboard's always are. Adding 2^23 leaves the rounded value in
// the low bits.
HWY_INLINE Float pack_bytes(Float red, Float green, Float blue, Float alpha) {
  const Float magic = splat(0x1p23F);
  return from_bits(
      ((to_bits(red + magic) & splat_bits(0xFF)) | hn::ShiftLeft<8>(to_bits(green + magic))) |
      (hn::ShiftLeft<16>(to_bits(blue + magic)) | hn::ShiftLeft<24>(to_bits(alpha + magic))));
}

HWY_INLINE Float of_255(Float share) { return share * splat(255); }

// A kernel that is the whole stream prefetches the next page's positions, and `OtherRows` more.
// Each appearance is worked out a turn before it is stored, so that the CPU has independent work in
// hand and does not wait on one long chain.
template <std::size_t OtherRows, bool MayBeSorted = true, class Positions, class Appearances>
HWY_INLINE void write_records(Machine& machine, const Positions& positions,
                              Appearances& appearances) {
  constexpr std::size_t kBytes = sizeof(BillboardRecord);
  using Records = Interleaver<kBytes / 4>;
  const std::size_t count = machine.count;
  std::byte* records = machine.target->records->claim(count * kBytes);
  if (records == nullptr) return;
  const bool fetches_records = !machine.target->streams || OtherRows == 0;
  const Prefetcher<5> for_records(machine, fetches_records ? count : 0);
  const Prefetcher<(OtherRows != 0 ? 3 : 0)> for_positions(machine, count);
  const Prefetcher<OtherRows> for_others(machine, count);
  const KeyStore keys(machine);
  const Float3 offset = splat3(camera_offset(*machine.target));
  const Float scale = splat(machine.target->scale);
  // Loads that straddle lines cost less than stores that do, and whole lines can be streamed.
  const std::size_t head = count >= kWorthAligning ? Records::before_line(records) : 0;
  // A line is either streamed whole or not at all. The last few are stored as usual, and would hold
  // up every store behind them if they were not in the cache by then.
  const bool streams = machine.target->streams && count >= kWorthAligning;
  const std::size_t streamed = streams ? (count - head - 1) / kRowAlign * kRowAlign : 0;
  if (streams) prefetch_far(records + (head + streamed) * kBytes, 2 * kRowAlign * kBytes);
  for (std::size_t first = 0, end = head != 0 ? head : count; first != count;
       first = std::exchange(end, count)) {
    const std::size_t last = first + (end - first - 1) / kLanes * kLanes;
    Float size;
    Float color;
    appearances.start(first, last);
    appearances.find(first, size, color);
    for (std::size_t lane = first;; lane += kLanes) {
      if (fetches_records) for_records.at(lane - first);
      for_positions.at(lane - first);
      for_others.at(lane - first);
      const Float3 at = drawn_position(positions.at(lane), scale, offset);
      if constexpr (MayBeSorted) keys.store(lane, at);
      if (lane == last) {
        Records::store(records + lane * kBytes, end - last, at.x, at.y, at.z, size, color);
        break;
      }
      lane - head < streamed
          ? Records::stream(records + lane * kBytes, at.x, at.y, at.z, size, color)
          : Records::store(records + lane * kBytes, kLanes, at.x, at.y, at.z, size, color);
      appearances.find(lane + kLanes, size, color);
    }
  }
}

template <class Colors>
struct GivenAppearances {
  const Reader<Float>& sizes;
  const Colors& colors;
  float scale;

  HWY_INLINE void start(std::size_t /*first*/, std::size_t /*last*/) const {}

  HWY_INLINE void find(std::size_t lane, Float& size, Float& color) const {
    size = max(sizes.at(lane), zero()) * splat(scale);
    const Float4 given = colors.at(lane);
    color = pack_bytes(of_255(given.r), of_255(given.g), of_255(given.b), of_255(given.a));
  }
};

void plain_billboards(Machine& machine, const Instruction& instruction) {
  const Reader<Float3> positions(machine, instruction.operands + kPositionOperand);
  const Reader<Float> sizes(machine, instruction.operands + kSizeOperand);
  const Reader<Float4> colors(machine, instruction.operands + kColorOperand);
  if (positions.all_vary() && colors.all_vary()) {
    const auto rows = as_rows(colors);
    const GivenAppearances<decltype(rows)> given = {sizes, rows, machine.target->scale};
    write_records<0>(machine, as_rows(positions), given);
  } else {
    const GivenAppearances<Reader<Float4>> given = {sizes, colors, machine.target->scale};
    write_records<0>(machine, positions, given);
  }
}

// The table of a curve that is 1 throughout.
alignas(kCacheLine) constexpr std::array<float, 3 * std::size_t{kRowAlign}> kLevel = [] {
  std::array<float, 3 * std::size_t{kRowAlign}> table{};
  table[kRowAlign] = 1;
  return table;
}();

// A short linear curve of `t`, times a scale. No living particle's `t` has reached 1.
template <std::size_t Width>
class Ramp {
 public:
  // With no curve it is the scale throughout.
  HWY_INLINE Ramp(const Curve* curve, float scale)
      : inputs_(curve != nullptr ? curve->table.data() : kLevel.data()),
        keys_(curve != nullptr ? curve->key_count() : 1),
        all_keys_(keys_) {
    while (keys_ > 1 && inputs_[keys_ - 1] >= 1) --keys_;
    for (std::size_t row = 0; row < 2 * Width; ++row) {
      hn::Store(hn::Load(kFloats, inputs_ + (1 + row) * kRowAlign) * splat(scale), kFloats,
                &rows_[row * kLanes]);
    }
    second_ = splat(keys_ > 1 ? inputs_[1] : 2);
    third_ = splat(keys_ > 2 ? inputs_[2] : 2);
  }

  // Whether it has few pieces, from 0 on, and none so steep that measuring it from 0 would show.
  [[nodiscard]] HWY_INLINE bool is_simple() const {
    bool simple = keys_ <= 3 && inputs_[0] == 0;
    for (std::size_t key = 1; key < keys_; ++key)
      simple &= key + 1 == all_keys_ || inputs_[key + 1] - inputs_[key] > 0.01F;
    return simple;
  }

  // Makes each piece of a simple one start at 0, so that `t` is the distance past it.
  HWY_INLINE void measure_from_zero() {
    const Float inputs = hn::IfThenElseZero(hn::FirstN(kFloats, keys_), hn::Load(kFloats, inputs_));
    for (std::size_t row = 0; row < 2 * Width; row += 2) {
      float* starts = &rows_[row * kLanes];
      hn::Store(hn::Load(kFloats, starts) - hn::Load(kFloats, starts + kLanes) * inputs, kFloats,
                starts);
    }
  }

  // Sets the key that `t` has last passed, and the distance past it.
  template <bool Simple, bool FromZero = false>
  HWY_INLINE void find(Float t, Int& key, Float& past) const {
    key = pass_key(pass_key(hn::Zero(kInts), t, second_), t, third_);
    for (std::size_t next = 3; !Simple && next < keys_; ++next)
      key = pass_key(key, t, splat(inputs_[next]));
    past = FromZero ? t : max(t - entry(inputs_, key), zero());
  }

  [[nodiscard]] HWY_INLINE Float start(std::size_t component, Int key) const {
    return entry(&rows_[2 * component * kLanes], key);
  }
  [[nodiscard]] HWY_INLINE Float slope(std::size_t component, Int key) const {
    return entry(&rows_[(2 * component + 1) * kLanes], key);
  }

 private:
  static HWY_INLINE Float entry(const float* row, Int key) {
    return hn::TableLookupLanes(hn::Load(kFloats, row), hn::IndicesFromVec(kFloats, key));
  }

  Float second_;
  Float third_;
  HWY_ALIGN std::array<float, 2 * Width * kLanes> rows_;  // there are too few registers for them
  const float* inputs_;
  std::size_t keys_;  // those that `t` can pass
  std::size_t all_keys_;
};

// The instructions of an AgedBillboards run, taken apart.
struct AgedRun {
  const Operand* age_and_life;
  const Operand* position;
  bool takes_all_pages;
  const Operand* size;
  const Operand* color = nullptr;  // null where a gradient is the colour itself
  const Curve* size_curve = nullptr;
  const Curve* color_curve = nullptr;  // of the opacity, if it is one wide
};

template <std::size_t ColorWidth>
struct Ramps {
  Ramp<1> size;
  Ramp<ColorWidth> color;
};

// `Tinted` is false where the stored colour is white, which a gradient then replaces. `Usual` is
// true where both curves are simple, the life is stored and the size is not. It must be asked for
// each vector in turn, because it finds the keys and `t` of the next ones meanwhile.
template <std::size_t ColorWidth, bool Tinted, bool Usual>
class AgedAppearances {
 public:
  HWY_INLINE AgedAppearances(const Machine& machine, const AgedRun& run,
                             const Ramps<ColorWidth>& ramps)
      : ramps_(ramps),
        ages_(machine, run.age_and_life),
        lives_(machine, run.age_and_life + 1),
        sizes_(machine, run.size),
        colors_(machine, Tinted ? run.color : kUnread.data()) {}

  // The lanes at which the first and last vectors start.
  HWY_INLINE void start(std::size_t first, std::size_t last) {
    last_ = last;
    t_ = t_at(first);
    look_ahead(first);
  }

  HWY_INLINE void find(std::size_t lane, Float& size, Float& color) {
    const Float scale =
        ramps_.size.slope(0, size_key_) * size_past_ + ramps_.size.start(0, size_key_);
    size = max(scale * sizes_.template at<kSizeForm>(lane), zero());
    if constexpr (!Tinted) {
      color = pack_bytes(factor(0), factor(1), factor(2), factor(3));
    } else if constexpr (ColorWidth == 1) {
      const Float4 own = colors_.at(lane);
      color = pack_bytes(of_255(own.r), of_255(own.g), of_255(own.b), factor(0) * own.a);
    } else {
      const Float4 own = colors_.at(lane);
      color =
          pack_bytes(factor(0) * own.r, factor(1) * own.g, factor(2) * own.b, factor(3) * own.a);
    }
    look_ahead(lane + kLanes);
  }

 private:
  static constexpr Form kSizeForm = Usual ? Form::Shared : Form::Any;
  static constexpr Form kLifeForm = Usual ? Form::Rows : Form::Any;
  // Stands in for a colour that is not needed.
  static constexpr std::array<Operand, 4> kUnread = {
      {{Bank::Channel}, {Bank::Channel}, {Bank::Channel}, {Bank::Channel}}};

  // It is only rounded to a byte, so it may be fused. A size has the bits that the game observes.
  [[nodiscard]] HWY_INLINE Float factor(std::size_t component) const {
    return hn::MulAdd(ramps_.color.slope(component, color_key_), color_past_,
                      ramps_.color.start(component, color_key_));
  }

  [[nodiscard]] HWY_INLINE Float t_at(std::size_t lane) const {
    const std::size_t held = HWY_MIN(lane, last_);
    return ages_.template at<Form::Rows>(held) / lives_.template at<kLifeForm>(held);
  }

  HWY_INLINE void look_ahead(std::size_t lane) {
    ramps_.size.template find<Usual>(t_, size_key_, size_past_);
    ramps_.color.template find<Usual, Usual>(t_, color_key_, color_past_);
    t_ = t_at(lane + kLanes);
  }

  const Ramps<ColorWidth>& ramps_;
  Reader<Float> ages_;
  Reader<Float> lives_;
  Reader<Float> sizes_;
  Reader<Float4> colors_;
  std::size_t last_ = 0;
  Float t_;
  Int size_key_;
  Int color_key_;
  Float size_past_;
  Float color_past_;
};

template <std::size_t ColorWidth, bool Tinted, bool Usual, bool Sorted = true>
HWY_INLINE void write_aged_pages(Machine& machine, const AgedRun& run,
                                 const Ramps<ColorWidth>& ramps) {
  do {
    const Reader<Float3> positions(machine, run.position);
    AgedAppearances<ColorWidth, Tinted, Usual> appearances(machine, run, ramps);
    write_records<(Tinted ? 6 : 2), Sorted>(machine, as_rows(positions), appearances);
  } while (run.takes_all_pages && machine.walk->advance(machine));
}

template <std::size_t ColorWidth, bool Tinted>
void write_aged(Machine& machine, const AgedRun& run) {
  const Lanes sizes = machine.read(*run.size);
  Ramps<ColorWidth> ramps = {{run.size_curve, machine.target->scale}, {run.color_curve, 255}};
  if (!ramps.size.is_simple() || !ramps.color.is_simple() ||
      !machine.read(run.age_and_life[1]).varies || sizes.varies) {
    return write_aged_pages<ColorWidth, Tinted, false>(machine, run, ramps);
  }

  ramps.color.measure_from_zero();
  if (machine.target->keys != nullptr)
    return write_aged_pages<ColorWidth, Tinted, true>(machine, run, ramps);
  write_aged_pages<ColorWidth, Tinted, true, false>(machine, run, ramps);
}

bool is_white(const Machine& machine, const Operand* color) {
  bool white = true;
  for (const Operand part : std::span(color, 4))
    white &= machine.flag(part) == 0 && *machine.address(part) == 1;
  return white;
}

bool aged_billboards(Machine& machine, const Instruction* first) {
  const Instruction& billboard = first[first->fused - 1];
  if (machine.target->op != &billboard || machine.target->kind != RecordKind::Billboard)
    return false;
  AgedRun run = {first->operands, billboard.operands + kPositionOperand,
                 machine.walk->starts_at(first), billboard.operands + kSizeOperand};
  for (const Instruction* sample = first + 1; sample->op != Op::Observe; sample += 2) {
    const Curve& curve = machine.program->curves[sample->operands[0].index];
    if (curve.terms() != 2 || curve.key_count() > kLanes) return false;
    const Instruction& factor = sample[1];
    const bool is_size = factor.op == Op::SizeAge || factor.op == Op::Mul;
    (is_size ? run.size_curve : run.color_curve) = &curve;
    if (factor.op == Op::Observe) break;
    (is_size ? run.size : run.color) =
        factor.operands + (factor.operands[0] == *sample->outputs() ? curve.width : 0);
  }
  if (run.color_curve == nullptr || !Reader<Float3>(machine, run.position).all_vary() ||
      !machine.read(*first->operands).varies) {
    return false;
  }
  if (run.color_curve->width == 1) {
    write_aged<1, true>(machine, run);
  } else if (run.color == nullptr || is_white(machine, run.color)) {
    write_aged<4, false>(machine, run);
  } else {
    write_aged<4, true>(machine, run);
  }
  return true;
}

void add_kernels(KernelTable& table) {
  table.plain_billboards = plain_billboards;
  table[Fusion::AgedBillboards] = aged_billboards;
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_billboard_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
