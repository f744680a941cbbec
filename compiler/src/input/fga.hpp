// FGA, the text format of vector fields: the cells along X, Y and Z, the low and the high corner,
// and then a vector for each cell with X changing fastest. Commas or spaces come between numbers.
#pragma once

#include <glm/vec3.hpp>
#include <vector>

#include "compiler/src/input/source.hpp"

namespace mote::compiler {

struct VectorField {
  glm::vec3 low{0};
  glm::vec3 high{0};
  std::vector<float> table;  // as the op Field takes it
};

// Throws SourceError, at `named_at`.
VectorField read_fga(std::string_view bytes, const std::filesystem::path& path, Location named_at);

}  // namespace mote::compiler
