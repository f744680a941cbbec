// Draws frames with OpenGL 3.3 core.
//
// Every call but the accessors needs the renderer's GL context to be current, the destructor too.
// It draws into whatever framebuffer and viewport are bound, with the depth test on and depth
// writes off, and leaves the GL state as it found it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "mote/world.hpp"

namespace mote {

using GlFunction = void (*)();

struct GlSettings {
  // Such as glfwGetProcAddress or eglGetProcAddress. It must find core functions too.
  GlFunction (*get_proc_address)(const char* name) = nullptr;
  // For one view; a billboard takes 20 or 28. What does not fit is left out and reported.
  std::size_t vertex_bytes = 4 << 20;
  // Views that the GPU may lag behind by. With three for each view in a frame, mapping never waits.
  std::uint32_t buffers = 3;
  bool allow_persistent_mapping = true;
  std::size_t max_blocks = 4096;  // of the Frame that `draw` uses
};

struct GlStats {
  bool persistent_mapping = false;
  std::uint64_t draw_calls = 0;  // since the renderer was made, as are the next two
  std::uint64_t waits = 0;       // times that `map` found the GPU still reading; raise `buffers`
  std::uint64_t missing_textures = 0;  // draws that used the magenta placeholder
};

class GlRenderer {
 public:
  // Compiles the shaders and makes the buffers and built-in textures.
  explicit GlRenderer(const GlSettings& settings);
  GlRenderer(const GlRenderer&) = delete;
  GlRenderer& operator=(const GlRenderer&) = delete;
  ~GlRenderer();

  // Fails if the context is not 3.3 or later, or refused something. Every other call then fails
  // too.
  [[nodiscard]] Status status() const { return status_; }

  // Draws the texture that effects call `name` with the game's GL_TEXTURE_2D `texture`, which has
  // straight alpha and the image's top row first. The game still owns it. 0 forgets the name.
  // May allocate.
  Status set_texture(std::string_view name, std::uint32_t texture);

  // `map`, `world.build` and `submit`. Does not allocate.
  Result<FrameReport> draw(World& world, const Camera& camera);

  // The memory to build the next frame into. It is write-only, and any thread may fill it.
  Result<std::span<std::byte>> map();
  // Draws a frame that was built into the memory from the latest `map`, which that uses up.
  Status submit(const Frame& frame);

  [[nodiscard]] GlStats stats() const;

 private:
  struct State;
  std::unique_ptr<State> state_;  // null unless `status_` is success
  Status status_;
};

}  // namespace mote
