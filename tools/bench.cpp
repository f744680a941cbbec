#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <memory>

#include "tools/command.hpp"
#include "tools/framing.hpp"
#include "tools/growing_frame.hpp"

namespace mote::tools {
namespace {

using Clock = std::chrono::steady_clock;

struct Options {
  SimulationOptions simulation = {.time = 3};
  std::size_t instances = 1;
  std::size_t frames = 120;
};

double median(std::vector<double> samples) {
  const auto middle = samples.begin() + std::ssize(samples) / 2;
  std::ranges::nth_element(samples, middle);
  return *middle;
}

void run(const Options& options) {
  Simulation simulation(options.simulation, options.instances);
  simulation.run();
  World& world = simulation.world();
  const std::uint64_t live = world.stats().particles.live;
  const Camera camera = frame_particles(world, {});
  GrowingFrame frame;
  std::vector<double> update_ns;
  std::vector<double> fill_ns;
  std::vector<double> frame_ns;
  const auto timed = [](auto action) {
    const Clock::time_point start = Clock::now();
    action();
    return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
  };
  for (std::size_t sample = 0; sample < options.frames; ++sample) {
    simulation.move_instances();
    const double update = timed([&] { simulation.update(); });
    const auto particles = static_cast<double>(world.stats().particles.live);
    if (particles == 0) continue;
    double fill = 0;
    for (bool fitted = false; !fitted;) {
      fill = timed([&] { fitted = frame.try_build(world, camera, {.cull = false}); });
      if (!fitted) frame.build(world, camera, {.cull = false});
    }
    update_ns.push_back(update / particles);
    fill_ns.push_back(fill / particles);
    frame_ns.push_back((update + fill) / particles);
  }
  if (frame_ns.empty())
    throw BadInput("no particle is alive after the warm-up; try another --time");
  fmt::print(
      R"({{"live": {}, "update_ns": {:.3f}, "fill_ns": {:.3f}, "frame_ns": {:.3f}, "dropped": {}, "isa": "{}"}})"
      "\n",
      live, median(update_ns), median(fill_ns), median(frame_ns), world.stats().particles.dropped,
      isa_name(world.isa()));
}

}  // namespace

void add_bench(CLI::App& app) {
  auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand(
      "bench",
      "Warms up for --time, then prints median nanoseconds per live particle per frame as JSON.");
  add_simulation_options(command, options->simulation);
  command.add_option("--instances", options->instances, "Times to play the effect")
      ->check(CLI::Range(1, 10'000'000))
      ->capture_default_str();
  command.add_option("--frames", options->frames, "Frames to time")
      ->check(CLI::Range(1, 1'000'000))
      ->capture_default_str();
  command.callback([options] { run(*options); });
}

}  // namespace mote::tools
