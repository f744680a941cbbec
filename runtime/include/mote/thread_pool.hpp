// Threads for a game that has no job system. Link mote::threads.
#pragma once

#include <memory>

#include "mote/jobs.hpp"

namespace mote {

// Between jobs its threads spin for some microseconds, and then sleep.
class ThreadPool {
 public:
  // Starts one thread fewer than this, since the caller works too. It makes do with fewer beyond
  // 64, or if the system refuses; `jobs().threads` tells.
  explicit ThreadPool(std::uint32_t threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  // For WorldSettings. The pool must outlive the world. Worlds that share one take turns.
  [[nodiscard]] JobSystem jobs() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mote
