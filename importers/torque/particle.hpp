// A ParticleData datablock, as ops.
#pragma once

#include "importers/torque/fields.hpp"

namespace mote::importer::torque {

struct TextureName {
  std::string path;  // empty if there is none
  Location location;
};

struct ParticleKind {
  std::string name;
  int weight = 1;
  Element ops;        // its children
  Attributes region;  // of the texture, and its frames
  Location region_location;
  TextureName texture;
  std::vector<std::string> images;  // of an animation in the older engines' way
  double fps = 0;
  double inherit = 0;
  bool uses_launch = false;  // its ops read the Attribute `launch`, the velocity at birth
  bool uses_wind = false;    // its ops read the Param `wind`
  bool animated = false;     // by tiles
  bool inverse_alpha = false;
  bool follows_emitter = false;
  bool before_torque3d = false;
};

// What a particle takes from the emitter that lists it.
struct ParticleUse {
  double scale = 1;
  bool spins = true;  // and else it lies along a direction
  bool in_ribbon = false;
  bool before_torque3d = false;
};

// Throws SourceError if the engine would reject the block.
ParticleKind read_particle(Fields& fields, const ParticleUse& use);

// Of a particle or an emitter; `names` are the field's.
TextureName read_texture_name(Fields& fields, std::initializer_list<Slot> names);

}  // namespace mote::importer::torque
