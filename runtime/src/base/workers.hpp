// What each of a world's threads owns, and how work is shared among them.
#pragma once

#include <atomic>

#include "mote/settings.hpp"
#include "vm/src/base/float_mode.hpp"
#include "vm/src/interpreter/interpreter.hpp"

namespace mote {

struct alignas(vm::kCacheLine) Worker {
  Worker(const WorldSettings& settings, std::uint32_t number, vm::LogMemory& all_births,
         vm::LogMemory& all_flashes)
      : index(number),
        log(all_births, number),
        flashes(all_flashes, number),
        interpreter(settings.isa, settings.allocator, &log, &flashes) {}

  std::uint32_t index;
  vm::BirthLog log;
  vm::BirthLog flashes;
  vm::Interpreter interpreter;
  std::uint64_t advanced = 0;  // its part of WorldStats::advanced

  // The arguments of the interpreter's next call.
  template <class T>
  using ForMembers = std::array<T, vm::kMaxMembers>;
  ForMembers<vm::Member> members;
  ForMembers<vm::Tick> ticks;
  ForMembers<vm::Ticking> ticking;
  ForMembers<vm::Tenant> tenants;
  ForMembers<vm::PageBirths> births;
  ForMembers<vm::Shown> shown;
  // The records of one run of a draw stream, on their way to several places.
  alignas(vm::kCacheLine) std::array<std::byte, vm::kMaxPageLanes * sizeof(MeshRecord)> records;
  // With a fixed tick: their step values and uniforms as they were between two steps.
  std::span<float> earlier_values;
};

// What each thread's birth log starts with.
std::size_t first_birth_log_bytes(const WorldSettings& settings);

class Workers {
 public:
  explicit Workers(const WorldSettings& settings);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  [[nodiscard]] bool ready() const {
    return !storage_.failed() && births_.ready() && flashes_.ready();
  }
  // The most that a step may log.
  [[nodiscard]] std::size_t most_log_words() const { return births_.most_words(); }
  // Before a step.
  void clear_logs();
  [[nodiscard]] std::span<Worker> all() const { return workers_; }
  // For work that is not shared.
  [[nodiscard]] Worker& first() const { return workers_[0]; }

  // Calls `task(worker, i)` for each i below `count`. Each worker takes its own in rising order.
  template <class Task>
  void share(std::size_t count, Task task) const {
    if (workers_.size() == 1 || count <= 1) {
      for (std::size_t i = 0; i < count; ++i) task(first(), i);
      return;
    }
    std::atomic<std::size_t> next = 0;
    auto work = [&](std::uint32_t worker) {
      const vm::IeeeMode mode;
      for (std::size_t i = 0; (i = next.fetch_add(1, std::memory_order_relaxed)) < count;)
        task(workers_[worker], i);
    };
    jobs_.parallel_for(
        jobs_.user, static_cast<std::uint32_t>(std::min(workers_.size(), count)),
        [](void* context, std::uint32_t worker) {
          (*static_cast<decltype(work)*>(context))(worker);
        },
        &work);
  }

 private:
  JobSystem jobs_;
  std::atomic_flag allocating_;
  vm::LogMemory births_;
  vm::LogMemory flashes_;
  vm::Region storage_;
  std::span<Worker> workers_;
};

}  // namespace mote
