#include "vm/src/base/float_mode.hpp"

#include <bit>
#include <cfloat>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Fast math would lose the same bits. Use the options of cmake/MoteSameBits.cmake."
#endif
#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "Excess precision would lose the same bits. For 32-bit x86, build with -msse2 -mfpmath=sse."
#endif
static_assert(std::endian::native == std::endian::little, "Mote needs a little-endian machine");

#if defined(__SSE2__) || (defined(_M_X64) && !defined(_M_ARM64EC)) || defined(_M_IX86)
#define MOTE_HAS_MXCSR
#include <xmmintrin.h>
#elif defined(_MSC_VER)
#include <intrin.h>
#else
#include <cfenv>
#endif

namespace mote::vm {
namespace {

// kIeee is the control register as it should be, and kFlags are its bits that only report.
#if defined(MOTE_HAS_MXCSR)
constexpr std::uint64_t kIeee = 0x1F80;  // every exception masked, and nothing else
constexpr std::uint64_t kFlags = 0x3F;
std::uint64_t read_mode() { return _mm_getcsr(); }
void write_mode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__) && !defined(_M_ARM64EC)
constexpr std::uint64_t kIeee = 0;
constexpr std::uint64_t kFlags = 0;
std::uint64_t read_mode() {
  std::uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void write_mode(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#elif defined(_M_ARM64) || defined(_M_ARM64EC)
constexpr std::uint64_t kIeee = 0;
constexpr std::uint64_t kFlags = 0;
constexpr int kFpcr = 0x5A20;  // ARM64_SYSREG(3, 3, 4, 4, 0)
std::uint64_t read_mode() { return _ReadStatusReg(kFpcr); }
void write_mode(std::uint64_t mode) { _WriteStatusReg(kFpcr, static_cast<std::int64_t>(mode)); }
#elif defined(__arm__) && defined(__ARM_FP)
constexpr std::uint64_t kIeee = 0;
constexpr std::uint64_t kFlags = 0xF800'009F;  // conditions, saturation and exceptions
std::uint64_t read_mode() {
  std::uint32_t mode = 0;
  asm volatile("vmrs %0, fpscr" : "=r"(mode));
  return mode;
}
void write_mode(std::uint64_t mode) {
  asm volatile("vmsr fpscr, %0" : : "r"(static_cast<std::uint32_t>(mode)) : "memory");
}
#elif defined(__wasm__) || defined(__riscv)  // at most the rounding can differ
constexpr std::uint64_t kIeee = FE_TONEAREST;
constexpr std::uint64_t kFlags = 0;
std::uint64_t read_mode() { return std::fegetround(); }
void write_mode(std::uint64_t mode) { std::fesetround(static_cast<int>(mode)); }
#else
#error "Mote cannot set this processor's floating-point mode, on which the same bits depend."
#endif

}  // namespace

// A write waits for all the work before it, which costs a small call several times its own time.
IeeeMode::IeeeMode() : host_mode_(read_mode()) {
  if ((host_mode_ & ~kFlags) != kIeee) write_mode(kIeee);
}

IeeeMode::~IeeeMode() {
  if (read_mode() != host_mode_) write_mode(host_mode_);
}

}  // namespace mote::vm
