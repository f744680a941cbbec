// A game's scene of many small effects. Each line of a `.scene` file is an effect, then `still`,
// `moving` or `each_second`, then a number.
#pragma once

#include <filesystem>
#include <random>
#include <vector>

#include "bench/contenders.hpp"
#include "mote/thread_pool.hpp"
#include "mote/world.hpp"

namespace mote::bench {

class Field {
 public:
  // All of the file's numbers are multiplied by `times`. Throws std::runtime_error.
  Field(const std::filesystem::path& file, int times, const Setup& setup);

  // By a sixtieth of a second.
  void update();

  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] const World& world() const { return world_; }
  // It sees the whole field.
  static Camera camera() {
    return Camera::look_at({0, 40, 130}, {0, 0, 0}, {.fov = 60, .aspect = 16.F / 9});
  }

 private:
  struct Mover {
    InstanceId instance;
    glm::dvec3 home;
    double phase;
  };

  struct Volley {
    EffectId effect;
    double rate;
    double owed = 0;
  };

  void add(EffectId effect, const std::string& how, int number);
  double fraction() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  PlayOptions somewhere();

  ThreadPool pool_;  // before the world, which runs its jobs there
  World world_;
  std::linear_congruential_engine<std::uint64_t, 6364136223846793005, 1442695040888963407, 0>
      random_;
  std::vector<Mover> movers_;
  std::vector<Volley> volleys_;
  int frames_ = 0;
};

}  // namespace mote::bench
