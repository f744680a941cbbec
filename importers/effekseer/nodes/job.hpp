// The writing of one node's emitter, and its parts in the order that they are added.
#pragma once

#include <array>

#include "importers/effekseer/appearance/assets.hpp"
#include "importers/effekseer/nodes/grids.hpp"
#include "importers/effekseer/nodes/node.hpp"

namespace mote::importer::effekseer {

// What an emitter's particles are like as parents, with all that they have from their own.
struct Lineage {
  bool is_turned = false;
  bool is_turning = false;
  bool is_scaled = false;
  bool collides = false;  // by an op, so that `Emit on="collide"` fires
};

// The emitter's `space`. A child is in `World` if it needs nothing of its parent once it is born.
enum class Space : std::uint8_t { Local, World, Parent };

struct Job {
  Scope& scope;
  const Node& node;
  Assets& assets;
  Grids& grids;
  Lineage parent;  // the parts that this node takes
  Space space;
  // Metres in one of Effekseer's units, in the emitter's space and in the world.
  double unit;
  double world_unit;
  Lineage own = parent;

  Element& add(std::string op, const Attributes& attributes) const {
    return scope.emitter.add(std::move(op), attributes);
  }
  // An Attribute whose first value is read after the ops so far, which have placed the particle.
  [[nodiscard]] Expr store_now(std::string_view name, const Expr& value) const {
    Expr stored = Expr::named(scope.unique_name(name), value.width(), Varies::WithAge);
    add("Attribute", {{"name", stored.text()}, {"value", value.text()}});
    return stored;
  }
  void set(const Expr& name, const Expr& value) const {
    add("Set", {{"name", name.text()}, {"value", value.text()}});
  }
};

// One of the language's own names.
inline Expr live_vector(std::string name) {
  return Expr::named(std::move(name), 3, Varies::WithAge);
}
inline Expr step_length() { return Expr::named("dt", 1, Varies::PerInstance); }

// A rotation, as the places that X, Y and Z go to.
struct Turn {
  std::array<Expr, 3> axes = {glm::dvec3(1, 0, 0), glm::dvec3(0, 1, 0), glm::dvec3(0, 0, 1)};
  std::vector<Attributes> ops;  // of the `Axes` that do the same; none if it does not turn

  // Each component of `vector` is read once.
  [[nodiscard]] Expr operator()(const Expr& vector) const {
    return axes[0] * vector[0] + axes[1] * vector[1] + axes[2] * vector[2];
  }
};

// births.cpp. `giver` is the parent's, or the node's own if it is at the top.
void add_births(Job& giver, const Node& node);
// Seconds since one of the game's triggers fired, or `before`.
Expr since_trigger(Scope& scope, Trigger trigger, double before);

// removal.cpp. The first also sets the scope's times.
std::vector<Element> settle_life(Job& job);
void add_kill_rules(Job& job);

// birthplace.cpp
struct Birthplace {
  Expr offset = glm::dvec3(0);
  Turn turn;
};
Birthplace read_birthplace(Job& job);

// motion.cpp. It gives the particle's whole velocity, if its axes need that.
Expr add_motion(Job& job, const Birthplace& birthplace);
bool points_along_motion(const Node& node);
// For children in the world, which turn their own motion by it.
void hand_on_turn(Job& job);

// forces.cpp. All in metres and seconds.
struct Forces {
  std::vector<Element> ops;
  Expr head_start = glm::dvec3(0);  // to add to the first velocity
  Expr flow = glm::dvec3(0);        // moves the particle besides its velocity
  Expr fall = glm::dvec3(0);        // a constant acceleration in the world, which is in no op
  Expr pull = glm::dvec3(0);        // one that varies
  Expr world_flow = glm::dvec3(0);  // a velocity there
  Expr drag = 0;
};
Forces read_forces(Job& job);
// Whether all its fields would act the same in any parent's frame.
bool has_frameless_forces(const Node& node);

// drift.cpp: what happens in the world's axes. `add_drift` gives the velocity that it adds.
bool hits_scene(const Node& node);
bool collides(const Node& node);
void add_collision_ops(Job& job);
Expr add_drift(Job& job, const Forces& forces, bool bounces);

// orientation.cpp. It gives the roll of a billboard that keeps that.
Expr add_axes(Job& job, const Turn& birth_turn, const Expr& velocity);

// gpu_particles.cpp. The first gives each node that has them a child that stands for them.
void add_gpu_nodes(Field& node);
void add_gpu_launch(Job& job, Item settings);
Expr gpu_scale(Scope& scope, Item settings);

// signals.cpp
void add_sound(Job& job);
// Whether the viewer is as far as one of the node's levels of detail, unless that always holds.
std::optional<Expr> detail_test(const Job& job, const Node& node);

}  // namespace mote::importer::effekseer
