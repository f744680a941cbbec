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
