// A 2D game on SDL2: Y down, pixels as units, no depth buffer, and sprites between two layers of
// particles. A click scatters coins, and Space opens the chest. Each coin that reaches the purse
// adds to the score.
//
//     mote_sdl2 [PICTURE.bmp]
//
// With a file's name it plays itself: it opens the chest, saves a picture and prints the score.
#include <SDL.h>

#include <algorithm>
#include <cstdio>
#include <glm/ext/matrix_clip_space.hpp>
#include <mote/render_gl.hpp>
#include <stdexcept>
#include <vector>

#include "coins.mote.h"  // from mote_add_effects(... EMBED)
#include "fire.mote.h"
#include "sprites.hpp"

namespace {

constexpr int kWidth = 640;
constexpr int kHeight = 360;
constexpr float kGround = 312;
const glm::vec2 kFire = {200, kGround - 12};
const glm::vec2 kChest = {440, kGround - 32};
const glm::vec2 kPurse = {36, 36};
const glm::mat4 kProjection = glm::ortho(0.0F, float{kWidth}, float{kHeight}, 0.0F);

constexpr const char* kLogsArt =
    "##      ##"
    " ######## "
    "##########";
constexpr const char* kChestArt =
    " ###### "
    "########"
    "###  ###"
    "########"
    "########";
constexpr const char* kPurseArt =
    " ### "
    "  #  "
    " ### "
    "#####"
    " ### ";

void require(const mote::Status& status) {
  if (!status) throw std::runtime_error(status.error().message);
}

mote::GlFunction find_gl_function(const char* name) {
  return reinterpret_cast<mote::GlFunction>(SDL_GL_GetProcAddress(name));
}

// On a HiDPI screen there are more of these than of the window's units, which the game goes by.
glm::ivec2 screen_pixels() {
  glm::ivec2 size;
  SDL_GL_GetDrawableSize(SDL_GL_GetCurrentWindow(), &size.x, &size.y);
  return size;
}

class Game {
 public:
  Game() {
    require(particles_.status());
    play(mote_effect_fire, kFire);
    coins_ = play(mote_effect_coins, kChest);
    world_.attach(coins_, "purse", {{kPurse, 0}});
    world_.set_wind({40, 0, 0});  // pixels a second
  }

  void scatter_coins(glm::vec2 place) { world_.trigger(coins_, "open", glm::dvec3(place, 0)); }

  void update(double dt) {
    world_.update(dt);
    for (const mote::Event& event : world_.events()) {
      if (event.name == "collected") score_ += static_cast<int>(event.value);
    }
  }

  void draw() {
    const auto camera = mote::Camera::from_matrices(glm::dmat4(1), kProjection);
    const glm::ivec2 size = screen_pixels();
    glViewport(0, 0, size.x, size.y);
    glClearColor(0.08F, 0.1F, 0.2F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    require(particles_.draw(world_, camera, {.build = {.highest_layer = -1}, .depth_test = false}));

    sprites_.fill({0, kGround}, {kWidth, kHeight - kGround}, {0.1F, 0.25F, 0.15F});
    sprites_.draw(kLogsArt, 10, kFire - glm::vec2(40, 12), {0.4F, 0.2F, 0.08F});
    sprites_.draw(kChestArt, 8, kChest - glm::vec2(32, 8), {0.6F, 0.3F, 0.1F});
    sprites_.draw(kPurseArt, 5, kPurse - 20.0F, {0.7F, 0.5F, 0.3F});
    sprites_.draw_number(score_, kPurse + glm::vec2(36, -20), glm::vec3(1));

    require(particles_.draw(world_, camera, {.build = {.lowest_layer = 0}, .depth_test = false}));
  }

  [[nodiscard]] int score() const { return score_; }

 private:
  mote::InstanceId play(std::span<const unsigned char> bytes, glm::vec2 place) {
    const mote::Result<mote::EffectId> effect = world_.load(bytes);
    require(effect);
    return world_.play(*effect, {.position = {place, 0}});
  }

  // Y down with Z towards the viewer, as glm::ortho has them, is left-handed.
  mote::World world_{{.memory_limit = 1 << 20,
                      .axes = {mote::UpAxis::NegativeY, mote::Handedness::Left, 64},
                      .flat = true}};
  mote::GlRenderer particles_{{.get_proc_address = find_gl_function}};
  flat::Sprites sprites_{kProjection};
  mote::InstanceId coins_;
  int score_ = 0;
};

void save_screen(const char* path) {
  const glm::ivec2 size = screen_pixels();
  const int row_bytes = 3 * size.x;
  std::vector<unsigned char> pixels(static_cast<std::size_t>(row_bytes) * size.y);
  for (std::ptrdiff_t row = 0; row < size.y; ++row) {
    glReadPixels(0, static_cast<GLint>(size.y - 1 - row), size.x, 1, GL_RGB, GL_UNSIGNED_BYTE,
                 &pixels[row * row_bytes]);
  }
  SDL_Surface* surface = SDL_CreateRGBSurfaceWithFormatFrom(pixels.data(), size.x, size.y, 24,
                                                            row_bytes, SDL_PIXELFORMAT_RGB24);
  const bool saved = surface != nullptr && SDL_SaveBMP(surface, path) == 0;
  SDL_FreeSurface(surface);
  if (!saved) throw std::runtime_error(SDL_GetError());
}

void play_itself(Game& game, const char* picture) {
  constexpr int kRate = 60;
  for (int frame = 0; frame < 4 * kRate; ++frame) {
    if (frame == 0 || frame == 2 * kRate) game.scatter_coins(kChest);
    game.update(1.0 / kRate);
    if (frame != 5 * kRate / 2) continue;
    game.draw();
    save_screen(picture);
    std::printf("score=%d gl_error=%u\n", game.score(), glGetError());
  }
  std::printf("score=%d\n", game.score());
}

void play(Game& game, SDL_Window* window) {
  for (Uint32 before = SDL_GetTicks();;) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
      if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return;
      if (key == SDLK_SPACE) game.scatter_coins(kChest);
      if (event.type == SDL_MOUSEBUTTONDOWN) game.scatter_coins({event.button.x, event.button.y});
    }
    const Uint32 now = SDL_GetTicks();
    game.update(std::min((now - before) / 1000.0, 0.1));
    before = now;
    game.draw();
    SDL_GL_SwapWindow(window);
  }
}

void run(const char* picture) {
  if (SDL_Init(SDL_INIT_VIDEO) != 0) throw std::runtime_error(SDL_GetError());
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);  // for macOS
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  SDL_Window* window =
      SDL_CreateWindow("Click for coins", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, kWidth,
                       kHeight, SDL_WINDOW_OPENGL | SDL_WINDOW_ALLOW_HIGHDPI);
  SDL_GLContext context = window != nullptr ? SDL_GL_CreateContext(window) : nullptr;
  if (context == nullptr) throw std::runtime_error(SDL_GetError());
  SDL_GL_SetSwapInterval(1);
  {
    Game game;  // its renderer must go before the context does
    picture != nullptr ? play_itself(game, picture) : play(game, window);
  }
  SDL_GL_DeleteContext(context);
  SDL_DestroyWindow(window);
}

}  // namespace

int main(int argc, char** argv) {
  int status = 0;
  try {
    run(argc > 1 ? argv[1] : nullptr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "mote_sdl2: %s\n", error.what());
    status = 1;
  }
  SDL_Quit();
  return status;
}
