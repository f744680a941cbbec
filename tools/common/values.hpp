// Values on the command line. Each function throws BadUsage, naming `option`.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mote/reports.hpp"

namespace mote::tools {

// A constant in the effect language: a number, a vector, a colour, true or false.
std::vector<float> parse_constant(std::string_view option, std::string_view text);

glm::dvec3 parse_vec3(std::string_view option, std::string_view text);
// The same, but empty text gives none.
std::optional<glm::dvec3> parse_point(std::string_view option, const std::string& text);
// Any opacity is passed over.
glm::vec3 parse_color(std::string_view option, const std::string& text);

std::uint64_t parse_whole(std::string_view option, std::string_view text);

// Such as 800x600. Each is from 1 to `most`.
glm::ivec2 parse_pair(std::string_view option, std::string_view text, std::uint64_t most);

// Such as 4096, 64K, 1.5M or 2GiB.
std::uint64_t parse_bytes(std::string_view option, std::string_view text);

struct Assignment {
  std::string name;
  std::vector<float> value;  // a float for each of the Param's components
};

// The NAME=VALUE of --set. Throws BadInput if it suits none of the Params.
Assignment parse_assignment(const std::string& text, std::span<const ParamInfo> params);

}  // namespace mote::tools
