// Effekseer's own materials, with the advanced groups that add to them.
#pragma once

#include "importers/effekseer/appearance/surface.hpp"

namespace mote::importer::effekseer {

enum class Shading : std::uint8_t { Unlit = 0, Distorting = 6, Lit = 7, FromFile = 128 };

// Adds the op's texture and its Pixels. It returns a last step, which must follow any that reads
// `uv`, or one with no name.
Element shade_surface(Surface& surface, Shading shading);

}  // namespace mote::importer::effekseer
