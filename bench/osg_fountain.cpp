// The fountain in osgParticle, with no display. Its colour and size have two keys.
#include <osg/FrameStamp>
#include <osg/NodeVisitor>
#include <osgParticle/AccelOperator>
#include <osgParticle/BoxPlacer>
#include <osgParticle/ConstantRateCounter>
#include <osgParticle/DampingOperator>
#include <osgParticle/ModularEmitter>
#include <osgParticle/ModularProgram>
#include <osgParticle/ParticleSystemUpdater>

#include "bench/contenders.hpp"

namespace mote::bench {
namespace {

class Launcher : public osgParticle::Shooter {
 public:
  [[nodiscard]] osg::Object* cloneType() const override { return new Launcher; }
  [[nodiscard]] osg::Object* clone(const osg::CopyOp& /*how*/) const override {
    return new Launcher;
  }

  void shoot(osgParticle::Particle* particle) const override {
    particle->setVelocity(osgParticle::rangev3({-2, 6, -2}, {2, 10, 2}).get_random());
    particle->setLifeTime(osgParticle::rangef(1, 2).get_random());
  }
};

class OsgFountain : public Contender {
 public:
  explicit OsgFountain(float rate) {
    osgParticle::Particle& model = system_->getDefaultParticleTemplate();
    model.setSizeRange({0.1F, 0.05F});
    model.setColorRange({{1, 1, 0.8F, 0}, {0.2F, 0.2F, 0.2F, 0}});

    auto* counter = new osgParticle::ConstantRateCounter;
    counter->setNumberOfParticlesPerSecondToCreate(rate);
    emitter_->setCounter(counter);
    emitter_->setPlacer(new osgParticle::BoxPlacer);
    emitter_->setShooter(new Launcher);
    emitter_->setParticleSystem(system_);

    auto* gravity = new osgParticle::AccelOperator;
    gravity->setAcceleration({0, -9.8F, 0});
    auto* drag = new osgParticle::DampingOperator;
    drag->setDamping(0.5F);
    program_->addOperator(gravity);
    program_->addOperator(drag);
    program_->setParticleSystem(system_);
    updater_->addParticleSystem(system_);
    visitor_->setFrameStamp(stamp_);
  }

  void update() override {
    stamp_->setFrameNumber(stamp_->getFrameNumber() + 1);
    stamp_->setSimulationTime(stamp_->getSimulationTime() + kFrameSeconds);
    emitter_->accept(*visitor_);
    program_->accept(*visitor_);
    updater_->accept(*visitor_);
  }

  [[nodiscard]] std::size_t live() const override {
    return system_->numParticles() - system_->numDeadParticles();
  }

 private:
  osg::ref_ptr<osgParticle::ParticleSystem> system_ = new osgParticle::ParticleSystem;
  osg::ref_ptr<osgParticle::ModularEmitter> emitter_ = new osgParticle::ModularEmitter;
  osg::ref_ptr<osgParticle::ModularProgram> program_ = new osgParticle::ModularProgram;
  osg::ref_ptr<osgParticle::ParticleSystemUpdater> updater_ =
      new osgParticle::ParticleSystemUpdater;
  osg::ref_ptr<osg::FrameStamp> stamp_ = new osg::FrameStamp;
  // It simulates only for this type.
  osg::ref_ptr<osg::NodeVisitor> visitor_ =
      new osg::NodeVisitor(osg::NodeVisitor::CULL_VISITOR, osg::NodeVisitor::TRAVERSE_ALL_CHILDREN);
};

}  // namespace

Made make_osg(float rate) { return std::make_unique<OsgFountain>(rate); }

}  // namespace mote::bench
