// The geometry that --scene names.
#pragma once

#include <filesystem>
#include <glm/vec3.hpp>
#include <vector>

namespace mote::tools {

// Three corners for each triangle of an OBJ file. Throws BadInput.
std::vector<glm::vec3> read_scene(const std::filesystem::path& path);

}  // namespace mote::tools
