// Attributes that are plain lists, never expressions. Spaces or commas part their items.
#pragma once

#include "compiler/src/input/source.hpp"

namespace mote::compiler {

// One or more finite numbers. Throws SourceError.
std::vector<float> parse_numbers(const Text& text);

// Such as "0-16 20 31-21", with each range written out. Throws SourceError.
std::vector<std::uint32_t> parse_frames(const Text& text);

}  // namespace mote::compiler
