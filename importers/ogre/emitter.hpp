// An `emitter` block, and the ops for its births.
#pragma once

#include <glm/mat3x3.hpp>
#include <optional>

#include "importers/ogre/properties.hpp"

namespace mote::importer::ogre {

enum class Shape : std::uint8_t { Point, Box, Ellipsoid, Cylinder, Ring, HollowEllipsoid };

// The units of the script, and the step that stands for its frame.
struct Measures {
  double scale = 1;  // metres a unit
  double step = kFrameSeconds;
};

// In metres.
struct Emitter {
  Location location;
  std::string name;
  std::string emits;  // the name of the emitter that its particles carry, if any
  Location emits_location;

  double rate = 0;
  Range duration;  // 0 is endless, and a negative one is a burst of `rate`
  Range delay;     // 0 never starts again
  Range life;

  Shape shape = Shape::Point;
  glm::dvec3 position{0};
  glm::dmat3 axes{1};    // unit vectors along the width, the height and the depth
  glm::dvec3 size{0};    // full extents along them
  glm::dvec3 hollow{0};  // the share of each that is empty

  glm::dvec3 direction{0};
  std::optional<glm::dvec3> away_from;  // a point that gives the direction instead
  double angle = 0;
  Range speed;

  glm::dvec4 color_start{1};
  glm::dvec4 color_end{1};

  [[nodiscard]] bool bursts() const { return duration.most() < 0; }
  [[nodiscard]] bool endless() const { return duration.high == 0; }
  [[nodiscard]] bool repeats() const { return !endless() && delay.high > 0; }
};

// Nothing, with a note, for a type that is not one of OGRE's own.
std::optional<Emitter> read_emitter(Properties& properties, Measures measures);

// For an emitter that runs by itself.
void add_births(const Emitter& emitter, Element& ops);

// For the particles that carry `emitted`. `pool` is how many OGRE keeps, to use again and again.
void add_emission(Draft& draft, const Emitter& emitted, const Attributes& target, double pool,
                  Element& ops);

// About how many of its particles are alive at once, at the most.
double peak_population(const Emitter& emitter);

void add_shape(const Emitter& emitter, Element& ops);
void add_velocity(const Emitter& emitter, Element& ops);

}  // namespace mote::importer::ogre
