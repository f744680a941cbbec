// What all of a system's visible particles share: size, rotation, colour changes and the drawing
// op.
#pragma once

#include "importers/ogre/affectors.hpp"
#include "importers/ogre/material.hpp"

namespace mote::importer::ogre {

struct Appearance {
  Element ops;                    // its children
  bool shows_birth_color = true;  // the one that an emitter gives
};

Appearance read_appearance(const AffectorContext& context, Properties& system,
                           const Affectors& affectors, Surface surface);

}  // namespace mote::importer::ogre
