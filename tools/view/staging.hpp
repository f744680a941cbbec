// Sets the viewer's stage as the options say, and places its camera.
#pragma once

#include "tools/view/panels.hpp"
#include "tools/view/viewer.hpp"

namespace mote::tools {

class Staging {
 public:
  // Throws BadUsage.
  explicit Staging(const ViewerOptions& options);

  void set_up(Desk& desk, Player& player) const;
  // Looks at the effect's first seconds and at the present. The first time, it keeps to --eye and
  // --look, and unless the options choose the ground, makes it solid if that hides little.
  void frame_effect(Desk& desk, Player& player, float aspect);

 private:
  const StageOptions& options_;
  Stage stage_;
  Fog fog_;
  glm::dvec3 velocity_;
  bool framed_ = false;
};

// If the camera follows the instance, moves it as far as that has gone since the last call.
void follow_instance(Desk& desk, const Player& player);

}  // namespace mote::tools
