#include "tests/compatibility/version_1_crowds.hpp"

#include <vector>

#include "tests/compatibility/version_1_scene.hpp"

namespace mote::test {

World version_1_crowd_world(CrowdScene scene) {
  WorldSettings settings = {.memory_limit = 2 << 20, .seed = 11, .max_colliders = 1};
  if (scene == CrowdScene::Full) settings.memory_limit = 200 << 10;
  if (scene == CrowdScene::Sleepers) {
    settings.tick = 1.0 / 50;
    settings.max_particles = 700;
    settings.sleep = {.beyond = 14};
  }
  World world(settings);
  for (const char* name : {"torch.mote", "sampler.mote", "lightning.mote"})
    static_cast<void>(world.load(version_1_file(name)));
  if (scene == CrowdScene::Sleepers) {
    const std::array<glm::dvec3, 4> door = {{{6, -9, -9}, {6, 9, -9}, {6, 9, 9}, {6, -9, 9}}};
    std::array<Room, 2> rooms = {{{{-9, -9, -9}, {6, 9, 9}}, {{6, -9, -9}, {30, 9, 9}}}};
    rooms[1].max_particles = 420;
    world.set_rooms(rooms, std::array<Portal, 1>{{{0, 1, door}}});
  }
  return world;
}

void play_version_1_crowd(World& world, CrowdScene scene) {
  static_cast<void>(world.add_collider({.transform = {{0, -1, 0}}}));
  const std::array<RoomId, 1> first_room = {0};
  View view = {
      Camera::from_matrices(glm::dmat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -4, 1),
                            glm::mat4(0.1F, 0, 0, 0, 0, 0.1F, 0, 0, 0, 0, -0.01F, 0, 0, 0, 0, 1))};
  std::vector<InstanceId> played;
  for (std::uint32_t step = 0; step < 120; ++step) {
    if (step % 3 == 0) {
      const std::uint32_t number = step / 3;
      played.push_back(
          world.play({number % 8 == 7 ? 2 : number % 2, 1}, {.position = {number % 16, 0, 0},
                                                             .scale = number % 5 == 0 ? 1.5F : 1,
                                                             .priority = number % 4 == 0 ? 1 : 0}));
    }
    if (step == 40) world.kill(played[2]);
    if (step == 50) world.pause(played[4]);
    if (step == 60) world.set_time_scale(played[6], 0.5F);
    if (step == 70) world.stop(played[8]);
    if (step == 100 && scene == CrowdScene::Sleepers) view.rooms = first_room;
    world.set_views({&view, 1});
    for (std::size_t index = 0; index < played.size(); index += 3)
      world.move(played[index], {static_cast<double>(index % 16) + step / 64.0, 0, 0},
                 {1, 0, static_cast<float>(step) / 256, 0});
    world.update(1.0 / 64);
  }
}

}  // namespace mote::test
