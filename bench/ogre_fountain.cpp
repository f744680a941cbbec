// The fountain in OGRE's ParticleFX, with no display. It has no drag, and its size grows linearly.
#include <Ogre.h>
#include <OgreParticleAffector.h>
#include <OgreParticleEmitter.h>
#include <fmt/format.h>

#include "bench/contenders.hpp"
#include "tests/support/headless_ogre.hpp"

namespace mote::bench {
namespace {

using Parameters = std::initializer_list<std::pair<const char*, std::string>>;

void configure(Ogre::StringInterface& part, Parameters parameters) {
  for (const auto& [name, value] : parameters) {
    if (!part.setParameter(name, value))
      throw std::runtime_error(fmt::format("OGRE has no parameter '{}'", name));
  }
}

class OgreFountain : public Contender {
 public:
  explicit OgreFountain(float rate) {
    Ogre::SceneManager& scene = test::headless_ogre_scene();
    system_ = scene.createParticleSystem(static_cast<std::size_t>(2 * rate));
    scene.getRootSceneNode()->attachObject(system_);
    system_->setDefaultDimensions(0.1F, 0.1F);
    configure(*system_->addEmitter("Box"), {{"width", "2"},
                                            {"height", "2"},
                                            {"depth", "2"},
                                            {"direction", "0 1 0"},
                                            {"angle", "15"},
                                            {"velocity_min", "6"},
                                            {"velocity_max", "10"},
                                            {"time_to_live_min", "1"},
                                            {"time_to_live_max", "2"},
                                            {"emission_rate", std::to_string(rate)}});
    configure(*system_->addAffector("LinearForce"), {{"force_vector", "0 -9.8 0"}});
    configure(*system_->addAffector("Scaler"), {{"rate", "0.1"}});
    configure(*system_->addAffector("ColourInterpolator"), {{"time0", "0"},
                                                            {"colour0", "1 1 0.8 0"},
                                                            {"time1", "0.2"},
                                                            {"colour1", "1 0.6 0.1 1"},
                                                            {"time2", "0.6"},
                                                            {"colour2", "0.8 0.2 0 0.8"},
                                                            {"time3", "1"},
                                                            {"colour3", "0.2 0.2 0.2 0"}});
  }

  void update() override { system_->_update(kFrameSeconds); }
  [[nodiscard]] std::size_t live() const override { return system_->getNumParticles(); }

 private:
  Ogre::ParticleSystem* system_;  // the scene's
};

}  // namespace

Made make_ogre(float rate) { return std::make_unique<OgreFountain>(rate); }

}  // namespace mote::bench
