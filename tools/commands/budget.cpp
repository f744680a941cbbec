#include "tools/commands/budget.hpp"

#include <fmt/format.h>

#include "tools/common/failure.hpp"
#include "tools/common/files.hpp"
#include "tools/common/values.hpp"

namespace mote::tools {

void Budget::add_options(CLI::App& command) {
  command
      .add_option_function<std::string>(
          "--max-particles",
          [this](const std::string& text) { particles_ = parse_whole("--max-particles", text); },
          "Fails if one instance could have more live particles")
      ->type_name("N");
  command
      .add_option_function<std::string>(
          "--max-memory",
          [this](const std::string& text) { memory_ = parse_bytes("--max-memory", text); },
          "Fails if one instance could need more memory")
      ->type_name("BYTES");
  command
      .add_option_function<std::string>(
          "--places",
          [this](const std::string& text) {
            places_ = static_cast<std::uint32_t>(
                std::min<std::uint64_t>(parse_whole("--places", text), 0xFFFFFFFF));
          },
          "For a game with rooms: the most rooms and doorways that an instance's particles are in")
      ->type_name("N");
}

EffectCost Budget::cost_of(std::span<const std::byte> bytecode) const {
  return required(effect_cost(bytecode, places_));
}

void Budget::enforce(const std::filesystem::path& file, const EffectCost& cost) const {
  const auto within = [&](std::optional<std::uint64_t> limit, const Bound& worst,
                          const char* option, const char* unit) {
    if (!limit || (worst.value && *worst.value <= *limit)) return true;
    const std::string message = worst.value
                                    ? fmt::format("the worst case is {} {}, which is over {} {}",
                                                  *worst.value, unit, option, *limit)
                                    : fmt::format("{} {} cannot be shown to hold: {}", option,
                                                  *limit, worst.unbounded_because);
    print_diagnostic({.file = file.string(), .message = message});
    return false;
  };
  const bool particles_fit =
      within(particles_, cost.particles, "--max-particles", "live particles");
  if (!within(memory_, cost.memory, "--max-memory", "bytes") || !particles_fit) throw BadInput("");
}

}  // namespace mote::tools
