#include <memory>

#include "tools/command.hpp"
#include "tools/picture.hpp"

namespace mote::tools {

void add_render(CLI::App& app) {
  auto options = std::make_shared<PictureOptions>();
  CLI::App& command =
      *app.add_subcommand("render", "Draws an effect to a PNG file, with no display.");
  add_simulation_options(command, options->simulation);
  command.add_option("-o,--output", options->output, "The picture")
      ->type_name("OUT.png")
      ->required();
  command.add_option("--size", options->size, "In pixels")->type_name("WxH")->capture_default_str();
  command.add_option("--background", options->background, "As in an effect file")
      ->type_name("COLOUR")
      ->capture_default_str();
  command.add_option("--eye", options->eye, "Where the camera is; by default it frames the effect")
      ->type_name("x,y,z");
  command.add_option("--look", options->look, "What it faces; by default the effect's middle")
      ->type_name("x,y,z");
  command.add_option("--fov", options->fov, "Vertical field of view, in degrees")
      ->capture_default_str();
  command.callback([options] { render_picture(*options); });
}

}  // namespace mote::tools
