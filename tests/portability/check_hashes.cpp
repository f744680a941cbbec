// Plays compiled effects on each instruction set that this platform has, and compares their hashes
// with the pinned ones. It runs in the worst floating-point mode that a game might set.
//
//     mote_check_hashes HASHES FOLDER [ISA]
//
// Each line of HASHES is `name seconds hash`, and FOLDER holds each NAME.mote. ISA must be the
// best.
#include <cfenv>
#include <cmath>
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "mote/world.hpp"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace {

constexpr double kStep = 1.0 / 60;

struct Pin {
  std::string name;
  double seconds = 0;
  std::uint64_t hash = 0;
};

// Rounds up and flushes denormals to zero. WebAssembly can do neither.
void spoil_float_mode() {
#ifdef FE_UPWARD
  std::fesetround(FE_UPWARD);
#endif
  [[maybe_unused]] constexpr unsigned kArmFlush = 1U << 24;
  [[maybe_unused]] std::uintptr_t mode = 0;
#if defined(__SSE2__)
  _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  asm volatile("msr fpcr, %0" : : "r"(mode | kArmFlush));
#elif defined(__arm__)
  asm volatile("vmrs %0, fpscr" : "=r"(mode));
  asm volatile("vmsr fpscr, %0" : : "r"(mode | kArmFlush));
#endif
}

// Empty if all is well. Half way, the world goes through a snapshot.
std::string fault_in(const Pin& pin, const std::vector<char>& file, mote::Isa isa) {
  mote::World world({.isa = isa, .catch_up_budget = mote::kNoLimit});
  const mote::Result<mote::EffectId> effect = world.load(std::as_bytes(std::span(file)));
  if (!effect) return effect.error().message;
  world.play(*effect);

  std::vector<std::byte> memory(std::size_t{16} << 20);
  const std::span<std::byte> all(memory);
  mote::Frame frame;
  const mote::Camera camera = mote::Camera::look_at({0, 2, 10}, {0, 2, 0}, {});
  std::uint64_t drawn = 0;
  const long steps = std::lround(pin.seconds / kStep);
  for (long step = 0; step < steps; ++step) {
    world.update(kStep);
    if (step % 10 == 0) {
      drawn += world
                   .build(camera, {all.first(all.size() / 2), all.last(all.size() / 2)}, frame,
                          {.cull = false})
                   .drawn;
    }
    if (step != steps / 2) continue;
    const mote::Result<std::size_t> saved = world.save(all);
    world.update(kStep);
    if (const mote::Status restored = world.restore(all.first(*saved)); !restored)
      return restored.error().message;
  }
  if (drawn == 0) return "nothing was drawn";

  std::ostringstream fault;
  if (const std::uint64_t hash = world.state_hash(); hash != pin.hash)
    fault << std::hex << "the hash is " << hash << ", not " << pin.hash;
  return fault.str();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    std::cerr << "Usage: mote_check_hashes HASHES FOLDER [ISA]\n";
    return 2;
  }
  std::vector<Pin> pins;
  std::ifstream list(argv[1]);
  for (std::string line; std::getline(list, line);) {
    Pin pin;
    std::istringstream fields(line);
    if (line.empty() || line.starts_with('#')) continue;
    if (!(fields >> pin.name >> pin.seconds >> std::hex >> pin.hash)) {
      std::cerr << argv[1] << ": expected a name, seconds and a hash: " << line << '\n';
      return 1;
    }
    pins.push_back(pin);
  }

  if (const std::string_view best = mote::isa_name(mote::best_isa());
      argc == 4 && best != argv[3]) {
    std::cout << "The best instruction set is " << best << ", not " << argv[3] << '\n';
    return 1;
  }

  spoil_float_mode();
  const int rounding = std::fegetround();
  bool passed = !pins.empty() && mote::isa_available(mote::best_isa());
  for (const mote::Isa isa : mote::kIsas) {
    if (!mote::isa_available(isa)) continue;
    std::size_t matches = 0;
    for (const Pin& pin : pins) {
      std::ifstream file(std::string(argv[2]) + '/' + pin.name + ".mote", std::ios::binary);
      const std::string fault = fault_in(pin, {std::istreambuf_iterator<char>(file), {}}, isa);
      if (!fault.empty()) std::cout << pin.name << ": " << fault << '\n';
      matches += fault.empty() ? 1 : 0;
    }
    std::cout << mote::isa_name(isa) << ": " << matches << " of " << pins.size()
              << " effects match\n";
    passed = passed && matches == pins.size();
  }
  if (std::fegetround() == rounding) return passed ? 0 : 1;
  std::cout << "The floating-point mode was not put back\n";
  return 1;
}
