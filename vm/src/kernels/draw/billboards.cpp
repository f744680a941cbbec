// Billboards that fit the small record.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/draw/billboards.cpp"
#include <hwy/foreach_target.h>
#include <utility>

#include "vm/src/interpreter/page_walk.hpp"
#include "vm/src/kernels/draw/paint-inl.hpp"
#include "vm/src/kernels/simd/curve-inl.hpp"
#include "vm/src/kernels/simd/kernel-inl.hpp"
#include "vm/src/program/aged_billboards.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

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
  std::byte* records = machine.drawing.target->records->claim(count * kBytes);
  if (records == nullptr) return;
  const bool fetches_records = !machine.drawing.target->uncached || OtherRows == 0;
  const Prefetcher<5> for_records(machine, fetches_records ? count : 0);
  const Prefetcher<(OtherRows != 0 ? 3 : 0)> for_positions(machine, count);
  const Prefetcher<OtherRows> for_others(machine, count);
  const KeyStore keys(machine);
  const Placer placer(machine);
  // Loads that straddle lines cost less than stores that do, and whole lines can be streamed.
  const std::size_t head = count >= kWorthAligning ? Records::before_line(records) : 0;
  // A line is either streamed whole or not at all. The last few are stored as usual, and would hold
  // up every store behind them if they were not in the cache by then.
  const bool uncached = machine.drawing.target->uncached && count >= kWorthAligning;
  const std::size_t streamed = uncached ? (count - head - 1) / kRowAlign * kRowAlign : 0;
  if (uncached) prefetch_far(records + (head + streamed) * kBytes, 2 * kRowAlign * kBytes);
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
      const Float3 at = placer.place(lane, positions.at(lane));
      size = size * placer.scale(lane);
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

  HWY_INLINE void start(std::size_t /*first*/, std::size_t /*last*/) const {}

  HWY_INLINE void find(std::size_t lane, Float& size, Float& color) const {
    size = max(sizes.at(lane), zero());
    const Float4 given = colors.at(lane);
    color = pack_bytes(of_255(given.r), of_255(given.g), of_255(given.b), of_255(given.a));
  }
};

void plain_billboards(Machine& machine, const Instruction& instruction) {
  const Reader<Float3> positions(machine, instruction.operands + BillboardAt::kPosition);
  const Reader<Float> sizes(machine, instruction.operands + BillboardAt::kSize);
  const Reader<Float4> colors(machine, instruction.operands + BillboardAt::kColor);
  if (positions.all_vary() && colors.all_vary()) {
    const auto rows = as_rows(colors);
    const GivenAppearances<decltype(rows)> given = {sizes, rows};
    write_records<0>(machine, as_rows(positions), given);
  } else {
    const GivenAppearances<Reader<Float4>> given = {sizes, colors};
    write_records<0>(machine, positions, given);
  }
}

// The rows stay in memory, since there are too few registers for them.
class RampReader {
 public:
  HWY_INLINE explicit RampReader(const Ramp& ramp)
      : second_(splat(ramp.keys > 1 ? ramp.inputs[1] : 2)),
        third_(splat(ramp.keys > 2 ? ramp.inputs[2] : 2)),
        ramp_(ramp) {}

  // Sets the key that `t` has last passed, and the distance past it.
  template <bool Simple, bool FromZero = false>
  HWY_INLINE void find(Float t, Int& key, Float& past) const {
    key = pass_key(pass_key(hn::Zero(kInts), t, second_), t, third_);
    for (std::size_t next = 3; !Simple && next < ramp_.keys; ++next)
      key = pass_key(key, t, splat(ramp_.inputs[next]));
    past = FromZero ? t : max(t - entry(ramp_.inputs, key), zero());
  }

  [[nodiscard]] HWY_INLINE Float start(std::size_t component, Int key) const {
    return entry(ramp_.pieces[2 * component], key);
  }
  [[nodiscard]] HWY_INLINE Float slope(std::size_t component, Int key) const {
    return entry(ramp_.pieces[2 * component + 1], key);
  }

