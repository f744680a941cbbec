// Words on the screen, in place of the sounds that a game would play for its effects' Events.
#pragma once

#include <mote/world.hpp>
#include <string>
#include <vector>

namespace game {

class Captions {
 public:
  // An Event's value is the metres that its sound carries.
  void listen(float dt, std::span<const mote::Event> events, const mote::Camera& listener);

  // Such as "bang >", for one to the right. The oldest is first.
  [[nodiscard]] std::vector<std::string> lines() const;
  [[nodiscard]] std::size_t heard() const { return heard_; }

 private:
  struct Caption {
    std::string text;
    float age = 0;  // seconds
  };

  std::vector<Caption> shown_;
  std::size_t heard_ = 0;
};

// Three columns and five rows, with the top left in bit 14. Blank for what it has no shape for.
int glyph_of(char letter);

}  // namespace game
