// One update's events of a kind.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "vm/src/base/memory.hpp"

namespace mote {

template <class Event>
class EventList {
 public:
  // With a `limit` of 0 it grows.
  EventList(std::uint32_t limit, const Allocator& allocator)
      : allocator_(allocator), grows_(limit == 0) {
    reserve(grows_ ? kFirstRoom : limit);
  }

  [[nodiscard]] bool ready() const { return !room_.empty(); }
  [[nodiscard]] std::size_t capacity() const { return room_.size(); }
  [[nodiscard]] std::span<Event> all() const { return room_.first(count_); }

  // False if it is full.
  bool add(const Event& event) {
    if (count_ == room_.size() && !(grows_ && reserve(2 * count_))) return false;
    room_[count_++] = event;
    return true;
  }

  // To a list that is full: it takes the place of the one of the greatest `distance(event)`, if
  // that is greater than its own.
  template <class Distance>
  void replace_farthest(const Event& event, Distance distance) {
    const auto nearer = [&](const Event& a, const Event& b) { return distance(a) < distance(b); };
    if (!std::exchange(is_heap_, true)) std::ranges::make_heap(all(), nearer);
    if (!nearer(event, room_.front())) return;
    std::ranges::pop_heap(all(), nearer);
    all().back() = event;
    std::ranges::push_heap(all(), nearer);
  }

  void clear() {
    count_ = 0;
    is_heap_ = false;
  }

 private:
  static constexpr std::size_t kFirstRoom = 1024;

  bool reserve(std::size_t events) {
    vm::Region storage(allocator_);
    const std::span<Event> room = storage.reserve<Event>(events);
    if (room.empty()) return false;
    std::ranges::copy(all(), room.begin());
    storage_ = std::move(storage);
    room_ = room;
    is_heap_ = false;
    return true;
  }

  Allocator allocator_;
  vm::Region storage_;
  std::span<Event> room_;
  std::size_t count_ = 0;
  bool grows_;
  bool is_heap_ = false;
};

}  // namespace mote
