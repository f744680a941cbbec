// Tells scripts for Torque3D from those for the engines before it, since a script does not say.
#pragma once

#include "importers/torque/script.hpp"

namespace mote::importer::torque {

// What some datablocks show of their engine.
struct VersionSigns {
  VersionSigns() = default;
  explicit VersionSigns(const Datablock& block);
  VersionSigns& operator+=(const VersionSigns& more);

  bool only_torque3d = false;  // they have what no earlier engine has
  bool fast_spin = false;      // a `spinSpeed` that makes sense as degrees, but not as a factor
  int older = 0;               // textures that are named in the older engines' way
  int newer = 0;               // and in Torque3D's
};

// An effect's own datablocks decide if they can, and else all those of its file.
bool is_before_torque3d(const VersionSigns& own, const VersionSigns& file);

}  // namespace mote::importer::torque
