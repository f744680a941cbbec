// Reads Wavefront OBJ files.
#pragma once

#include "compiler/src/input/facet.hpp"
#include "compiler/src/input/source.hpp"

namespace mote::compiler {

// From 1 to `most` finite triangles, with some area. Throws SourceError.
std::vector<Facet> read_obj(const std::filesystem::path& path, Location named_at, std::size_t most);

}  // namespace mote::compiler
