// The `affector` blocks of a system, which act on the particles of all its emitters.
#pragma once

#include <span>

#include "importers/common/session.hpp"
#include "importers/ogre/emitter.hpp"

namespace mote::importer::ogre {

struct Flipbook {
  int start = 0;
  int count = 1;
  double duration = 0;  // of a cycle; 0 is the life, and a negative one stands still
  bool random_start = false;
};

struct Affectors {
  Element motion;  // its children are the ops; they move carried emitters too

  Element fading;        // the same, for the colour that the emitter gave
  std::string gradient;  // over the life; it replaces that colour
  bool changes_alpha = false;

  Range birth_scale = {1};
  double growth = 0;  // of the width and the height, in m/s
  Range rotation;
  Range spin;
  std::optional<Flipbook> flipbook;
};

struct AffectorContext {
  Session& session;
  Draft& draft;
  Measures measures;
  std::span<const Emitter> emitters;
  bool local = false;  // the system's particles follow its node
};

Affectors read_affectors(const AffectorContext& context, std::span<const Statement* const> blocks);

// One for each type, or family of types.
void read_linear_force(const AffectorContext& context, Properties& properties,
                       Affectors& affectors);
void read_randomiser(const AffectorContext& context, Properties& properties, Affectors& affectors);
void read_deflector(const AffectorContext& context, Properties& properties, Affectors& affectors);
void read_fader(const AffectorContext& context, Properties& properties, Affectors& affectors);
void read_two_faders(const AffectorContext& context, Properties& properties, Affectors& affectors);
void read_interpolator(const AffectorContext& context, Properties& properties,
                       Affectors& affectors);
void read_color_image(const AffectorContext& context, Properties& properties, Affectors& affectors);

}  // namespace mote::importer::ogre
