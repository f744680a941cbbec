// Turns a plain function of vectors into a kernel.
//
//     Float3 force_field(Float3 force, Float3 sum) { return sum + force; }
//     table[Op::ForceField] = kernel<force_field>;
//
// The function's parameters take the instruction's inputs in order, and the Floats of its result
// are the outputs. All inputs of a lane are read before any output is written, so an output may
// share its row with an input.
#if defined(MOTE_KERNEL_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_KERNEL_INL
#undef MOTE_KERNEL_INL
#else
#define MOTE_KERNEL_INL
#endif

#include <type_traits>
#include <utility>

#include "vm/src/kernel_table.hpp"
#include "vm/src/kernels/dispatch.hpp"
#include "vm/src/kernels/random-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

// Reads one parameter's operands, a vector at a time.
template <class T>
class Reader;

template <>
class Reader<Float> {
 public:
  static constexpr std::size_t kOperands = 1;
  HWY_INLINE Reader(const Machine& machine, const Operand* operand) {
    const Lanes lanes = machine.read(*operand);
    row_ = lanes.varies ? lanes.data : nullptr;
    shared_ = splat(*lanes.data);
  }
  [[nodiscard]] HWY_INLINE bool varies() const { return row_ != nullptr; }
  [[nodiscard]] HWY_INLINE Float at(std::size_t lane) const {
    return varies() ? hn::Load(kFloats, row_ + lane) : shared_;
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
  [[nodiscard]] HWY_INLINE Whole at(std::size_t lane) const {
    return {x_.at(lane), y_.at(lane), z_.at(lane)};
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
  [[nodiscard]] HWY_INLINE Float4 at(std::size_t lane) const {
    const Float3 rgb = rgb_.at(lane);
    return {rgb.x, rgb.y, rgb.z, alpha_.at(lane)};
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

// An immediate that names one of the program's curves or meshes.
template <class T>
class Reader<const T*> {
 public:
  static constexpr std::size_t kOperands = 1;
  HWY_INLINE Reader(const Machine& machine, const Operand* operand) {
    if constexpr (std::is_same_v<T, Curve>) {
      named_ = &machine.program->curves[operand->index];
    } else {
      named_ = &machine.program->meshes[operand->index];
    }
  }
  [[nodiscard]] HWY_INLINE bool varies() const { return false; }
  [[nodiscard]] HWY_INLINE const T* at(std::size_t /*lane*/) const { return named_; }

 private:
  const T* named_;
};

// Writes a struct of Floats to an instruction's outputs. Construct it after the Readers.
template <class Result>
class Writer {
 public:
  HWY_INLINE Writer(Machine& machine, const Operand* outputs, bool varies)
      : machine_(machine), outputs_(outputs), varies_(varies), lanes_(varies ? machine.count : 1) {
    for (std::size_t i = 0; i < kWidth; ++i) {
      rows_[i] = varies ? machine.write_row(outputs[i]) : nullptr;
    }
  }

  // The lanes to compute: all of them, or the one that they share.
  [[nodiscard]] HWY_INLINE std::size_t lanes() const { return lanes_; }

  HWY_INLINE void store(std::size_t lane, const Result& result) const {
    store(lane, reinterpret_cast<const Float*>(&result), std::make_index_sequence<kWidth>{});
  }

 private:
  static constexpr std::size_t kWidth = sizeof(Result) / sizeof(Float);

  template <std::size_t... I>
  HWY_INLINE void store(std::size_t lane, const Float* parts,
                        std::index_sequence<I...> /*each*/) const {
    if (HWY_LIKELY(varies_)) {
      (hn::Store(parts[I], kFloats, rows_[I] + lane), ...);
    } else {
      (machine_.write_shared(outputs_[I], hn::GetLane(parts[I])), ...);
    }
  }

  Machine& machine_;
  const Operand* outputs_;
  bool varies_;
  std::size_t lanes_;
  std::array<float*, kWidth> rows_;
};

template <auto Function>
struct Lifted;

template <class Result, class... Parameters, Result (*Function)(Parameters...)>
struct Lifted<Function> {
  template <class Parameter>
  using ReaderOf = Reader<std::remove_cvref_t<Parameter>>;

  static constexpr std::size_t first_operand(std::size_t parameter) {
    constexpr std::array kWidths = {ReaderOf<Parameters>::kOperands...};
    std::size_t first = 0;
    for (std::size_t i = 0; i < parameter; ++i) first += kWidths[i];
    return first;
  }

  static HWY_INLINE void loop(Machine& machine, const Operand* outputs,
                              const ReaderOf<Parameters>&... readers) {
    const Writer<Result> writer(machine, outputs, (readers.varies() || ...));
    for (std::size_t lane = 0; lane < writer.lanes(); lane += kLanes) {
      writer.store(lane, Function(readers.at(lane)...));
    }
  }

  template <std::size_t... I>
  static HWY_INLINE void run(Machine& machine, const Instruction& instruction,
                             std::index_sequence<I...> /*each*/) {
    loop(machine, instruction.outputs(),
         ReaderOf<Parameters>(
             machine,
             instruction.operands + std::integral_constant<std::size_t, first_operand(I)>())...);
  }

  static void kernel(Machine& machine, const Instruction& instruction) {
    run(machine, instruction, std::index_sequence_for<Parameters...>{});
  }
};

template <auto Function>
inline constexpr Kernel kernel =
    &Lifted<Function>::kernel;  // NOLINT(readability-identifier-naming)

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
