#include "tools/commands/command.hpp"

namespace mote::tools {

void add_import(CLI::App& app) {
  app.add_subcommand("import", "Is not in this build.")->allow_extras()->callback([] {
    throw BadInput(
        "this mote was built without `import`, which needs MOTE_BUILD_ALL_COMMANDS, zlib and stb");
  });
}

}  // namespace mote::tools
