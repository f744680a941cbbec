#include "tests/compatibility/version_1_scene.hpp"

#include <fstream>
#include <iterator>

namespace mote::test {

std::filesystem::path version_1_folder() {
  return MOTE_SOURCE_DIR "/tests/compatibility/version_1";
}

std::string version_1_file(const std::string& name) {
  std::ifstream file(version_1_folder() / name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

World version_1_world(Scene scene) {
  WorldSettings settings = {.memory_limit = 512 << 10,
                            .birth_log_bytes = 64 << 10,
                            .seed = 7,
                            .max_colliders = 4,
                            .max_events = 16};
  if (scene == Scene::Rooms) {
    settings.axes = {UpAxis::Z, Handedness::Left, 2};
    settings.tick = 1.0 / 50;
    settings.max_particles = 120;
    settings.sleep = {.out_of_view = true};
  }
  World world(settings);
  for (const char* name : {"sampler.mote", "lightning.mote"})
    static_cast<void>(world.load(version_1_file(name)));
  const std::array<glm::vec3, 3> floor = {{{-9, -3, 9}, {9, -3, 9}, {0, -3, -9}}};
  static_cast<void>(world.add_mesh({.vertices = floor, .tag = 1}));
  if (scene == Scene::Rooms) {
    const std::array<glm::dvec3, 4> door = {{{1, -9, -9}, {1, 9, -9}, {1, 9, 9}, {1, -9, 9}}};
    world.set_rooms(std::array<Room, 2>{{{{-9, -9, -9}, {1, 9, 9}}, {{1, -9, -9}, {12, 9, 9}}}},
                    std::array<Portal, 1>{{{0, 1, door}}});
  }
  return world;
}

void play_version_1_scene(World& world, Scene scene) {
  const EffectId sampler = {0, 1};
  const EffectId lightning = {1, 1};
  const ColliderId ball =
      *world.add_collider({.shape = ColliderShape::Sphere, .radius = 0.5F, .tag = 2});
  const InstanceId killed = world.play(sampler);
  const InstanceId moving = world.play(sampler, {.scale = 1.5F, .report_hits = true});
  const InstanceId aside = world.play(sampler, {.position = {4, 0, 0}, .priority = 1});
  const InstanceId bolt = world.play(lightning, {.loop = true, .detail = {0, 11}});
  world.set(moving, "gain", 1.5F);
  world.set_point(bolt, "target", {0, 2, 2});
  world.attach(aside, "hand", {{4, 1, 1}});
  world.set_time_scale(aside, 0.5F);
  world.kill(killed);

  const std::array<RoomId, 1> first_room = {0};
  View view = {
      Camera::from_matrices(glm::dmat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -10, 1),
                            glm::mat4(0.1F, 0, 0, 0, 0, 0.1F, 0, 0, 0, 0, -0.01F, 0, 0, 0, 0, 1))};
  for (int step = 1; step <= 100; ++step) {
    if (step == 80 && scene == Scene::Rooms) view.rooms = first_room;
    world.set_views({&view, 1});
    world.move(moving, {step / 128.0, 0, 0}, {1, 0, static_cast<float>(step) / 256, 0});
    world.move(ball, {{0, step / 64.0, 0}});
    world.update(1.0 / 64);
  }
}

}  // namespace mote::test
