// A game's scene of many small effects. Each line of a `.scene` file is an effect, then `still`,
// `moving` or `each_second`, then a number.
#include <cmath>
#include <fstream>
#include <random>
#include <vector>

#include "bench/contenders.hpp"
#include "mote/thread_pool.hpp"
#include "mote/world.hpp"
#include "tools/common/failure.hpp"
#include "tools/common/files.hpp"

namespace mote::bench {
namespace {

using tools::require;
using tools::required;

constexpr double kStep = 1.0 / 60;
constexpr double kFieldWidth = 120;  // metres

// A triangle wave from −1 to 1.
double sway(double turns) { return 4 * std::abs(turns - std::floor(turns) - 0.5) - 1; }

class Scene : public Contender {
 public:
  Scene(const std::string& file, int times, const Setup& setup)
      : pool_(setup.threads),
        world_({.memory_limit = 256 << 20, .isa = setup.isa, .jobs = pool_.jobs(), .log = kNoLog}),
        vertices_(static_cast<std::size_t>(times) * (8 << 20)) {
    required(world_.add_collider({}));
    std::ifstream lines(MOTE_WORKLOADS "/" + file);
    std::string name;
    std::string how;
    for (int number = 0; lines >> name >> how >> number;) add(load(name), how, times * number);
    if (!lines.eof()) throw std::runtime_error("cannot read " + file);
    // On top of the usual warm-up, so that the longest-lived have begun to die.
    for (int frame = 0; frame < 120; ++frame) Scene::update();
  }

  void update() override {
    const double laps = frames_++ * kStep / 8;
    for (const Mover& mover : movers_) {
      const double turns = mover.phase + laps;
      require(world_.move(mover.instance,
                          mover.home + 8.0 * glm::dvec3(sway(turns), 0, sway(turns + 0.25))));
    }
    for (Volley& volley : volleys_) {
      for (volley.owed += volley.rate * kStep; volley.owed >= 1; --volley.owed)
        world_.play(volley.effect, somewhere());
    }
    require(world_.update(kStep));
  }

  void fill() override {
    const FrameReport& report = world_.build(camera_, {vertices_, indices_}, frame_);
    if (report.skipped + report.unsorted != 0) throw std::runtime_error("a frame did not fit");
  }

  [[nodiscard]] std::size_t live() const override { return world_.stats().particles.live; }
  [[nodiscard]] std::size_t memory_bytes() const override { return world_.stats().memory_peak; }
  [[nodiscard]] std::size_t instances() const override { return world_.stats().instances; }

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

  // From the gallery, or else from the workloads.
  EffectId load(const std::string& name) {
    const std::filesystem::path in_gallery = MOTE_WORKLOADS "/../../effects/" + name + ".xml";
    return required(world_.load(tools::read_effect(
        exists(in_gallery) ? in_gallery.string() : MOTE_WORKLOADS "/" + name + ".xml", {})));
  }

  void add(EffectId effect, const std::string& how, int number) {
    if (how == "each_second") return volleys_.push_back({effect, static_cast<double>(number)});
    for (int i = 0; i < number; ++i) {
      const PlayOptions options = somewhere();
      const InstanceId instance = world_.play(effect, options);
      if (how == "moving") movers_.push_back({instance, options.position, fraction()});
    }
  }

  double fraction() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

  // On the field, and turned about the vertical.
  PlayOptions somewhere() {
    const double x = kFieldWidth * (fraction() - 0.5);
    const double z = kFieldWidth * (fraction() - 0.5);
    const double y = 2 * fraction();
    const auto sine = static_cast<float>(2 * fraction() - 1);
    return {.position = {x, y, z}, .rotation = {std::sqrt(1 - sine * sine), 0, sine, 0}};
  }

  ThreadPool pool_;  // before the world, which runs its jobs there
  World world_;
  std::linear_congruential_engine<std::uint64_t, 6364136223846793005, 1442695040888963407, 0>
      random_;
  std::vector<Mover> movers_;
  std::vector<Volley> volleys_;
  int frames_ = 0;
  std::vector<std::byte> vertices_;
  std::vector<std::byte> indices_ = std::vector<std::byte>(4 << 20);
  Frame frame_{{.max_layers = 65536, .sort_bytes = 64 << 20}};
  Camera camera_ = Camera::look_at({0, 40, 130}, {0, 0, 0}, {.fov = 60, .aspect = 16.F / 9});
};

}  // namespace

Made make_scene(const std::string& file, int times, const Setup& setup) {
  return std::make_unique<Scene>(file, times, setup);
}

}  // namespace mote::bench
