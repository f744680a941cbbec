#include "tools/command.hpp"

namespace mote::tools {

void add_import(CLI::App& app) {
  app.add_subcommand("import", "Is not in this build.")->allow_extras()->callback([] {
    throw BadInput("this program was built without `mote import`, which needs zlib and stb");
  });
}

}  // namespace mote::tools
