// --max-particles, --max-memory and --places, which `check` and `compile` both take.
#pragma once

#include <CLI/App.hpp>
#include <filesystem>
#include <optional>

#include "mote/compiler.hpp"

namespace mote::tools {

class Budget {
 public:
  void add_options(CLI::App& command);

  [[nodiscard]] bool is_set() const { return particles_ || memory_; }

  // With the stated places.
  [[nodiscard]] EffectCost cost_of(std::span<const std::byte> bytecode) const;
  [[nodiscard]] std::uint32_t places() const { return places_; }

  // Prints an error for each limit that the cost is over or has no bound for, and throws BadInput.
  void enforce(const std::filesystem::path& file, const EffectCost& cost) const;

 private:
  std::optional<std::uint64_t> particles_;
  std::optional<std::uint64_t> memory_;
  std::uint32_t places_ = 0;
};

}  // namespace mote::tools
