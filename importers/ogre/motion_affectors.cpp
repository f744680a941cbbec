// LinearForce, DirectionRandomiser and DeflectorPlane.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "importers/ogre/affectors.hpp"

namespace mote::importer::ogre {
namespace {

void note_frame_rate(const AffectorContext& context, Properties& properties) {
  context.draft.note(
      properties.block.location(),
      fmt::format("in OGRE this depends on the frame rate; it is matched at {} frames a second",
                  value_text(1 / context.measures.step)));
}

bool may_start_behind(const Emitter& emitter, const glm::dvec3& point, const glm::dvec3& normal) {
  double height = glm::dot(emitter.position - point, normal);
  for (int axis = 0; axis < 3; ++axis)
    height -= std::abs(glm::dot(emitter.axes[axis], normal)) * emitter.size[axis] / 2;
  return height < 0 || !emitter.emits.empty();
}

}  // namespace

void read_linear_force(const AffectorContext& context, Properties& properties,
                       Affectors& affectors) {
  const glm::dvec3 force = properties.vector("force_vector", {0, -100, 0}) * context.measures.scale;
  if (properties.choice("force_application", {"add", "average"}) == "average") {
    // The gap between the velocity and the vector halves each frame.
    note_frame_rate(context, properties);
    affectors.motion.add("Drag", {{"amount", value_text(std::numbers::ln2 / context.measures.step)},
                                  {"wind", unless("0 0 0", value_text(force))}});
  } else if (force != glm::dvec3(0)) {
    affectors.motion.add("ForceField",
                         {{"force", value_text(force)}, {"local", context.local ? "true" : ""}});
  }
}

// A random walk spreads with the root of its steps, so kicks that grow with the root of dt give the
// same spread at any frame rate.
void read_randomiser(const AffectorContext& context, Properties& properties, Affectors& affectors) {
  const double randomness = std::abs(properties.number("randomness", 1)) * context.measures.scale;
  const double scope = properties.number("scope", 1);
  const bool keeps_speed = properties.flag("keep_velocity");
  if (randomness == 0 || scope <= 0) return;
  note_frame_rate(context, properties);
  std::string velocity = fmt::format("velocity + {} * randStep(vec3(-1), vec3(1)) * sqrt(dt / {})",
                                     value_text(randomness), value_text(1 / context.measures.step));
  if (keeps_speed) velocity = fmt::format("length(velocity) * normalize({})", velocity);
  if (scope < 1)
    velocity = fmt::format("randStep(0, 1) < {} ? {} : velocity", value_text(scope), velocity);
  const bool may_rest = std::ranges::any_of(
      context.emitters, [](const Emitter& each) { return each.speed.is_zero(); });
  if (may_rest && !keeps_speed)
    velocity = fmt::format("length(velocity) > 0 ? ({}) : velocity", velocity);
  affectors.motion.add("Set", {{"name", "velocity"}, {"value", velocity}});
}

void read_deflector(const AffectorContext& context, Properties& properties, Affectors& affectors) {
  const glm::dvec3 point = properties.vector("plane_point", {}) * context.measures.scale;
  const glm::dvec3 written = properties.vector("plane_normal", {0, 1, 0});
  const double bounce = properties.number("bounce", 1);
  if (std::abs(glm::length(written) - 1) > 0.01)
    properties.note("plane_normal",
                    "its length is not 1, which distorts OGRE's bounce; here it does not");
  if (bounce < 0 || bounce > 1) properties.note("bounce", "it is held between 0 and 1");
  if (glm::length(written) < 1e-6) return;
  const bool is_first =
      std::ranges::count(affectors.motion.children, "CollidePlane", &Element::name) == 0;
  if (is_first && !context.local)
    context.draft.note(properties.block.location(),
                       "planes move with the instance; OGRE's stay where they are in the world");
  const glm::dvec3 normal = glm::normalize(written);
  const double kept = std::clamp(bounce, 0.0, 1.0);

  // Friction takes this share of the speed along the plane, for each unit of the speed into it.
  const std::string friction =
      fmt::format("{1} * length(cross(velocity, {0})) / max(abs(dot(velocity, {0})), 0.001)",
                  term_text(normal), value_text((1 - kept) / (1 + kept)));
  Element& plane =
      affectors.motion.add("CollidePlane", {{"normal", unless("0 1 0", value_text(normal))},
                                            {"point", unless("0 0 0", value_text(point))},
                                            {"bounce", value_text(kept)},
                                            {"friction", kept == 1 ? "0" : friction}});
  if (kept != 1)
    plane.comment =
        "The friction slows a particle along the plane as much as the bounce does across it. ";
  if (std::ranges::none_of(context.emitters, [&](const Emitter& each) {
        return may_start_behind(each, point, normal);
      }))
    return;
  plane.comment += "The radius lets what is behind the plane pass.";
  plane.set({{"radius", fmt::format("dot(position - velocity * dt, {}) > {} ? 0 : -1",
                                    term_text(normal), value_text(glm::dot(point, normal)))}});
}

}  // namespace mote::importer::ogre
