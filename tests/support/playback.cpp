#include "tests/support/playback.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <glm/geometric.hpp>
#include <random>
#include <sstream>
#include <stdexcept>

#include "tools/common/failure.hpp"

namespace mote::test {

std::string emitter(const std::string& ops, const std::string& declarations,
                    const std::string& settings) {
  return fmt::format("<Effect {}>{}<Emitter name='e'>{}</Emitter></Effect>", settings, declarations,
                     ops);
}

std::vector<std::byte> bytecode(const std::string& xml, const CompileOptions& options,
                                const std::filesystem::path& path) {
  Compilation compilation = compile(xml, path, options);
  if (compilation.ok()) return std::move(compilation.bytecode);
  std::string report;
  for (const Diagnostic& diagnostic : compilation.diagnostics)
    report += format_diagnostic(diagnostic);
  throw std::runtime_error(report);
}

std::filesystem::path project_path(const std::string& relative) {
  return std::filesystem::path(MOTE_SOURCE_DIR) / relative;
}

std::string read_text(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::vector<std::byte> project_effect(const std::string& relative, const CompileOptions& options) {
  return bytecode(read_text(project_path(relative)), options, project_path(relative));
}

std::vector<Isa> available_isas() {
  std::vector<Isa> isas;
  for (const Isa isa : kIsas) {
    if (isa_available(isa)) isas.push_back(isa);
  }
  return isas;
}

double distance(const glm::dvec3& a, const glm::dvec3& b) { return glm::length(a - b); }

std::string show(const glm::dvec3& vector) {
  return fmt::format("({}, {}, {})", vector.x, vector.y, vector.z);
}

Playback::Playback(const std::vector<std::byte>& bytes, const WorldSettings& settings,
                   const PlayOptions& options)
    : world(settings),
      effect(tools::required(world.load(bytes))),
      instance(world.play(effect, options)),
      instance_position(options.position) {}

Playback& Playback::run(double seconds, double fps) {
  for (auto steps = std::llround(seconds * fps); steps > 0; --steps) {
    instance_position += instance_velocity / fps;
    world.move(instance, instance_position);
    tools::require(world.update(1 / fps));
  }
  return *this;
}

Playback& Playback::wait(double seconds, double fps) {
  for (auto steps = std::llround(seconds * fps); steps > 0; --steps)
    tools::require(world.update(1 / fps));
  return *this;
}

Playback& Playback::start() {
  tools::require(world.update(0));
  return *this;
}

std::vector<Particle> Playback::particles(std::uint32_t emitter_index) {
  std::vector<Particle> found;
  world.for_each_particle([&](InstanceId, std::uint32_t index, const Particle& particle) {
    if (index == emitter_index) found.push_back(particle);
  });
  return found;
}

Particle Playback::only(std::uint32_t emitter_index) {
  const std::vector<Particle> found = particles(emitter_index);
  if (found.size() != 1) throw std::runtime_error(fmt::format("{} particles, not 1", found.size()));
  return found[0];
}

ParticleCounts Playback::counts(std::uint32_t emitter_index) const {
  return tools::required(world.emitter_info(effect, emitter_index)).counts;
}

TempFolder::TempFolder()
    : path(std::filesystem::temp_directory_path() /
           fmt::format("mote test {:x}", std::random_device()())) {
  std::filesystem::create_directories(path);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

std::filesystem::path TempFolder::write(const std::string& name, const std::string& text) const {
  std::filesystem::create_directories((path / name).parent_path());
  std::ofstream(path / name, std::ios::binary) << text;
  return path / name;
}

}  // namespace mote::test
