// One effect playing in a world of its own, as `sim`, `render` and `bench` set it up.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mote/compiler.hpp"
#include "mote/thread_pool.hpp"
#include "mote/world.hpp"
#include "tools/common/listing.hpp"
#include "tools/play/director.hpp"

namespace mote::tools {

// As they were typed.
struct SimulationOptions {
  std::string file;
  double time = 1;
  double fps = 60;
  std::string seed = "0";
  std::vector<std::string> params;
  std::string velocity = "0,0,0";
  std::string scene;
  std::string memory = "256M";
  std::string isa = "best";
  std::uint32_t threads = 1;
  CompileOptions compile;
  GameOptions game;
};

// Throws BadUsage.
WorldSettings world_settings(const SimulationOptions& options, const ThreadPool& pool);

class Simulation {
 public:
  // Loads the effect and plays it `instances` times. With `compiled`, it does not read the file
  // again. Throws BadInput or BadUsage.
  explicit Simulation(const SimulationOptions& options, std::size_t instances = 1,
                      std::optional<Compilation> compiled = {});

  // Takes round(time × fps) steps.
  void run();
  // Takes one, in parts if a cue falls inside it. Returns the seconds that the updates took to run.
  double step();
  // Prints a warning for each call of the options that the world has refused.
  void warn_of_refusals() const;

  // Where --velocity has taken the instances.
  [[nodiscard]] glm::dvec3 place() const {
    return velocity_ * (static_cast<double>(steps_) / options_.fps);
  }

  Director& director() { return director_; }
  World& world() { return world_; }
  [[nodiscard]] const Compilation& compilation() const { return compilation_; }
  [[nodiscard]] std::vector<EmitterInfo> emitters() const { return emitters_of(world_, effect_); }
  [[nodiscard]] TextureFiles textures() const {
    return texture_files(world_, effect_, options_.file);
  }

 private:
  SimulationOptions options_;
  glm::dvec3 velocity_;
  ThreadPool pool_;
  World world_;
  Director director_;
  Compilation compilation_;
  EffectId effect_;
  std::vector<InstanceId> instances_;
  std::uint64_t steps_ = 0;
};

}  // namespace mote::tools
