// Turns a plain function of vectors into a kernel.
//
//     Float3 force_field(Float3 force, Float3 sum) { return sum + force; }
//     lift<Op::ForceField, force_field>(table);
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

#include "vm/src/kernels/simd/checked.hpp"
#include "vm/src/kernels/simd/dispatch.hpp"
#include "vm/src/kernels/simd/reader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

inline constexpr std::size_t kVectorBytes = sizeof(Float);
template <class Struct>
inline constexpr std::size_t kFloatsIn = sizeof(Struct) / kVectorBytes;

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
  static constexpr std::size_t kWidth = kFloatsIn<Result>;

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

  static constexpr bool kIsArithmetic =
      sizeof...(Parameters) <= 3 && (std::is_same_v<ReaderOf<Parameters>, Reader<Float>> && ...);

  static constexpr std::size_t first_operand(std::size_t parameter) {
    constexpr std::array kWidths = {ReaderOf<Parameters>::kOperands...};
    std::size_t first = 0;
    for (std::size_t i = 0; i < parameter; ++i) first += kWidths[i];
    return first;
  }

  static constexpr std::size_t kInputs = (ReaderOf<Parameters>::kOperands + ...);
  static constexpr std::size_t kOutputs = kFloatsIn<Result>;

  // Whether a parameter takes part of one of the row's vectors and part of another input, or takes
  // an immediate as a number.
  static constexpr bool straddles(const OpInfo& row) {
    constexpr std::array kIsNumber = {(!std::is_pointer_v<std::remove_cvref_t<Parameters>> &&
                                       !std::is_same_v<std::remove_cvref_t<Parameters>, Dice>)...};
    bool faulty = false;
    std::size_t first = 0;
    for_each_input(row, [&](const Attribute& input) {
      const std::size_t end = first + operand_width(input.type);
      for (std::size_t at = 0; at < kIsNumber.size(); ++at) {
        const std::size_t own_first = first_operand(at);
        const std::size_t own_end = first_operand(at + 1);
        if (!kIsNumber[at] || own_end <= first || end <= own_first) continue;
        const bool within = first <= own_first && own_end <= end;
        const bool around = own_first <= first && end <= own_end && end == first + 1;
        faulty = faulty || is_immediate(input.type) || !(within || around);
      }
      first = end;
    });
    return faulty;
  }

  template <class... Readers>
  static HWY_INLINE void loop(Machine& machine, const Operand* outputs, const Readers&... readers) {
    const Writer<Result> writer(machine, outputs, (readers.varies() || ...));
    const Prefetcher<(sizeof(Result) > sizeof(Float) ? 2 : 1)> prefetcher(machine, writer.lanes());
    for (std::size_t lane = 0; lane < writer.lanes(); lane += kLanes) {
      prefetcher.at(lane);
      writer.store(lane, Function(readers.at(lane)...));
    }
  }

  // Arithmetic is so cheap that a branch for each operand would show, so it gets a loop for each
  // mix of rows and shared values. Each call settles the first reader and moves it to the end.
  template <class First, class... Rest>
  static HWY_INLINE void choose_loop(Machine& machine, const Operand* outputs, const First& first,
                                     const Rest&... rest) {
    if constexpr (!std::is_same_v<First, Reader<Float>> || !kIsArithmetic) {
      loop(machine, outputs, first, rest...);
    } else if (first.varies()) {
      choose_loop(machine, outputs, rest..., as_rows(first));
    } else {
      choose_loop(machine, outputs, rest..., as_shared(first));
    }
  }

  template <std::size_t... I>
  static HWY_INLINE void run(Machine& machine, const Instruction& instruction,
                             std::index_sequence<I...> /*each*/) {
    choose_loop(machine, instruction.outputs(),
                ReaderOf<Parameters>(
                    machine, instruction.operands +
                                 std::integral_constant<std::size_t, first_operand(I)>())...);
  }

  static void kernel(Machine& machine, const Instruction& instruction) {
    run(machine, instruction, std::index_sequence_for<Parameters...>{});
  }
};

template <auto Function>
inline constexpr Kernel kernel =
    &Lifted<Function>::kernel;  // NOLINT(readability-identifier-naming)

// Enters the function's kernel for an op, if it suits that op's row.
template <Op Which, auto Function>
void lift(KernelTable& table) {
  static_assert(Lifted<Function>::kInputs == input_count(row_of(Which)),
                "the function must take the row's attributes, and then the fields that it reads");
  static_assert(!Lifted<Function>::straddles(row_of(Which)),
                "the function's parameters must be in the order of the row's inputs");
  static_assert(Lifted<Function>::kOutputs == output_count(row_of(Which)),
                "the function must return the fields that the row writes");
  table.ops[static_cast<std::size_t>(Which)] = kernel<Function>;
}

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
