// Gathers a world's events over several updates.
#pragma once

#include <cmath>
#include <vector>

#include "mote/world.hpp"

namespace mote::test {

struct Heard : Event {
  double time = 0;  // seconds from the start of the listening, with no fixed tick
};

inline std::vector<Heard> listen(World& world, double seconds, double fps = 60) {
  std::vector<Heard> heard;
  for (int frame = 1; frame <= std::lround(seconds * fps); ++frame) {
    world.update(1 / fps);
    for (const Event& event : world.events()) heard.push_back({event, frame / fps - event.ago});
  }
  return heard;
}

}  // namespace mote::test
