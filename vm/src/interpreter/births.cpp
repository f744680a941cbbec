#include "vm/src/interpreter/births.hpp"

#include <algorithm>
#include <utility>

#include "vm/src/base/counting.hpp"

namespace mote::vm {
namespace {

// Births at the same moment go op by op, and then in order, which so does not depend on where a
// page ends.
bool sooner(const BirthLog& log, BatchRef a, BatchRef b, std::int32_t ahead_in_a = 0) {
  const double a_left = log.at(a).left - log.at(a).delay(ahead_in_a);
  const double b_left = log.at(b).left - log.at(b).delay();
  return a_left > b_left || (a_left == b_left && std::pair(log.at(a).salt, log.at(a).order) <
                                                     std::pair(log.at(b).salt, log.at(b).order));
}

BatchRef meld(const BirthLog& log, BatchRef a, BatchRef b) {
  BatchRef root = BatchRef::None;
  BatchRef* link = &root;
  while (a != BatchRef::None && b != BatchRef::None) {
    if (sooner(log, b, a)) std::swap(a, b);
    *link = a;
    Batch& top = log.at(a);
    a = top.heap_right;
    top.heap_right = top.heap_left;
    link = &top.heap_left;
  }
  *link = a != BatchRef::None ? a : b;
  return root;
}

}  // namespace

LogMemory::LogMemory(const Allocator& allocator, std::uint32_t threads, std::size_t bytes,
                     std::size_t most_bytes, std::atomic_flag& allocating)
    : allocator_(allocator),
      allocating_(allocating),
      most_words_(most_bytes / 8),
      first_(allocator),
      outgrown_(allocator) {
  for (std::span<std::uint64_t>& part : std::span(parts_).first(threads))
    part = first_.reserve<std::uint64_t>(bytes / 8);
}

bool LogMemory::grow(std::uint32_t thread, std::size_t used, std::size_t words) {
  if (words > most_words_) return false;
  std::span<std::uint64_t>& part = parts_[thread];
  while (allocating_.test_and_set(std::memory_order_acquire)) {
  }
  Region larger(allocator_);
  const std::span<std::uint64_t> fresh =
      larger.reserve<std::uint64_t>(std::clamp(2 * part.size(), words, most_words_));
  if (!fresh.empty()) outgrown_.adopt(std::exchange(grown_[thread], std::move(larger)));
  allocating_.clear(std::memory_order_release);
  if (fresh.empty()) return false;
  std::copy_n(part.begin(), used, fresh.begin());
  part = fresh;
  return true;
}

void LogMemory::settle() { outgrown_ = Region(allocator_); }

bool BirthLog::grow(std::size_t more) {
  full_ = full_ || !memory_.grow(thread_, used_, used_ + more);
  words_ = memory_.part(thread_);
  return !full_;
}

BirthQueue::BirthQueue(const BirthLog& log, BatchRef first) {
  for (BatchRef next = first; next != BatchRef::None;) {
    Batch& batch = log.at(next);
    const BatchRef posted = std::exchange(next, batch.link());
    batch.made = 0;
    batch.heap_left = batch.heap_right = BatchRef::None;
    add_saturating(count_, batch.count);
    root_ = meld(log, root_, posted);
  }
}

BirthRun BirthQueue::take(const BirthLog& log, std::uint32_t most) {
  const BatchRef front = root_;
  Batch& batch = log.at(front);
  root_ = meld(log, batch.heap_left, batch.heap_right);
  batch.heap_left = batch.heap_right = BatchRef::None;
  const auto limit =
      static_cast<std::int32_t>(std::min<std::uint64_t>(batch.count - batch.made, most));
  std::int32_t count = root_ == BatchRef::None || batch.spacing == 0 ? limit : 1;
  while (count < limit && sooner(log, front, root_, count)) ++count;

  const BirthRun run = {&batch, batch.made, static_cast<std::uint32_t>(count)};
  count_ -= run.count;
  batch.made += run.count;
  if (batch.made != batch.count) root_ = meld(log, root_, front);
  return run;
}

}  // namespace mote::vm
