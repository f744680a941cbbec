// What `mote view` does.
#pragma once

#include <string>

#include "tools/play/simulation.hpp"

namespace mote::tools {

// As they were typed.
struct ViewerOptions {
  SimulationOptions simulation = {.time = 0};  // but for `fps` and `velocity`
  std::string size = "1280x720";
  std::string background;
  std::string eye;
  std::string look;
  std::string fog;
  float exposure = 1;
  bool paused = false;
  bool hdr = false;
};

// Returns when the window is closed. Throws BadInput or BadUsage.
void run_viewer(const ViewerOptions& options);

}  // namespace mote::tools
