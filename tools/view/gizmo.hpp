// Outlines of an emitter's shapes over the picture, with handles that move, turn and size them.
#pragma once

#include "tools/edit/figure.hpp"
#include "tools/edit/screen_map.hpp"
#include "tools/view/bench.hpp"

namespace mote::tools::edit {

class Gizmo {
 public:
  explicit Gizmo(Bench& bench) : bench_(bench) {}

  // Draws into ImGui's background, and takes the pointer where no window wants it.
  void show(const ScreenMap& map);
  [[nodiscard]] bool is_held() const { return held_.has_value(); }
  void let_go() { held_.reset(); }

  struct Handle {
    enum class Kind : std::uint8_t { Point, Size, Arrow, Ring };  // the first wins where they meet

    Kind kind = Kind::Point;
    Address address;
    std::string attribute;
    std::size_t component = 0;
    std::size_t width = 3;
    glm::dvec3 at{0};
    glm::dvec3 direction{0};  // that it slides along, turns about, or for a Point, stays across
    double gain = 1;
    double least = -1e300;
    std::vector<glm::dvec2> line = {};  // on the screen
  };

 private:
  struct Grip {
    Handle handle;
    std::string text;  // of the attribute when it was taken
    glm::dvec2 pixel;
    double step = 0;   // metres
    double angle = 0;  // degrees so far, past any whole turns
  };

  void grab(const Handle& handle, const ScreenMap& map);
  void drag(const ScreenMap& map);

  Bench& bench_;
  std::optional<Grip> held_;
  std::string point_;  // the attribute that has the arrows, of a figure with two places
};

}  // namespace mote::tools::edit
