// Where an emitter's particles are born.

#include <fmt/format.h>

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "importers/ogre/emitter.hpp"

namespace mote::importer::ogre {
namespace {

bool lies_along_an_axis(const glm::dvec3& unit) {
  const glm::dvec3 size = glm::abs(unit);
  return size.x + size.y + size.z < 1 + 1e-6;
}

bool is_upright(const Emitter& emitter) {
  return lies_along_an_axis(emitter.axes[0]) && lies_along_an_axis(emitter.axes[1]);
}

// Turns X to the emitter's width and Y to its direction.
std::string rotation_text(const Emitter& emitter) {
  const glm::dvec3 x = emitter.axes[0];
  const glm::dvec3 y = emitter.axes[2];
  const glm::dvec3 z = glm::cross(x, y);
  const bool x_is_on_z = std::abs(x.z) > 1 - 1e-9;  // the first and last turns are then one
  const glm::dvec3 angles(x_is_on_z ? std::atan2(-z.y, y.y) : std::atan2(y.z, z.z),
                          std::asin(glm::clamp(-x.z, -1.0, 1.0)),
                          x_is_on_z ? 0 : std::atan2(x.y, x.x));
  return value_text(glm::degrees(angles));
}

std::string center_text(const Emitter& emitter) {
  return unless("0 0 0", value_text(emitter.position));
}

void add_box(const Emitter& emitter, Element& ops) {
  const bool upright = is_upright(emitter);
  const glm::dvec3 size = upright ? glm::abs(emitter.axes * emitter.size)
                                  : glm::dvec3(emitter.size.x, emitter.size.z, emitter.size.y);
  ops.add("InitOBB", {{"center", center_text(emitter)},
                      {"size", value_text(size)},
                      {"rotation", upright ? "" : rotation_text(emitter)}});
}

void add_round_cylinder(const Emitter& emitter, Element& ops) {
  const bool level = std::abs(emitter.direction.y) > 1 - 1e-9;
  ops.add("InitDisc", {{"center", center_text(emitter)},
                       {"radius", value_text(emitter.size.x / 2)},
                       {"rotation", level ? "" : rotation_text(emitter)}});
  const glm::dvec3 end = emitter.direction * emitter.size.z / 2.0;
  if (emitter.size.z != 0)
    ops.add("InitLine", {{"from", value_text(-end)}, {"to", value_text(end)}});
}

// Each of `parts` is an expression for the way along one axis, in half-extents.
void add_position(const Emitter& emitter, const std::array<std::string, 3>& parts, Element& ops) {
  std::array<std::string, 3> coordinates = {"0", "0", "0"};
  std::string sum;
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 half = emitter.axes[axis] * emitter.size[axis] / 2.0;
    if (emitter.size[axis] == 0) continue;
    sum += fmt::format("{}{} * {}", sum.empty() ? "" : " + ", parts[axis], term_text(half));
    for (int i = 0; i < 3; ++i) {
      if (std::abs(emitter.axes[axis][i]) > 0.5)
        coordinates[i] = times(std::abs(half[i]), parts[axis]);
    }
  }
  if (is_upright(emitter) || sum.empty())
    sum = fmt::format("vec3({}, {}, {})", coordinates[0], coordinates[1], coordinates[2]);
  if (emitter.position != glm::dvec3(0)) sum += " + " + term_text(emitter.position);
  ops.add("Init", {{"name", "position"}, {"value", sum}});
}

// OGRE draws the reach along each axis by itself, which is not uniform, so no named shape fits.
void add_hollow_shape(const Emitter& emitter, Element& ops) {
  const auto reach = [&](int axis, std::string_view term) {
    const Range share = {emitter.hollow[axis], 1};
    return share.fixed() ? std::string(term) : fmt::format("{} * {}", term_text(share), term);
  };
  ops.add("Let", {{"name", "around"}, {"value", "0 .. 2 * pi"}});
  if (emitter.shape == Shape::Ring)
    return add_position(emitter, {reach(0, "sin(around)"), reach(1, "cos(around)"), "rand(-1, 1)"},
                        ops);
  ops.add("Let", {{"name", "down"}, {"value", "0 .. pi"}});
  add_position(emitter,
               {reach(0, "cos(around) * sin(down)"), reach(1, "sin(around) * sin(down)"),
                reach(2, "cos(down)")},
               ops);
}

}  // namespace

void add_shape(const Emitter& emitter, Element& ops) {
  const glm::dvec3& size = emitter.size;
  if (emitter.shape == Shape::Point || size == glm::dvec3(0)) {
    if (emitter.position != glm::dvec3(0))
      ops.add("Init", {{"name", "position"}, {"value", center_text(emitter)}});
  } else if (emitter.shape == Shape::Box) {
    add_box(emitter, ops);
  } else if (emitter.shape == Shape::Ellipsoid && size == glm::dvec3(size.x)) {
    ops.add("InitSphere", {{"center", center_text(emitter)}, {"radius", value_text(size.x / 2)}});
  } else if (emitter.shape == Shape::Ellipsoid) {
    ops.add("InitSphere").comment = "A unit ball, which is then stretched.";
    add_position(emitter, {"position.x", "position.z", "position.y"}, ops);
  } else if (emitter.shape == Shape::Cylinder && size.x == size.y) {
    add_round_cylinder(emitter, ops);
  } else if (emitter.shape == Shape::Cylinder) {
    ops.add("InitDisc").comment = "A unit disc, which is then stretched.";
    add_position(emitter, {"position.x", "position.z", "rand(-1, 1)"}, ops);
  } else {
    add_hollow_shape(emitter, ops);
  }
}

}  // namespace mote::importer::ogre
