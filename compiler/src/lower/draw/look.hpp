// The attributes that every drawing op has: texture, region, blend, order and light.
#pragma once

#include "compiler/src/lower/context/particle.hpp"

namespace mote::compiler {

// The operands `look`, `variant`, `tile`, `lit` and `values`.
Given paint_operands(ParticleEnvironment& environment, const Node& drawer);

// The name of the image that an attribute gives. A file's is its path from the effect's own file,
// wherever it was written. Throws SourceError.
std::string image_name(Lowering& effect, const Node& node, std::string_view attribute);

bool has_builtin_texture(const Node& drawer);

}  // namespace mote::compiler
