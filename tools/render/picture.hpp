// What `mote render` does.
#pragma once

#include <optional>
#include <string>

#include "tools/common/progress.hpp"
#include "tools/play/simulation.hpp"
#include "tools/play/stage.hpp"

namespace mote::tools {

// As they were typed. An empty string is an option that was not given.
struct PictureOptions {
  SimulationOptions simulation;
  bool time_given = false;
  std::string output;
  std::string size;

  std::string sheet;
  std::string flipbook;
  std::optional<double> start;
  std::optional<double> frame_rate;
  std::optional<double> loop;
  std::optional<int> quality;

  StageOptions stage;  // its background may be "transparent"
  float fov = 60;
  float bloom = 0.5F;
  bool show_scene = false;
  int supersample = 1;

  bool events = false;
  ProgressMode progress = ProgressMode::Auto;
};

// Throws BadInput or BadUsage.
void render_picture(const PictureOptions& options);

}  // namespace mote::tools
