// The meshes that a project describes by numbers: a profile that is swept about an axis.
#pragma once

#include "importers/effekseer/appearance/model.hpp"
#include "importers/effekseer/file/item.hpp"

namespace mote::importer::effekseer {

// `recipe` is a ProceduralModelParameter. Throws DamagedFile if it asks for too much.
Model generate_model(Item recipe);

}  // namespace mote::importer::effekseer
