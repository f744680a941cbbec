#include <fmt/format.h>

#include "tools/commands/command.hpp"

namespace mote::tools {

void add_compile_options(CLI::App& command, CompileOptions& options) {
  command
      .add_option_function<int>(
          "-O", [&options](int level) { options.optimize = level != 0; },
          "-O0 turns the optimiser off; the particles are the same")
      ->check(CLI::Range(0, 3));
}

void add_simulation_options(CLI::App& command, SimulationOptions& options) {
  command.add_option("FILE", options.file, "The effect")->required();
  command.add_option("--time", options.time, "Seconds to simulate")->capture_default_str();
  command.add_option("--fps", options.fps, "Updates a second")->capture_default_str();
  command.add_option("--seed", options.seed, "Chooses the random numbers")
      ->type_name("N")
      ->capture_default_str();
  command.add_option("--set", options.params, "Sets a Param; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("--velocity", options.velocity, "Moves the instance from the origin, in m/s")
      ->type_name("x,y,z");
  command.add_option("--scene", options.scene, "An OBJ or glTF mesh for CollideWorld to hit")
      ->type_name("FILE");
  command
      .add_option("--threads", options.threads,
                  "Threads to update and fill with; the particles are the same")
      ->check(CLI::Range(1U, JobSystem::kMaxThreads))
      ->capture_default_str();
  command
      .add_option("--memory", options.memory,
                  "The world's memory limit; K, M and G count in 1,024s")
      ->type_name("BYTES")
      ->capture_default_str();
  std::string names;
  for (const Isa isa : kIsas) {
    if (isa_available(isa)) names += fmt::format("{}, ", isa_name(isa));
  }
  command
      .add_option("--isa", options.isa, fmt::format("The instruction set: {}or the best", names))
      ->type_name("NAME");
  add_compile_options(command, options.compile);
}

}  // namespace mote::tools
