#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "tools/commands/command.hpp"
#include "tools/commands/json.hpp"
#include "tools/common/files.hpp"
#include "tools/common/quoting.hpp"

namespace mote::tools {
namespace {

struct SimFlags {
  SimulationOptions simulation;
  std::string csv;
};

void write_csv(Simulation& simulation, std::ostream& out) {
  std::vector<std::string> names;
  for (const EmitterInfo& emitter : simulation.emitters()) names.push_back(csv_field(emitter.name));
  out << "emitter,age,x,y,z,vx,vy,vz,size,r,g,b,a\n";
  simulation.world().for_each_particle(
      [&](InstanceId, std::uint32_t emitter, const Particle& particle) {
        out << fmt::format("{},{},{:.9g},{},{},{}\n", names[emitter], particle.age,
                           fmt::join(particle.position, ","), fmt::join(particle.velocity, ","),
                           particle.size, fmt::join(particle.color, ","));
      });
}

void add_counts(Json& object, const ParticleCounts& counts) {
  object.update({{"live", counts.live},
                 {"born", counts.born},
                 {"died", counts.died},
                 {"dropped", counts.dropped},
                 {"non_finite", counts.non_finite}});
}

void run(const SimFlags& options) {
  Simulation simulation(options.simulation);
  simulation.run();
  if (!options.csv.empty()) {
    write_file(options.csv, [&](std::ostream& out) { write_csv(simulation, out); });
  }
  World& world = simulation.world();
  Json report = Json::object();
  add_counts(report, world.stats().particles);
  report.update({{"hash", fmt::format("{:016x}", world.state_hash())},
                 {"isa", isa_name(world.isa())},
                 {"memory_peak", world.stats().memory_peak},
                 {"emitters", Json::array()}});
  for (const EmitterInfo& emitter : simulation.emitters())
    add_counts(report["emitters"].emplace_back(Json{{"name", emitter.name}}), emitter.counts);
  fmt::print("{}", json_line(report));
}

}  // namespace

void add_sim(CLI::App& app) {
  auto options = std::make_shared<SimFlags>();
  CLI::App& command = *app.add_subcommand(
      "sim", "Runs an effect headless, and prints its counts and hash as JSON.");
  add_simulation_options(command, options->simulation);
  command.add_option("--csv", options->csv, "Writes a row for each live particle")
      ->type_name("OUT");
  command.callback([options] { run(*options); });
}

}  // namespace mote::tools