 private:
  static HWY_INLINE Float entry(const Ramp::Row& row, Int key) {
    return hn::TableLookupLanes(hn::Load(kFloats, row.data()), hn::IndicesFromVec(kFloats, key));
  }

  Float second_;
  Float third_;
  const Ramp& ramp_;
};

// `Tinted` is false where the stored colour is white, which a gradient then replaces. `Usual` is
// true where both curves are simple, the life is stored and the size is not. It must be asked for
// each vector in turn, because it finds the keys and `t` of the next ones meanwhile.
template <std::size_t ColorWidth, bool Tinted, bool Usual>
class AgedAppearances {
 public:
  HWY_INLINE AgedAppearances(const Machine& machine, const AgedBillboards& run)
      : size_ramp_(run.size_ramp),
        color_ramp_(Usual ? run.color_from_zero : run.color_ramp),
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
        size_ramp_.slope(0, size_key_) * size_past_ + size_ramp_.start(0, size_key_);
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
    return hn::MulAdd(color_ramp_.slope(component, color_key_), color_past_,
                      color_ramp_.start(component, color_key_));
  }

  [[nodiscard]] HWY_INLINE Float t_at(std::size_t lane) const {
    const std::size_t held = HWY_MIN(lane, last_);
    return ages_.template at<Form::Rows>(held) / lives_.template at<kLifeForm>(held);
  }

  HWY_INLINE void look_ahead(std::size_t lane) {
    size_ramp_.template find<Usual>(t_, size_key_, size_past_);
    color_ramp_.template find<Usual, Usual>(t_, color_key_, color_past_);
    t_ = t_at(lane + kLanes);
  }

  RampReader size_ramp_;
  RampReader color_ramp_;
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

// Where the run is the whole stream, it goes on through all the pages.
template <std::size_t ColorWidth, bool Tinted, bool Usual, bool Sorted = true>
HWY_INLINE void write_aged_pages(Machine& machine, const AgedBillboards& run, bool whole_stream) {
  do {
    const Reader<Float3> positions(machine, run.position);
    AgedAppearances<ColorWidth, Tinted, Usual> appearances(machine, run);
    write_records<(Tinted ? 6 : 2), Sorted>(machine, as_rows(positions), appearances);
  } while (whole_stream && machine.drawing.walk != nullptr &&
           machine.drawing.walk->advance(machine));
}

template <std::size_t ColorWidth, bool Tinted>
void write_aged(Machine& machine, const AgedBillboards& run, bool whole_stream) {
  if (!run.simple || !machine.read(run.age_and_life[1]).varies || machine.read(*run.size).varies)
    return write_aged_pages<ColorWidth, Tinted, false>(machine, run, whole_stream);
  if (machine.drawing.target->keys != nullptr)
    return write_aged_pages<ColorWidth, Tinted, true>(machine, run, whole_stream);
  write_aged_pages<ColorWidth, Tinted, true, false>(machine, run, whole_stream);
}

bool is_white(const Machine& machine, const Operand* color) {
  bool white = true;
  for (const Operand part : std::span(color, 4))
    white &= machine.flag(part) == 0 && *machine.address(part) == 1;
  return white;
}

std::size_t aged_billboards(Machine& machine, const Instruction* first) {
  const AgedBillboards& run = *machine.code().aged;
  if (machine.drawing.target->kind != RecordKind::Billboard || run.size_ramp.keys > kLanes ||
      run.color_ramp.keys > kLanes || !Reader<Float3>(machine, run.position).all_vary() ||
      !machine.read(*run.age_and_life).varies) {
    return 0;
  }
  const bool whole_stream = first == machine.code().stream(Stream::Draw).data();
  if (run.color_width == 1) {
    write_aged<1, true>(machine, run, whole_stream);
  } else if (run.color == nullptr || is_white(machine, run.color)) {
    write_aged<4, false>(machine, run, whole_stream);
  } else {
    write_aged<4, true>(machine, run, whole_stream);
  }
  return first->fused;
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
