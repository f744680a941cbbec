#include "tests/compatibility/version_2_scene.hpp"

namespace mote::test {

void play_version_2_huddle(World& world) {
  const EffectId sampler = {0, 1};
  std::array<InstanceId, 8> played;
  for (std::size_t number = 0; number < played.size(); ++number)
    played[number] = world.play(sampler, {.position = {number, 0, 0}});
  world.attach(played[6], "hand", {{6, 1, 1}});
  for (int step = 0; step < 12; ++step) {
    if (step == 6) world.kill(played[1]);
    if (step == 8) world.pause(played[5]);
    world.move(played[7], {7, step / 16.0, 0});
    world.update(1.0 / 64);
  }
}

}  // namespace mote::test
