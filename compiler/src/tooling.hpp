// What the tools and the importers need of the compiler beyond its public header.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mote/compiler.hpp"

namespace mote::compiler {

// As `compile`, but a Library is no error. It gives no bytecode, and only its elements, attributes,
// keywords and syntax are checked, since its names may be those of whatever includes it.
Compilation check(std::string_view source, const std::filesystem::path& path,
                  const CompileOptions& options);

// The floats of a constant value that stands in no file, such as one on a command line.
// Throws SourceError or LimitError, with no location.
std::vector<float> constant_value(std::string_view text);

// What a formula may read.
struct FormulaInputs {
  float time = 0;  // the input of a curve too
  std::optional<std::uint32_t> id;
  std::uint64_t seed = 0;  // of its ranges, which draw afresh for each `id`
  std::string_view name;   // formulas of different names draw apart
};

// As `constant_value`, but it may read those. A range of single numbers draws `width` of them.
std::vector<float> formula_value(std::string_view text, const FormulaInputs& inputs,
                                 std::size_t width);

// Whether these would make a colour that is far more likely out of 255 than so bright.
bool looks_like_bytes(std::span<const float> channels);

// The reference page of elements and ops, in Markdown.
std::string op_reference();

}  // namespace mote::compiler
