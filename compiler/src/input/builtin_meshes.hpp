// The meshes that need no file. Each but the figure fits the cube of side 1 about the origin.
#pragma once

#include "compiler/src/input/facet.hpp"
#include "compiler/src/input/source.hpp"

namespace mote::compiler {

// `name` is in lower case, as in "builtin:cube". Throws SourceError if there is none.
std::vector<Facet> builtin_mesh(const std::string& name, Location named_at, bool z_up);

std::vector<std::string_view> builtin_mesh_names();

}  // namespace mote::compiler
