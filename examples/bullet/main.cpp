// Particles that collide with the bodies of a Bullet world, through its sphere sweeps. Hail settles
// on the ground, a crate and a ball; then the crate is kicked away, and what lay on it falls.
#include <btBulletDynamicsCommon.h>

#include <deque>
#include <iostream>
#include <map>
#include <mote/world.hpp>

#include "hail.mote.h"

namespace {

constexpr float kStep = 1.0F / 60;

enum Tag : std::uint8_t { Ground = 1, Crate, Ball };

btVector3 to_bullet(const glm::vec3& vector) { return {vector.x, vector.y, vector.z}; }
glm::vec3 to_glm(const btVector3& vector) { return {vector.x(), vector.y(), vector.z()}; }
btTransform placed_at(const glm::vec3& position) {
  return btTransform(btQuaternion::getIdentity(), to_bullet(position));
}

struct Physics {
  btRigidBody& add(Tag tag, btCollisionShape& shape, float mass, const glm::vec3& position) {
    btVector3 inertia(0, 0, 0);
    if (mass != 0) shape.calculateLocalInertia(mass, inertia);
    btRigidBody& body = bodies.emplace_back(mass, nullptr, &shape, inertia);
    body.setWorldTransform(placed_at(position));
    body.setUserIndex(tag);
    world.addRigidBody(&body);
    return body;
  }

  std::deque<btRigidBody> bodies;  // the world refers to them, so they must outlast it
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

// Passes over a surface that the sphere is leaving, as Mote asks.
struct FirstApproach : btCollisionWorld::ClosestConvexResultCallback {
  using ClosestConvexResultCallback::ClosestConvexResultCallback;

  btScalar addSingleResult(btCollisionWorld::LocalConvexResult& result,
                           bool normal_in_world) override {
    const btMatrix3x3 basis = normal_in_world
                                  ? btMatrix3x3::getIdentity()
                                  : result.m_hitCollisionObject->getWorldTransform().getBasis();
    if ((basis * result.m_hitNormalLocal).dot(m_convexToWorld - m_convexFromWorld) >= 0) return 1;
    return ClosestConvexResultCallback::addSingleResult(result, normal_in_world);
  }
};

// Bullet's queries are safe on several threads only if it was built with BT_THREADSAFE. Otherwise
// give the world no job system, or lock here.
void sweep(void* user, std::span<const mote::Sweep> sweeps, std::span<mote::SweepHit> hits) {
  const btCollisionWorld& world = static_cast<Physics*>(user)->world;
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    const auto& [from, to, radius] = sweeps[i];
    const btSphereShape sphere(radius);
    FirstApproach first(to_bullet(from), to_bullet(to));
    world.convexSweepTest(&sphere, placed_at(from), placed_at(to), first);
    if (!first.hasHit()) continue;
    const btRigidBody& body = *btRigidBody::upcast(first.m_hitCollisionObject);
    hits[i] = {.fraction = first.m_closestHitFraction,
               .normal = to_glm(first.m_hitNormalWorld),
               .velocity = to_glm(body.getVelocityInLocalPoint(first.m_hitPointWorld -
                                                               body.getCenterOfMassPosition())),
               .tag = static_cast<std::uint32_t>(body.getUserIndex())};
  }
}

// Mote does not sweep particles that are at rest, so it must hear where bodies are moving.
void wake_near_moving_bodies(const Physics& physics, mote::World& particles) {
  for (const btRigidBody& body : physics.bodies) {
    if (body.getLinearVelocity().length() + body.getAngularVelocity().length() < 0.01F) continue;
    btVector3 low;
    btVector3 high;
    body.getAabb(low, high);
    particles.disturb(to_glm(low) - 0.2F, to_glm(high) + 0.2F);
  }
}

}  // namespace

int main() {
  btBoxShape slab({30, 1, 30});
  btBoxShape cube({0.5F, 0.5F, 0.5F});
  btSphereShape sphere(0.6F);
  Physics physics;
  physics.add(Ground, slab, 0, {0, -1, 0});
  physics.add(Ball, sphere, 5, {2, 0.6F, 0});
  btRigidBody& crate = physics.add(Crate, cube, 20, {-2, 0.5F, 0});

  mote::World particles;
  particles.set_sweep_callback({sweep, &physics});
  particles.play(*particles.load(mote_effect_hail), {.report_hits = true});

  std::map<std::uint32_t, int> hits;
  const auto run_and_report = [&](const char* moment) {
    for (int step = 0; step < 240; ++step) {
      physics.world.stepSimulation(kStep, 0);
      wake_near_moving_bodies(physics, particles);
      particles.update(kStep);
      for (const mote::Hit& hit : particles.hits()) ++hits[hit.tag];
    }
    int on_ground = 0;
    int aloft = 0;
    int underground = 0;
    particles.for_each_particle(
        [&](mote::InstanceId, std::uint32_t, const mote::Particle& particle) {
          const double height = particle.position[1];
          ++(height < 0 ? underground : height < 0.1 ? on_ground : aloft);
        });
    std::cout << moment << ": on_ground=" << on_ground << " aloft=" << aloft
              << " underground=" << underground << " ground_hits=" << hits[Ground]
              << " crate_hits=" << hits[Crate] << " ball_hits=" << hits[Ball] << '\n';
  };

  run_and_report("settled");
  crate.activate();
  crate.setLinearVelocity({0, 0, 9});
  run_and_report("kicked");
}
