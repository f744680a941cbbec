#include <fmt/format.h>

#include "tools/commands/command.hpp"

namespace mote::tools {
namespace {

void add_game_options(CLI::App& command, GameOptions& options) {
  const std::string group = "In place of a game (those with a NAME or a time may be repeated)";
  const auto add = [&](const char* name, auto& value, const char* form, const char* help) {
    return command.add_option(name, value, help)
        ->type_name(form)
        ->allow_extra_args(false)
        ->group(group);
  };
  add("--trigger", options.triggers, "NAME@SECONDS[@x,y,z]",
      "Fires a Trigger, or stop, at that time and place");
  add("--restart", options.restarts, "SECONDS", "Starts the births again, and leaves the living");
  add("--fade-out", options.fades, "LENGTH@SECONDS", "From that time it fades away, and then ends");
  add("--attach", options.attachments, "NAME=EXPRESSION",
      "Places an AttachPoint, by an expression of time");
  add("--emit", options.emits, "EMITTER@SECONDS[;FIELD=VALUE...]",
      "Gives birth where there is a Receive. The fields are count, and as expressions of id, "
      "position, velocity and any Attribute");
  add("--shape", options.shapes, "NAME=FILE", "Gives a Shape the triangles of an OBJ or glTF file");
  add("--wind", options.wind, "x,y,z", "The world's wind, in m/s");
  add("--force", options.forces, "FIELD=VALUE;...",
      "A force volume: radius or size, and any of position, falloff, push, outward, swirl, wind, "
      "start and duration");
  add("--tint", options.tint, "COLOUR", "Multiplies all that it draws");
  add("--quality-tier", options.quality, "N", "The world's quality")
      ->check(CLI::Range(0U, kBestQuality))
      ->capture_default_str();
  command.add_flag("--flat", options.flat, "Keeps the particles at Z = 0, as in a 2D game")
      ->group(group);
}

}  // namespace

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
  add_game_options(command, options.game);
}

void add_air_options(CLI::App& command, std::string& fog, float& exposure,
                     const std::string& group) {
  command
      .add_option("--fog", fog,
                  "One of end, density and squared, and any of start, color, height and falloff")
      ->type_name("FIELD=VALUE;...")
      ->group(group);
  command.add_option("--exposure", exposure, "Multiplies the light")
      ->capture_default_str()
      ->group(group);
}

}  // namespace mote::tools
