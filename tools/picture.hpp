// What `mote render` does.
#pragma once

#include <string>

#include "tools/simulation.hpp"

namespace mote::tools {

// As they were typed.
struct PictureOptions {
  SimulationOptions simulation;
  std::string output;
  std::string size = "800x600";
  std::string background = "#000";
  std::string eye;
  std::string look;
  float fov = 60;
};

// Throws BadInput or BadUsage.
void render_picture(const PictureOptions& options);

}  // namespace mote::tools
