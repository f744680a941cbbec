#include <memory>

#include "tools/commands/command.hpp"
#include "tools/view/viewer.hpp"

namespace mote::tools {

void add_view(CLI::App& app) {
  auto options = std::make_shared<ViewerOptions>();
  CLI::App& command = *app.add_subcommand(
      "view", "Plays an effect in a window, and reloads it whenever it is saved.");
  add_simulation_options(command, options->simulation);
  command.remove_option(command.get_option("--fps"));
  command.remove_option(command.get_option("--velocity"));
  command.get_option("--time")->description("The moment to start at, in seconds");
  command.add_flag("--paused", options->paused, "Starts paused");
  command.add_flag("--hdr", options->hdr, "Starts with tone mapping and bloom");
  add_air_options(command, options->fog, options->exposure, "Options");
  command.add_option("--size", options->size, "Of the window")
      ->type_name("WxH")
      ->capture_default_str();
  command.add_option("--background", options->background, "As in an effect file")
      ->type_name("COLOUR");
  command.add_option("--eye", options->eye, "Where the camera starts")->type_name("x,y,z");
  command.add_option("--look", options->look, "What it goes round")->type_name("x,y,z");
  command.callback([options] { run_viewer(*options); });
}

}  // namespace mote::tools
