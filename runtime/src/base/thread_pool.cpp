#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "mote/thread_pool.hpp"

namespace mote {
namespace {

// A frame has several parallel phases, with a few microseconds between them. Waking a thread that
// has gone to sleep takes longer than that.
constexpr std::chrono::microseconds kSpin(200);

// Returns once `value` is not `old`.
void await_change(const std::atomic<std::uint32_t>& value, std::uint32_t old) {
  const auto deadline = std::chrono::steady_clock::now() + kSpin;
  while (value.load() == old) {
    if (std::chrono::steady_clock::now() > deadline) value.wait(old);
  }
}

}  // namespace

struct ThreadPool::State {
  // A thread that comes late finds nothing left, so the caller never waits for one to wake.
  void take_jobs() {
    for (std::uint32_t left = untaken.load(); left != 0;) {
      if (!untaken.compare_exchange_weak(left, left - 1)) continue;
      job(context, count - left);
      if (--unfinished == 0) unfinished.notify_one();
      left = untaken.load();
    }
  }

  void run(std::uint32_t jobs, void (*each)(void*, std::uint32_t), void* its_context) {
    const std::scoped_lock lock(one_caller);
    count = jobs;
    job = each;
    context = its_context;
    unfinished = jobs;
    untaken = jobs;
    ++round;
    round.notify_all();
    take_jobs();
    for (std::uint32_t left = 0; (left = unfinished.load()) != 0;) await_change(unfinished, left);
  }

  void work() {
    for (std::uint32_t seen = round.load(); !closing; seen = round.load()) {
      take_jobs();
      await_change(round, seen);
    }
  }

  std::mutex one_caller;
  std::uint32_t count = 0;
  void (*job)(void*, std::uint32_t) = nullptr;
  void* context = nullptr;
  std::atomic<std::uint32_t> untaken = 0;
  std::atomic<std::uint32_t> unfinished = 0;
  std::atomic<std::uint32_t> round = 0;
  std::atomic<bool> closing = false;
  std::vector<std::thread> threads;
};

ThreadPool::ThreadPool(std::uint32_t threads) : state_(std::make_unique<State>()) {
  try {
    while (state_->threads.size() + 1 < std::min(threads, JobSystem::kMaxThreads))
      state_->threads.emplace_back(&State::work, state_.get());
  } catch (const std::exception&) {
    // The results are the same with the threads that did start.
  }
}

ThreadPool::~ThreadPool() {
  state_->closing = true;
  ++state_->round;
  state_->round.notify_all();
  for (std::thread& thread : state_->threads) thread.join();
}

JobSystem ThreadPool::jobs() const {
  const auto run = [](void* state, std::uint32_t count, void (*job)(void*, std::uint32_t),
                      void* context) { static_cast<State*>(state)->run(count, job, context); };
  return {run, state_.get(), static_cast<std::uint32_t>(state_->threads.size() + 1)};
}

}  // namespace mote
