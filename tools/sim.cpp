#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "tools/command.hpp"
#include "tools/files.hpp"
#include "tools/quoting.hpp"

namespace mote::tools {
namespace {

struct Options {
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

std::string json_counts(const ParticleCounts& counts) {
  return fmt::format(R"("live": {}, "born": {}, "died": {}, "dropped": {}, "non_finite": {})",
                     counts.live, counts.born, counts.died, counts.dropped, counts.non_finite);
}

void run(const Options& options) {
  Simulation simulation(options.simulation);
  simulation.run();
  if (!options.csv.empty()) {
    write_file(options.csv, options.simulation.file,
               [&](std::ostream& out) { write_csv(simulation, out); });
  }
  std::vector<std::string> emitters;
  for (const EmitterInfo& emitter : simulation.emitters()) {
    emitters.push_back(fmt::format(R"({{"name": {}, {}}})", json_string(emitter.name),
                                   json_counts(emitter.counts)));
  }
  World& world = simulation.world();
  const WorldStats stats = world.stats();
  fmt::print(R"({{{}, "hash": "{:016x}", "isa": "{}", "memory_peak": {}, "emitters": [{}]}})"
             "\n",
             json_counts(stats.particles), world.state_hash(), isa_name(world.isa()),
             stats.memory_peak, fmt::join(emitters, ", "));
}

}  // namespace

void add_sim(CLI::App& app) {
  auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand(
      "sim", "Runs an effect headless, and prints its counts and hash as JSON.");
  add_simulation_options(command, options->simulation);
  command.add_option("--csv", options->csv, "Writes a row for each live particle")
      ->type_name("OUT");
  command.callback([options] { run(*options); });
}

}  // namespace mote::tools
