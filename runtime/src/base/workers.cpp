#include "runtime/src/base/workers.hpp"

#include <algorithm>
#include <memory>
#include <new>

namespace mote {
namespace {

constexpr std::size_t kLargestStatedLog = 256 << 20;
constexpr std::size_t kFirstFlashLog = 64 << 10;

// A particle may log several times its own bytes.
std::size_t most_log_bytes(const WorldSettings& settings) {
  constexpr std::uint64_t kTimesTheLimit = 16;
  return static_cast<std::size_t>(
      std::clamp<std::uint64_t>(settings.memory_limit, 256 << 10,
                                vm::LogMemory::kMostBytes / kTimesTheLimit) *
      kTimesTheLimit);
}

}  // namespace

std::size_t first_birth_log_bytes(const WorldSettings& settings) {
  if (settings.birth_log_bytes != 0) return std::min(settings.birth_log_bytes, kLargestStatedLog);
  return static_cast<std::size_t>(
      std::clamp<std::uint64_t>(settings.memory_limit / 4, 256 << 10, kLargestStatedLog));
}

Workers::Workers(const WorldSettings& settings)
    : jobs_(settings.jobs),
      births_(settings.allocator, jobs_.threads, first_birth_log_bytes(settings),
              settings.birth_log_bytes != 0 ? first_birth_log_bytes(settings)
                                            : most_log_bytes(settings),
              allocating_),
      flashes_(settings.allocator, jobs_.threads, kFirstFlashLog, most_log_bytes(settings),
               allocating_),
      storage_(settings.allocator) {
  auto* const memory = reinterpret_cast<Worker*>(
      storage_.reserve<std::array<std::byte, sizeof(Worker)>>(jobs_.threads).data());
  const std::size_t floats = settings.tick != 0 ? vm::kMaxMembers * vm::kMaxMemberFloats : 0;
  const std::span<float> values = storage_.reserve<float>(floats * jobs_.threads);
  if (!ready()) return;
  for (std::uint32_t index = 0; index < jobs_.threads; ++index) {
    new (memory + index) Worker(settings, index, births_, flashes_);
    memory[index].earlier_values = values.subspan(index * floats, floats);
  }
  workers_ = {memory, jobs_.threads};
}

void Workers::clear_logs() {
  births_.settle();
  flashes_.settle();
  for (Worker& worker : workers_) {
    worker.log.clear();
    worker.flashes.clear();
  }
}

Workers::~Workers() { std::destroy(workers_.begin(), workers_.end()); }

}  // namespace mote
