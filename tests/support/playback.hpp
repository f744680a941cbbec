// Compiles an effect and plays it, for tests.
#pragma once

#include <glm/vec3.hpp>
#include <string>
#include <vector>

#include "mote/compiler.hpp"
#include "mote/world.hpp"

namespace mote::test {

// An effect of one emitter, named "e", with these ops.
std::string emitter(const std::string& ops, const std::string& declarations = "",
                    const std::string& settings = "");

// Throws, with the diagnostics, if it does not compile.
std::vector<std::byte> bytecode(const std::string& xml, const CompileOptions& options = {},
                                const std::filesystem::path& path = "test.xml");

// A file of the source tree.
std::filesystem::path project_path(const std::string& relative);
std::string read_text(const std::filesystem::path& path);
std::vector<std::byte> project_effect(const std::string& relative,
                                      const CompileOptions& options = {});

std::vector<Isa> available_isas();

inline glm::dvec3 position(const Particle& p) {
  return {p.position[0], p.position[1], p.position[2]};
}
inline glm::dvec3 velocity(const Particle& p) {
  return {p.velocity[0], p.velocity[1], p.velocity[2]};
}

double distance(const glm::dvec3& a, const glm::dvec3& b);
std::string show(const glm::dvec3& vector);

// Each update is one step, however long, and all catching up is done at once.
inline const WorldSettings kWholeSteps = {
    .longest_step = 3600, .longest_update = 3600, .catch_up_budget = kNoLimit};

struct Playback {
  explicit Playback(const std::vector<std::byte>& bytes,
                    const WorldSettings& settings = kWholeSteps, const PlayOptions& options = {});
  explicit Playback(const std::string& xml, const WorldSettings& settings = kWholeSteps,
                    const PlayOptions& options = {})
      : Playback(bytecode(xml), settings, options) {}

  // Takes round(seconds × fps) steps, with the instance moving at `instance_velocity`.
  Playback& run(double seconds, double fps = 60);
  // The same, but leaves the instance where it is.
  Playback& wait(double seconds, double fps = 60);
  // One step of no length, which shows the values at birth.
  Playback& start();

  std::vector<Particle> particles(std::uint32_t emitter_index = 0);
  // Throws unless there is exactly one.
  Particle only(std::uint32_t emitter_index = 0);
  [[nodiscard]] ParticleCounts counts(std::uint32_t emitter_index = 0) const;

  World world;
  EffectId effect;
  InstanceId instance;
  glm::dvec3 instance_velocity{0};
  glm::dvec3 instance_position{0};
};

// A folder that is removed afterwards.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  std::filesystem::path write(const std::string& name,
                              const std::string& text) const;  // NOLINT(modernize-use-nodiscard)

  std::filesystem::path path;
};

}  // namespace mote::test

// Needs GoogleTest.
#define EXPECT_WITHIN(actual, expected, distance_limit)                     \
  EXPECT_LE(::mote::test::distance((actual), (expected)), (distance_limit)) \
      << ::mote::test::show(actual)
