// Starts OGRE with no display, for the tests and the benchmark that compare Mote with it.
#pragma once

#include <Ogre.h>

namespace mote::test {

// OGRE's managers expect to be shut down by a renderer, so they are left to the end of the process.
inline Ogre::SceneManager& headless_ogre_scene() {
  static Ogre::SceneManager* const scene = [] {
    (new Ogre::LogManager)->createLog("", true, false, true);
    auto* root = new Ogre::Root("", "", "");
    root->loadPlugin(MOTE_OGRE_PLUGIN);
    new Ogre::ControllerManager;
    Ogre::MaterialManager::getSingleton().initialise();
    Ogre::ParticleSystemManager::getSingleton()._initialise();
    return root->createSceneManager();
  }();
  return *scene;
}

}  // namespace mote::test
