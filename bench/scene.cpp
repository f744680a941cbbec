#include "bench/scene.hpp"

#include <cmath>
#include <fstream>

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

// Beside the scene, or else in the gallery. The workloads' own scenes look in the gallery first.
std::string effect_file(const std::filesystem::path& scene, const std::string& name) {
  const std::filesystem::path in_gallery = MOTE_WORKLOADS "/../../effects/" + name + ".xml";
  const std::filesystem::path beside = scene.parent_path() / (name + ".xml");
  const bool is_workload = equivalent(absolute(scene).parent_path(), MOTE_WORKLOADS);
  return (exists(in_gallery) && (is_workload || !exists(beside)) ? in_gallery : beside).string();
}

class Scene : public Contender {
 public:
  Scene(const std::string& file, int times, const Setup& setup)
      : field_(MOTE_WORKLOADS "/" + file, times, setup),
        vertices_(static_cast<std::size_t>(times) * (8 << 20)) {
    // On top of the usual warm-up, so that the longest-lived have begun to die.
    for (int frame = 0; frame < 120; ++frame) field_.update();
  }

  void update() override { field_.update(); }

  void fill() override {
    const FrameReport& report = field_.world().build(camera_, {vertices_, indices_}, frame_);
    if (report.skipped + report.unsorted != 0) throw std::runtime_error("a frame did not fit");
  }

  [[nodiscard]] std::size_t live() const override { return stats().particles.live; }
  [[nodiscard]] std::size_t memory_bytes() const override { return stats().memory_peak; }
  [[nodiscard]] std::size_t instances() const override { return stats().instances; }

 private:
  [[nodiscard]] WorldStats stats() const { return field_.world().stats(); }

  Field field_;
  std::vector<std::byte> vertices_;
  std::vector<std::byte> indices_ = std::vector<std::byte>(4 << 20);
  Frame frame_{{.max_layers = 65536, .sort_bytes = 64 << 20}};
  Camera camera_ = Field::camera();
};

}  // namespace

Field::Field(const std::filesystem::path& file, int times, const Setup& setup)
    : pool_(setup.threads),
      world_({.memory_limit = 256 << 20, .isa = setup.isa, .jobs = pool_.jobs(), .log = kNoLog}) {
  required(world_.add_collider({}));
  std::ifstream lines(file);
  std::string name;
  std::string how;
  for (int number = 0; lines >> name >> how >> number;)
    add(required(world_.load(tools::read_effect(effect_file(file, name), {}))), how,
        times * number);
  if (!lines.eof()) throw std::runtime_error("cannot read " + file.string());
}

void Field::update() {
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

void Field::add(EffectId effect, const std::string& how, int number) {
  if (how == "each_second") return volleys_.push_back({effect, static_cast<double>(number)});
  for (int i = 0; i < number; ++i) {
    const PlayOptions options = somewhere();
    const InstanceId instance = world_.play(effect, options);
    if (how == "moving") movers_.push_back({instance, options.position, fraction()});
  }
}

// On the field, and turned about the vertical.
PlayOptions Field::somewhere() {
  const double x = kFieldWidth * (fraction() - 0.5);
  const double z = kFieldWidth * (fraction() - 0.5);
  const double y = 2 * fraction();
  const auto sine = static_cast<float>(2 * fraction() - 1);
  return {.position = {x, y, z}, .rotation = {std::sqrt(1 - sine * sine), 0, sine, 0}};
}

Made make_scene(const std::string& file, int times, const Setup& setup) {
  return std::make_unique<Scene>(file, times, setup);
}

}  // namespace mote::bench
