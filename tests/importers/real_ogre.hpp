// Plays a script's particle system in OGRE itself, with no display.
#pragma once

#include <functional>
#include <string>

#include "mote/particle.hpp"

namespace mote::test {

// Takes `steps` steps of 1/60 s, and shows `see` each visible particle after each of them. Only the
// position, size and colour are set.
void play_in_ogre(const std::string& script, const std::string& name, int steps,
                  const std::function<void(int step, const Particle&)>& see);

}  // namespace mote::test
