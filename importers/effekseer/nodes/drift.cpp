// Gravity and collisions, which Effekseer works out in the world, whatever a parent's frame is.

#include "importers/effekseer/nodes/job.hpp"
#include "importers/effekseer/values/quantities.hpp"

namespace mote::importer::effekseer {
namespace {

Item collisions_of(const Node& node) { return node.item["CollisionsValues"]; }
bool hits_ground(const Node& node) {
  return collisions_of(node)["IsGroundCollisionEnabled"].flag();
}

struct Ground {
  explicit Ground(Job& job)
      : height(collisions_of(job.node)["Height"].number() * job.world_unit),
        bounce(job.scope.share("bounce",
                               random_value(job.scope, collisions_of(job.node)["Bounce"], 1))),
        friction(job.scope.share("friction",
                                 random_value(job.scope, collisions_of(job.node)["Friction"], 0))) {
    const Item settings = collisions_of(job.node);
    if (const Item loss = settings["LifetimeReductionPerCollision"]; !loss.range().is_zero())
      loss.note("a collision does not shorten its life");
    if (const Item frame = settings["WorldCoordinateSyatem"]; frame.choice({0, 1}) == 1)
      frame.note("its ground's height is measured from the instance, and not in the world");
  }

  // One that is born below the ground passes up through it.
  [[nodiscard]] Expr has_been_above(const Job& job, const Expr& level) const {
    Expr above = job.store_now("above", Expr::test(live_vector("effectPosition")[1], ">=", height));
    job.set(above, Expr::test(above, "or", Expr::test(level, ">=", height)));
    return above;
  }

  double height;
  Expr bounce;
  Expr friction;
};

// A collision op needs a particle that moves by its velocity alone, so this does its work.
void add_bounces(Job& job, const Expr& shift, const Expr& drift, const Expr& placed,
                 const Expr& carried) {
  const Ground ground(job);
  const Expr level = job.scope.share("level", placed[1] + shift[1]);
  const Expr above = ground.has_been_above(job, level);
  const Expr whole = job.scope.share("wholeVelocity", carried + drift);
  const Expr is_under =
      job.scope.share("isUnder", Expr::test(above, "and", Expr::test(level, "<", ground.height)));
  const Expr change = whole * Expr::vector({ground.friction, 1 + ground.bounce, ground.friction});
  job.set(drift, Expr::choose(Expr::test(is_under, "and", Expr::test(whole[1], "<", 0)),
                              drift - change, drift));
  job.set(shift[1], Expr::choose(is_under, ground.height - placed[1], shift[1]));
}

}  // namespace

bool hits_scene(const Node& node) { return collisions_of(node)["IsSceneCollisionEnabled"].flag(); }
bool collides(const Node& node) { return hits_ground(node) || hits_scene(node); }

void add_collision_ops(Job& job) {
  const Ground ground(job);
  if (!ground.friction.is(0))
    collisions_of(job.node)["Friction"].note(
        "its friction goes by how hard it hits, as Coulomb's does");
  const Attributes response = {{"bounce", ground.bounce.text()},
                               {"friction", ground.friction.text()}};
  if (hits_ground(job.node)) {
    const Expr above = ground.has_been_above(job, live_vector("position")[1]);
    job.add("CollidePlane",
            {{"point", unless("0 0 0", value_text(glm::dvec3(0, ground.height, 0)))},
             {"radius", Expr::choose(above, 0, -1).text()}})
        .set(response);
  }
  if (hits_scene(job.node)) job.add("CollideWorld", response);
  job.own.collides = true;
}

Expr add_drift(Job& job, const Forces& forces, bool bounces) {
  Scope& scope = job.scope;
  if (bounces && hits_scene(job.node)) {
    collisions_of(job.node)["IsSceneCollisionEnabled"].note(
        "it follows its parent or a path, and so cannot collide with the game's scene");
  }
  bounces = bounces && hits_ground(job.node);
  if (!bounces && forces.pull.is(0) && forces.world_flow.is(0)) {
    if (forces.fall.is(0)) return forces.fall;
    // The sum of a velocity that grows before each move, from the frame of birth on.
    const Expr offset =
        0.5 * forces.fall * (scope.age + kFrameSeconds) * (scope.age + 2 * kFrameSeconds);
    job.add("Axes", {{"offset", offset.text()}}).comment = "Gravity, in the world's axes.";
    return forces.fall * (scope.age + kFrameSeconds);
  }
  const Expr dt = step_length();
  const Expr here = live_vector("effectPosition");
  const Expr shift = scope.store("shift", glm::dvec3(0));
  const Expr drift = scope.store("drift", forces.fall * kFrameSeconds);
  Expr placed;   // where it would be without the shift
  Expr carried;  // the velocity of that
  if (bounces) {
    placed = job.store_now("placed", here);
    carried = scope.store("carried", glm::dvec3(0));
    job.set(carried, (here - shift - placed) / max(dt, 1e-6));
    job.set(placed, here - shift);
  }
  if (!forces.fall.is(0) || !forces.pull.is(0))
    job.set(drift, drift + (forces.fall + forces.pull) * dt);
  job.set(shift, shift + (drift + forces.world_flow) * dt);
  if (bounces) add_bounces(job, shift, drift, placed, carried);
  job.add("Axes", {{"offset", shift.text()}});
  return drift + forces.world_flow;
}

}  // namespace mote::importer::effekseer
