// Values on the command line. Each function throws BadUsage, naming `option`.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/src/tooling.hpp"
#include "mote/reports.hpp"

namespace mote::tools {

[[noreturn]] void refuse_value(std::string_view option, std::string_view text,
                               std::string_view cause);

// A constant in the effect language: a number, a vector, a colour, true or false.
std::vector<float> parse_constant(std::string_view option, std::string_view text);

// An expression of the inputs, with `width` numbers; one fills them all, and a colour gains or
// loses its opacity.
std::vector<float> parse_formula(std::string_view option, std::string_view text,
                                 const compiler::FormulaInputs& inputs, std::size_t width);

float parse_number(std::string_view option, std::string_view text);
// A plain number, 0 or more, at the precision of a clock.
double parse_seconds(std::string_view option, std::string_view text);
glm::dvec3 parse_vec3(std::string_view option, std::string_view text);
// The same, but empty text gives none.
std::optional<glm::dvec3> parse_point(std::string_view option, const std::string& text);
// Opaque, unless it says otherwise.
glm::vec4 parse_rgba(std::string_view option, const std::string& text);
// Any opacity is passed over.
glm::vec3 parse_color(std::string_view option, const std::string& text);

std::uint64_t parse_whole(std::string_view option, std::string_view text);

// Such as 800x600. Each is from 1 to `most`.
glm::ivec2 parse_pair(std::string_view option, std::string_view text, std::uint64_t most);

// Such as 4096, 64K, 1.5M or 2GiB.
std::uint64_t parse_bytes(std::string_view option, std::string_view text);

// The two sides of the first `mark`, trimmed. `form` shows what is expected, as in "NAME=FILE".
std::pair<std::string, std::string> parse_halves(std::string_view option, std::string_view text,
                                                 char mark, std::string_view form);

// Such as "radius=2;push=0,5,0". With any `known`, it refuses other names.
using Fields = std::map<std::string, std::string, std::less<>>;
Fields parse_fields(std::string_view option, std::string_view text,
                    const std::vector<std::string_view>& known = {});

// The end of a message about a name that is not among these: a guess at it, and them all.
std::string names_instead(std::string_view name, const std::vector<std::string_view>& names);

void check_exposure(float exposure);

struct Assignment {
  std::string name;
  std::vector<float> value;  // a float for each of the Param's components
};

// The NAME=VALUE of --set. Throws BadInput if it suits none of the Params.
Assignment parse_assignment(const std::string& text, std::span<const ParamInfo> params);

}  // namespace mote::tools
