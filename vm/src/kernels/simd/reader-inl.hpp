// How kernels read their operands, a vector at a time.
#if defined(MOTE_READER_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_READER_INL
#undef MOTE_READER_INL
#else
#define MOTE_READER_INL
#endif

#include <type_traits>

#include "vm/src/interpreter/machine.hpp"
#include "vm/src/kernels/simd/random-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

// Reads the operands of one T.
template <class T>
class Reader;

// What is known at compile time of the operands: that all are rows, that all are shared, or
// nothing.
enum class Form : std::uint8_t { Rows, Shared, Any };

template <>
class Reader<Float> {
 public:
  static constexpr std::size_t kOperands = 1;
  HWY_INLINE explicit Reader(Lanes lanes)
      : shared_(splat(*lanes.data)), row_(lanes.varies ? lanes.data : nullptr) {}
  HWY_INLINE Reader(const Machine& machine, const Operand* operand)
      : Reader(machine.read(*operand)) {}
  [[nodiscard]] HWY_INLINE bool varies() const { return row_ != nullptr; }
  [[nodiscard]] HWY_INLINE bool all_vary() const { return varies(); }
  template <Form Known = Form::Any>
  [[nodiscard]] HWY_INLINE Float at(std::size_t lane) const {
    const bool is_row = Known == Form::Rows || (Known == Form::Any && varies());
    return is_row ? hn::LoadU(kFloats, row_ + lane) : shared_;
  }

 private:
  Float shared_;
  const float* row_;
};

// Three of Part make a Whole.
template <class Whole, class Part>
class TripleReader {
 public:
  static constexpr std::size_t kOperands = 3 * Reader<Part>::kOperands;
  HWY_INLINE TripleReader(const Machine& machine, const Operand* operands)
      : x_(machine, operands),
        y_(machine, operands + kOperands / 3),
        z_(machine, operands + 2 * kOperands / 3) {}
  [[nodiscard]] HWY_INLINE bool varies() const { return x_.varies() || y_.varies() || z_.varies(); }
  [[nodiscard]] HWY_INLINE bool all_vary() const {
    return x_.all_vary() && y_.all_vary() && z_.all_vary();
  }
  template <Form Known = Form::Any>
  [[nodiscard]] HWY_INLINE Whole at(std::size_t lane) const {
    return {x_.template at<Known>(lane), y_.template at<Known>(lane), z_.template at<Known>(lane)};
  }

 private:
  Reader<Part> x_, y_, z_;
};

template <>
class Reader<Float3> : public TripleReader<Float3, Float> {
 public:
  HWY_INLINE Reader(const Machine& machine, const Operand* operands)
      : TripleReader(machine, operands) {}
};

template <>
class Reader<Matrix> : public TripleReader<Matrix, Float3> {
 public:
  HWY_INLINE Reader(const Machine& machine, const Operand* operands)
      : TripleReader(machine, operands) {}
};

template <>
class Reader<Float4> {
 public:
  static constexpr std::size_t kOperands = 4;
  HWY_INLINE Reader(const Machine& machine, const Operand* operands)
      : rgb_(machine, operands), alpha_(machine, operands + 3) {}
  [[nodiscard]] HWY_INLINE bool varies() const { return rgb_.varies() || alpha_.varies(); }
  [[nodiscard]] HWY_INLINE bool all_vary() const { return rgb_.all_vary() && alpha_.all_vary(); }
  template <Form Known = Form::Any>
  [[nodiscard]] HWY_INLINE Float4 at(std::size_t lane) const {
    const Float3 rgb = rgb_.at<Known>(lane);
    return {rgb.x, rgb.y, rgb.z, alpha_.at<Known>(lane)};
  }

 private:
  Reader<Float3> rgb_;
  Reader<Float> alpha_;
};

template <>
class Reader<Dice> {
 public:
  static constexpr std::size_t kOperands = 2;
  HWY_INLINE Reader(const Machine& machine, const Operand* operands)
      : key_(machine, operands), salt_(operands[1].index) {}
  [[nodiscard]] HWY_INLINE bool varies() const { return key_.varies(); }
  [[nodiscard]] HWY_INLINE Dice at(std::size_t lane) const {
    return {to_bits(key_.at(lane)), salt_};
  }

 private:
  Reader<Float> key_;
  std::uint32_t salt_;
};

// An immediate that names one of the program's curves, tables or meshes.
template <class T>
class Reader<const T*> {
 public:
  static constexpr std::size_t kOperands = 1;
  HWY_INLINE Reader(const Machine& machine, const Operand* operand) {
    if constexpr (std::is_same_v<T, Curve>) {
      named_ = &machine.binding.program->curves[operand->index];
    } else if constexpr (std::is_same_v<T, Table>) {
      named_ = &machine.binding.program->tables[operand->index];
    } else {
      named_ = &machine.binding.program->meshes[operand->index];
    }
  }
  [[nodiscard]] HWY_INLINE bool varies() const { return false; }
  [[nodiscard]] HWY_INLINE const T* at(std::size_t /*lane*/) const { return named_; }

 private:
  const T* named_;
};

// A Reader whose form is known, so that a loop over it has no branches.
template <Form Known, class T>
struct FormedReader {
  const Reader<T>& reader;

  [[nodiscard]] HWY_INLINE bool varies() const { return Known == Form::Rows; }
  [[nodiscard]] HWY_INLINE T at(std::size_t lane) const { return reader.template at<Known>(lane); }
};

template <class T>
HWY_INLINE FormedReader<Form::Rows, T> as_rows(const Reader<T>& reader) {
  return {reader};
}
template <class T>
HWY_INLINE FormedReader<Form::Shared, T> as_shared(const Reader<T>& reader) {
  return {reader};
}

// Prefetches as much of the machine's Lookahead as `Rows` rows hold. Call `at` for each vector of a
// loop over all the lanes.
template <std::size_t Rows>
class Prefetcher {
 public:
  HWY_INLINE Prefetcher(Machine& machine, std::size_t lanes)
      : address_(machine.ahead.take(Rows * lanes * sizeof(float))) {}

  HWY_INLINE void at(std::size_t lane) const {
    if (lane % kRowAlign != 0) return;
    for (std::size_t line = 0; line != Rows; ++line)
      prefetch_far(address_ + Rows * lane * sizeof(float) + line * kCacheLine);
  }

 private:
  std::uintptr_t address_;
};

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
