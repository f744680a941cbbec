#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <memory>

#include "tools/command.hpp"
#include "tools/framing.hpp"
#include "tools/growing_frame.hpp"
#include "tools/op_shares.hpp"
#include "tools/quoting.hpp"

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

std::vector<OpCost> profile_frames(const Options& options) {
  SimulationOptions on_one_thread = options.simulation;
  on_one_thread.threads = 1;
  Simulation simulation(on_one_thread, options.instances);
  simulation.run();
  const Camera camera = frame_particles(simulation.world(), {});
  GrowingFrame frame;
  frame.build(simulation.world(), camera, {.cull = false});
  return time_ops(simulation, [&] {
    for (std::size_t count = std::min<std::size_t>(options.frames, 30); count != 0; --count) {
      simulation.move_instances();
      simulation.update();
      frame.build(simulation.world(), camera, {.cull = false});
    }
  });
}

// Prints a table for people, and returns the same as JSON.
std::string report_shares(const Options& options) {
  std::vector<std::string> objects;
  for (const OpCost& each : op_shares(profile_frames(options), profile_frames(options))) {
    std::vector<std::string> places;
    std::vector<std::string> quoted;
    for (const auto& [file, line] : each.lines) {
      places.push_back(file == options.simulation.file ? fmt::format("{}", line)
                                                       : fmt::format("{}:{}", file, line));
      quoted.push_back(fmt::format(R"({{"file": {}, "line": {}}})", json_string(file), line));
    }
    objects.push_back(fmt::format(
        R"({{"emitter": {}, "stream": "{}", "op": "{}", "lines": [{}], "share": {:.4f}}})",
        json_string(each.emitter), each.stream, each.ops, fmt::join(quoted, ", "), each.cost));
    if (each.cost >= 0.005)
      fmt::print(stderr, "{:5.1f}%  {:<12} {:<7} {}{}{}\n", 100 * each.cost, each.emitter,
                 each.stream, each.ops, places.empty() ? "" : "  at line ",
                 fmt::join(places, ", "));
  }
  return fmt::format("[{}]", fmt::join(objects, ", "));
}

// The fields of the JSON that hold times.
std::string measure_frames(const Options& options) {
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
  return fmt::format(
      R"("live": {}, "update_ns": {:.3f}, "fill_ns": {:.3f}, "frame_ns": {:.3f}, "dropped": {}, "isa": "{}")",
      live, median(update_ns), median(fill_ns), median(frame_ns), world.stats().particles.dropped,
      isa_name(world.isa()));
}

void run(const Options& options) {
  const std::string times = measure_frames(options);
  fmt::print("{{{}, \"ops\": {}}}\n", times, report_shares(options));
}

}  // namespace

void add_bench(CLI::App& app) {
  auto options = std::make_shared<Options>();
  CLI::App& command =
      *app.add_subcommand("bench",
                          "Warms up for --time, then prints median nanoseconds per live particle "
                          "per frame, and each op's share of them, as JSON.");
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
