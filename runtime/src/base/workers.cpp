#include "runtime/src/base/workers.hpp"

#include <memory>
#include <new>

namespace mote {

Workers::Workers(const WorldSettings& settings)
    : jobs_(settings.jobs), storage_(settings.allocator) {
  const auto words = static_cast<std::uint32_t>(settings.birth_log_bytes / 8);
  const std::span<std::uint64_t> logs =
      storage_.reserve<std::uint64_t>(std::size_t{words} * jobs_.threads);
  auto* const memory = reinterpret_cast<Worker*>(
      storage_.reserve<std::array<std::byte, sizeof(Worker)>>(jobs_.threads).data());
  const std::size_t floats = settings.tick != 0 ? vm::kMaxMembers * vm::kMaxMemberFloats : 0;
  const std::span<float> values = storage_.reserve<float>(floats * jobs_.threads);
  if (storage_.failed()) return;
  for (std::uint32_t index = 0; index < jobs_.threads; ++index) {
    new (memory + index) Worker(settings, index, {logs, index * words, words});
    memory[index].earlier_values = values.subspan(index * floats, floats);
  }
  workers_ = {memory, jobs_.threads};
}

Workers::~Workers() { std::destroy(workers_.begin(), workers_.end()); }

}  // namespace mote
