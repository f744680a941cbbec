// The events of the latest update, their names, and enough of earlier ones to tell a repeat.
#pragma once

#include "mote/reports.hpp"
#include "runtime/src/state/event_list.hpp"

namespace mote {

class Events {
 public:
  // With a `limit` of 0 the list grows.
  Events(std::uint32_t limit, const Allocator& allocator);

  [[nodiscard]] bool ready() const { return list_.ready(); }
  [[nodiscard]] std::span<const Event> all() const { return list_.all(); }

  // Before an effect that has this event is played. The result lasts as long as the world. It is
  // null if the allocator refuses.
  std::string_view keep_name(std::string_view name);

  void begin_update();
  void begin_step(double dt);
  // False if the list is full.
  bool add(const Event& event) { return list_.add(event); }
  // Puts the step's in order, and marks the repeats. `time` is the world's.
  void end_step(double time);

  // Those that were told after this time of the world's may now be told again. It empties the list.
  void take_back_to(double time);
  void forget_all();

 private:
  struct Name {
    std::string_view text;
    const Name* next = nullptr;
  };
  struct Told {
    std::uint64_t identity = 0;
    double time = -1;  // at the end of its step; negative if the place is free
    bool undone = false;
  };

  bool remember(const Event& event, double time);

  EventList<Event> list_;
  std::size_t earlier_ = 0;  // of the list, from before this step
  Allocator allocator_;
  vm::Region storage_;
  const Name* names_ = nullptr;
  std::span<Told> told_;
};

}  // namespace mote
