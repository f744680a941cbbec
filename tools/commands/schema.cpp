#include <fmt/format.h>

#include "compiler/src/tooling.hpp"
#include "tools/commands/command.hpp"

namespace mote::tools {

void add_schema(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("schema", "Prints an XSD of the effect language, for editors.");
  const CLI::Option* markdown =
      command.add_flag("--markdown")->description("Prints the reference page instead");
  command.callback([markdown] {
    fmt::print("{}", markdown->count() != 0 ? compiler::op_reference() : schema());
  });
}

}  // namespace mote::tools
