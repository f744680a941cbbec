// What `mote render` does.
#pragma once

#include <optional>
#include <string>

#include "tools/common/progress.hpp"
#include "tools/play/simulation.hpp"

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

  std::string eye;
  std::string look;
  float fov = 60;

  std::string background;
  bool hdr = false;
  float exposure = 1;
  std::string fog;
  float bloom = 0.5F;
  bool ground = false;
  double ground_level = 0;
  bool show_scene = false;
  std::string ground_color = "0.5";
  std::string scene_color = "0.5";
  std::string ambient = "0.45";
  std::string sun = "0.7";
  std::string sun_from;
  int supersample = 1;

  ProgressMode progress = ProgressMode::Auto;
};

// Throws BadInput or BadUsage.
void render_picture(const PictureOptions& options);

}  // namespace mote::tools
