// What a world has to tell the game: events, statistics, and the lines of its log, each once.
#pragma once

#include <span>
#include <string_view>

#include "mote/reports.hpp"
#include "mote/settings.hpp"
#include "runtime/src/storage/effects.hpp"

namespace mote {

// A list of one update's events.
template <class Event>
struct EventList {
  std::span<Event> room;
  std::size_t count = 0;

  // False if it is full.
  bool add(const Event& event) {
    if (count == room.size()) return false;
    room[count++] = event;
    return true;
  }
  [[nodiscard]] std::span<Event> all() const { return room.first(count); }
};

struct Reports {
  // The lists are in `memory`.
  Reports(const WorldSettings& settings, vm::Region& memory)
      : finished{memory.reserve<InstanceId>(settings.max_events)},
        hits{memory.reserve<Hit>(settings.max_events)},
        log(settings.log) {}

  void warn_after_update(const Effects& effects);
  void warn_of_misalignment();
  void warn_after_build(const FrameReport& report);
  // `kind` is "Param" or "AttachPoint".
  void warn_of_name(Effect& effect, std::string_view kind, std::string_view name) const;

  EventList<InstanceId> finished;
  EventList<Hit> hits;
  WorldStats stats;  // but for the parts that are worked out when they are asked for
  Error last_play_error;
  LogSink log;
  Warned warned;
};

}  // namespace mote
