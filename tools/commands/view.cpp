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
  command.get_option("--time")->description("The moment to start at, in seconds");
  command.add_flag("--paused", options->paused, "Starts paused");
  command.add_option("--size", options->size, "Of the window")
      ->type_name("WxH")
      ->capture_default_str();
  add_stage_options(command, options->stage);
  command.callback([options] { run_viewer(*options); });
}

}  // namespace mote::tools
