// A mannequin, for scale and for effects that play on a body.
#pragma once

#include <vector>

#include "compiler/src/input/facet.hpp"

namespace mote::compiler {

inline constexpr float kFigureHeight = 1.8F;  // metres

// One closed, smooth skin. It stands on the origin and faces +Z.
std::vector<Facet> figure_mesh();

}  // namespace mote::compiler
