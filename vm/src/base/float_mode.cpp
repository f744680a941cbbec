#include "vm/src/base/float_mode.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace mote::vm {
namespace {

#if defined(__SSE2__) || defined(_M_X64)
constexpr std::uint64_t kIeee = 0x1F80;  // MXCSR with every exception masked and nothing else
constexpr std::uint64_t kFlags = 0x3F;   // of the exceptions that have happened
std::uint64_t read_mode() { return _mm_getcsr(); }
void write_mode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
constexpr std::uint64_t kIeee = 0;
constexpr std::uint64_t kFlags = 0;
std::uint64_t read_mode() {
  std::uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void write_mode(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else  // WebAssembly has no other mode.
constexpr std::uint64_t kIeee = 0;
constexpr std::uint64_t kFlags = 0;
std::uint64_t read_mode() { return kIeee; }
void write_mode(std::uint64_t /*mode*/) {}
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
