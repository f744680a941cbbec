// The parts of a Particle Designer emitter, as ops.
#pragma once

#include "importers/common/session.hpp"
#include "importers/designer/creator_assets.hpp"
#include "importers/designer/settings.hpp"

namespace mote::importer::designer {

// From the file's pixels to the effect's XY plane.
struct Screen {
  double scale = 1;  // metres a pixel
  double up = 1;     // −1 where the file's y runs down, which also reverses its angles
};

bool is_radial(Settings& settings);

// Gravity mode declares the direction of launch, in degrees, as `angle`.
void add_motion(Settings& settings, Screen screen, Element& emitter);

// Size, colour and rotation. `width` is in metres for each unit of the file's size.
void add_appearance(Settings& settings, double width, Element& emitter);

struct Quad {
  Element op;
  double width = 1;  // for each unit of the file's size
};

Quad read_quad(Settings& settings, Session& session, CreatorAssets& assets);

}  // namespace mote::importer::designer
