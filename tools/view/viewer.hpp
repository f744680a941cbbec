// What `mote view` does.
#pragma once

#include <string>

#include "tools/play/simulation.hpp"
#include "tools/play/stage.hpp"

namespace mote::tools {

// As they were typed.
struct ViewerOptions {
  SimulationOptions simulation = {.time = 0};  // but for `fps`
  std::string size = "1280x720";
  StageOptions stage;
  bool paused = false;
};

// Returns when the window is closed. Throws BadInput or BadUsage.
void run_viewer(const ViewerOptions& options);

}  // namespace mote::tools
