#include "script.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace game {
namespace {

constexpr float kStep = 1.0F / 60;

void save_screen(const std::string& path, glm::ivec2 size) {
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << size.x << ' ' << size.y << "\n255\n";
  std::string row(std::size_t{3} * size.x, '\0');
  for (int y = size.y - 1; y >= 0; --y) {
    glReadPixels(0, y, size.x, 1, GL_RGB, GL_UNSIGNED_BYTE, row.data());
    file << row;
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

// Of its fastest puff of smoke.
float chimney_speed(Game& game) {
  float fastest = 0;
  game.world().for_each_particle(game.chimney(), [&](mote::InstanceId, std::uint32_t,
                                                     const mote::Particle& puff) {
    fastest = std::max(fastest, std::hypot(puff.velocity[0], puff.velocity[1], puff.velocity[2]));
  });
  return fastest;
}

}  // namespace

void play_script(std::istream& in, std::ostream& out, Game& game, Painter& painter,
                 glm::ivec2 size) {
  const auto hold = [&](const Controls& controls, float seconds) {
    for (long steps = std::lround(seconds / kStep); steps > 0; --steps)
      game.update(kStep, controls);
  };
  for (std::string line; std::getline(in, line);) {
    std::istringstream words(line);
    std::string verb;
    std::string path;
    glm::vec2 numbers{0};
    words >> verb;
    if (verb == "turn" && words >> numbers.x >> numbers.y) {
      hold({.turn = glm::radians(numbers) / 30.0F}, 30 * kStep);
    } else if ((verb == "walk" || verb == "wait") && words >> numbers.x) {
      hold({.walk = {0, verb == "walk" ? 1 : 0}}, numbers.x);
    } else if (verb == "throw" || verb == "cast") {
      hold({.throws = verb == "throw", .casts = verb == "cast"}, kStep);
    } else if (verb == "shot" && std::getline(words >> std::ws, path)) {
      painter.draw(game, size);
      save_screen(path, size);
    } else {
      throw std::runtime_error("the script makes no sense at: " + line);
    }
    const mote::WorldStats stats = game.world().stats();
    out << "room=" << room_at(game.eye()) << " crates=" << game.crates_left()
        << " bounces=" << game.bounces() << " particles=" << stats.particles.live
        << " asleep=" << stats.asleep << " heard=" << game.captions().heard()
        << " smoke_speed=" << std::lround(100 * chimney_speed(game)) << " gl_error=" << glGetError()
        << std::endl;
  }
}

}  // namespace game
