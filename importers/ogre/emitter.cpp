#include "importers/ogre/emitter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

namespace mote::importer::ogre {
namespace {

// The height axis that OGRE gives to a direction.
glm::dvec3 default_up(const glm::dvec3& direction) {
  return glm::normalize(std::abs(direction.x) > std::abs(direction.z)
                            ? glm::dvec3(-direction.y, direction.x, 0)
                            : glm::dvec3(0, -direction.z, direction.y));
}

void read_axes(Properties& properties, Emitter& emitter) {
  constexpr double kTiny = 1e-6;
  const glm::dvec3 usual =
      emitter.shape == Shape::Point ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 0, 1);
  const glm::dvec3 written = properties.vector("direction", usual);
  const bool aimless = glm::length(written) < kTiny;
  if (aimless) {
    properties.note("direction",
                    "with none, OGRE's particles start at rest at the emitter's centre");
    emitter.shape = Shape::Point;
    emitter.speed = {0};
  }
  emitter.direction = aimless ? usual : glm::normalize(written);
  glm::dvec3 up =
      properties.find("direction") != nullptr ? default_up(emitter.direction) : glm::dvec3(0, 1, 0);
  if (properties.later_of("direction", "up") == "up" && emitter.shape != Shape::Point) {
    const glm::dvec3 stated = properties.vector("up", up);
    const glm::dvec3 square = stated - emitter.direction * glm::dot(stated, emitter.direction);
    if (glm::length(square) < 0.999 * glm::length(stated))
      properties.note("up", "it is turned to stand at right angles to the direction");
    if (glm::length(square) > kTiny) up = glm::normalize(square);
  }
  emitter.axes = {glm::cross(up, emitter.direction), up, emitter.direction};
}

void read_extents(Properties& properties, double scale, Emitter& emitter) {
  if (emitter.shape == Shape::Point) return;
  int axis = 0;
  for (const std::string name : {"width", "height", "depth"}) {
    emitter.size[axis] = std::abs(properties.number(name, 100)) * scale;
    if (emitter.shape == Shape::HollowEllipsoid || (emitter.shape == Shape::Ring && axis < 2))
      emitter.hollow[axis] = properties.number("inner_" + name, 0.5);
    ++axis;
  }
}

std::optional<glm::dvec3> read_reference(Properties& properties, double scale) {
  const std::vector<double> values = properties.numbers("direction_position_reference", 4, 4);
  if (values.empty() || values[3] == 0) return std::nullopt;
  return glm::dvec3(values[0], values[1], values[2]) * scale;
}

// OGRE finishes the frame in which the duration ends. That is half a frame more on average, which
// matters to one that is short.
Range read_duration(Properties& properties, double step) {
  const Range written = properties.range("duration", 0);
  if (written.most() <= 0) return written;
  const auto whole_steps = [&](double time) { return time < step ? step : time + step / 2; };
  const Range whole = {whole_steps(written.low), whole_steps(written.high)};
  if (written.high == 0 || whole.mean() < 1.05 * written.mean()) return written;
  properties.note(
      properties.later_of("duration", "duration_max"),
      fmt::format("OGRE emits for whole frames, taken to be {} s each", value_text(step)));
  return whole;
}

}  // namespace

std::optional<Emitter> read_emitter(Properties& properties, Measures measures) {
  // In the order of Shape.
  const std::vector<std::string_view> types = {"Point",    "Box",  "Ellipsoid",
                                               "Cylinder", "Ring", "HollowEllipsoid"};
  const Statement& block = properties.block;
  const std::string type = block.type();
  const auto known = std::ranges::find(types, type);
  if (known == types.end()) {
    properties.draft.note(block.location(),
                          fmt::format("emitter {} is not one of OGRE's own, and is left out{}",
                                      in_quotes(type), did_you_mean(type, types)));
    return std::nullopt;
  }
  const glm::dvec4 color = properties.color("colour", glm::dvec4(1));
  Emitter emitter = {
      .location = block.location(),
      .name = properties.text("name"),
      .emits = properties.text("emit_emitter"),
      .emits_location = properties.place_of("emit_emitter"),
      .rate = std::max(properties.number("emission_rate", 10), 0.0),
      .duration = read_duration(properties, measures.step),
      .delay = properties.range("repeat_delay", 0),
      .life = properties.range("time_to_live", 5),
      .shape = static_cast<Shape>(known - types.begin()),
      .position = properties.vector("position", {}) * measures.scale,
      .away_from = read_reference(properties, measures.scale),
      .angle = std::min(std::abs(properties.number("angle", 0)), 180.0),
      .speed = properties.range("velocity", 1) * measures.scale,
      .color_start = properties.color(properties.later_of("colour", "colour_range_start"), color),
      .color_end = properties.color(properties.later_of("colour", "colour_range_end"), color)};
  read_extents(properties, measures.scale, emitter);
  read_axes(properties, emitter);
  properties.note_unread();
  return emitter;
}

void add_velocity(const Emitter& emitter, Element& ops) {
  if (emitter.speed.is_zero()) return;
  std::string direction = value_text(emitter.direction);
  if (emitter.away_from) {
    direction = *emitter.away_from == glm::dvec3(0) ? "position"
                                                    : "position - " + term_text(*emitter.away_from);
  } else if (emitter.angle == 180 || emitter.shape == Shape::Point) {
    direction = emitter.angle == 180 ? "" : unless("0 1 0", direction);
  }
  ops.add("InitVelocity", {{"speed", value_text(emitter.speed)},
                           {"direction", direction},
                           {"spread", unless("0", value_text(emitter.angle))}});
}

}  // namespace mote::importer::ogre
