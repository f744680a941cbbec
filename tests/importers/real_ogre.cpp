#include "tests/importers/real_ogre.hpp"

#include <Ogre.h>
#include <OgreScriptCompiler.h>

#include <regex>

#include "tests/support/headless_ogre.hpp"

namespace mote::test {

void play_in_ogre(const std::string& script, const std::string& name, int steps,
                  const std::function<void(int step, const Particle&)>& see) {
  Ogre::SceneManager& scene = headless_ogre_scene();
  Ogre::ParticleSystemManager::getSingleton().removeAllTemplates();
  // Point sprites need a renderer and ColourImage needs files; OGRE 1.12 has no TextureAnimator.
  static const std::regex unplayable(
      R"(point_rendering|affector\s+(ColourImage|TextureAnimator)[^}]*\})");
  std::string text = std::regex_replace(script, unplayable, "//");
  Ogre::DataStreamPtr stream(new Ogre::MemoryDataStream("script", text.data(), text.size()));
  Ogre::ScriptCompilerManager::getSingleton().parseScript(stream, Ogre::RGN_DEFAULT);

  Ogre::ParticleSystem* system = scene.createParticleSystem("system", name);
  scene.getRootSceneNode()->attachObject(system);
  for (int step = 0; step < steps; ++step) {
    system->_update(1.0F / 60);
    for (const Ogre::Particle* each : system->_getActiveParticles()) {
      const Ogre::Particle& p = *each;
      if (p.mParticleType != Ogre::Particle::Visual) continue;
      see(step, {.position = {p.mPosition.x, p.mPosition.y, p.mPosition.z},
                 .size = p.mOwnDimensions ? p.mWidth : system->getDefaultWidth(),
                 .color = {p.mColour.r, p.mColour.g, p.mColour.b, p.mColour.a}});
    }
  }
  scene.destroyParticleSystem(system);
}

}  // namespace mote::test
