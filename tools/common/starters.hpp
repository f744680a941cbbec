// The effects that `mote new` starts from. They need no other file.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace mote::tools {

inline constexpr std::string_view kSchemaFile = "mote.xsd";

struct Starter {
  std::string_view name;
  std::string_view summary;
  std::string_view body;  // what goes inside <Effect>
};

// The first is the default.
std::span<const Starter> starters();

// The whole file, which names kSchemaFile beside it. Throws BadUsage if XML cannot hold the name.
std::string starter_text(const Starter& starter, std::string_view effect_name);

}  // namespace mote::tools
