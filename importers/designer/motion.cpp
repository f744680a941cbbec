// Gravity mode and radial mode.

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "importers/designer/parts.hpp"

namespace mote::importer::designer {
namespace {

// Only Cocos2d-x reads it.
bool is_flipped(Settings& settings) {
  const char* const name = "yCoordFlipped";
  const double flip = settings.find(name) != nullptr ? settings.number(name) : 1;
  if (flip == 1) return false;
  if (settings.engine != Engine::Cocos2dx) {
    settings.note(name, fmt::format("{} ignores it; --flip-y turns the effect over",
                                    settings.is_cocos ? "Cocos Creator" : "Starling"));
    return false;
  }
  settings.note(name, flip == -1 ? "the motion is reversed, as in Cocos2d-x; for an engine that "
                                   "ignores this field, remove it"
                                 : "it is neither 1 nor -1, so it is ignored");
  return flip == -1;
}

void add_birthplace(Settings& settings, Screen screen, Element& emitter) {
  const glm::dvec3 half(std::abs(settings.number("sourcePositionVariancex")),
                        std::abs(settings.number("sourcePositionVariancey")), 0);
  if (half != glm::dvec3(0))
    emitter.add("InitOBB", {{"size", value_text(half * (2 * screen.scale))}});
}

void add_velocity(Settings& settings, Screen screen, Element& emitter) {
  const Range speed = settings.varied("speed") * screen.scale;
  const Range angle = settings.varied("angle") * screen.up;
  const double radians = angle.low * std::numbers::pi / 180;
  std::string direction = value_text(glm::dvec3(std::cos(radians), std::sin(radians), 0));
  if ((!angle.fixed() && !speed.is_zero()) || settings.number("rotationIsDir") != 0) {
    const double mean = angle.mean() - 360 * std::floor(angle.mean() / 360);
    emitter.add("Let", {{"name", "angle"},
                        {"value", spread_text(Range::around(mean, angle.most() - angle.mean()))}});
    direction = "vec3(cos(radians(angle)), sin(radians(angle)), 0)";
  }
  if (!speed.is_zero())
    emitter.add("InitVelocity", {{"speed", spread_text(speed)}, {"direction", direction}});
}

void add_accelerations(Settings& settings, Screen screen, Element& emitter) {
  const glm::dvec3 gravity(settings.number("gravityx"), settings.number("gravityy") * screen.up, 0);
  if (gravity != glm::dvec3(0))
    emitter.add("ForceField", {{"force", value_text(gravity * screen.scale)}});
  const Range inward = settings.varied("radialAcceleration", "radialAccelVariance") * -screen.scale;
  const Range around = settings.varied("tangentialAcceleration", "tangentialAccelVariance") *
                       (screen.scale * screen.up);
  if (!inward.is_zero()) emitter.add("AttractPoint", {{"magnitude", spread_text(inward)}});
  if (!around.is_zero())
    emitter.add("Vortex", {{"axis", "0 0 1"}, {"magnitude", spread_text(around)}});
  if (inward.is_zero() && around.is_zero()) return;
  settings.note(
      inward.is_zero() ? "tangentialAcceleration" : "radialAcceleration",
      "if the instance moves, this acts about where it is, not where it was at the birth");
}

void add_orbit(Settings& settings, Screen screen, Element& emitter) {
  const Range start = settings.varied("maxRadius") * screen.scale;
  const Range end = settings.varied("minRadius") * screen.scale;
  const bool keeps_radius =
      (settings.is_cocos && settings.number("minRadius") == -1) || (start == end && start.fixed());
  const Range turning = settings.varied("rotatePerSecond") * screen.up;
  std::string angle = term_text(settings.varied("angle") * screen.up);
  if (!turning.is_zero()) angle += fmt::format(" + {} * age", term_text(turning));
  emitter.add("Let", {{"name", "angle"}, {"value", fmt::format("radians({})", angle)}});
  emitter.add(
      "Let",
      {{"name", "radius"},
       {"value", keeps_radius ? spread_text(start)
                              : fmt::format("mix({}, {}, t)", term_text(start), term_text(end))}});
  emitter.add("Let", {{"name", "orbit"}, {"value", "-radius * vec3(cos(angle), sin(angle), 0)"}});
  for (const char* op : {"Init", "Set"})
    emitter.add(op, {{"name", "position"}, {"value", "orbit"}});
  if (settings.is_cocos)
    settings.note("emitterType",
                  "if the instance moves, the orbits move with it; Cocos leaves them behind");
}

}  // namespace

bool is_radial(Settings& settings) {
  const double type = settings.number("emitterType");
  if (type != 0 && type != 1)
    throw SourceError(settings.place_of("emitterType"),
                      "emitterType must be 0 for gravity or 1 for radial");
  return type == 1;
}

void add_motion(Settings& settings, Screen screen, Element& emitter) {
  // A flip mirrors an orbit. In gravity mode it moves a particle against its velocity, in x too.
  const double sign = is_flipped(settings) ? -1 : 1;
  if (is_radial(settings)) {
    screen.up *= sign;
    add_orbit(settings, screen, emitter);
  } else {
    add_birthplace(settings, screen, emitter);
    screen.scale *= sign;
    add_velocity(settings, screen, emitter);
    add_accelerations(settings, screen, emitter);
  }
  // Every file holds the fields of both modes.
  for (const char* name : {"maxRadius", "maxRadiusVariance", "minRadius", "minRadiusVariance",
                           "rotatePerSecond", "rotatePerSecondVariance", "speed", "speedVariance",
                           "gravityx", "gravityy", "radialAcceleration", "radialAccelVariance",
                           "tangentialAcceleration", "tangentialAccelVariance",
                           "sourcePositionVariancex", "sourcePositionVariancey", "rotationIsDir"}) {
    settings.find(name);
  }
}

}  // namespace mote::importer::designer
