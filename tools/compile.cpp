#include <fmt/core.h>

#include <memory>
#include <set>

#include "tools/budget.hpp"
#include "tools/command.hpp"
#include "tools/files.hpp"

namespace mote::tools {
namespace {

namespace fs = std::filesystem;

struct Options {
  std::vector<std::string> files;
  std::string output;
  CompileOptions compile;
  Budget budget;
};

fs::path output_path(const Options& options, fs::path source) {
  source.replace_extension(".mote");
  if (options.output.empty()) return source;
  if (fs::is_directory(options.output)) return options.output / source.filename();
  if (options.files.size() == 1) return options.output;
  throw BadUsage(
      fmt::format("with several files, -o must be a folder, and '{}' is not one", options.output));
}

void run(const Options& options) {
  std::set<fs::path> outputs;
  for (const std::string& file : options.files) {
    const fs::path output = output_path(options, file).lexically_normal();
    if (!outputs.insert(output).second)
      throw BadUsage(fmt::format("two files would both be written to '{}'", output.string()));
  }
  for_each_file(options.files, [&](const fs::path& source) {
    const Bytecode bytes = read_effect(source, options.compile);
    if (options.budget.is_set()) options.budget.enforce(source, required(effect_cost(bytes)));
    write_file(output_path(options, source), source, [&](std::ostream& out) {
      out.write(reinterpret_cast<const char*>(bytes.data()),
                static_cast<std::streamsize>(bytes.size()));
    });
  });
}

}  // namespace

void add_compile(CLI::App& app) {
  auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand(
      "compile", "Writes bytecode. A failure leaves an existing output as it was.");
  command.add_option("FILE", options->files, "The effects")->required();
  command
      .add_option("-o,--output", options->output,
                  "A file, or a folder; by default NAME.mote beside NAME.xml")
      ->type_name("OUT");
  add_compile_options(command, options->compile);
  options->budget.add_options(command);
  command.callback([options] { run(*options); });
}

}  // namespace mote::tools
