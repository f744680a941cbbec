#include "tools/gl/growing_renderer.hpp"

#include <chrono>
#include <utility>

#include "render_gl/src/gl/textures.hpp"
#include "tools/common/failure.hpp"

namespace mote::tools {

GrowingRenderer::GrowingRenderer(GlLoader loader, std::uint32_t buffers, Excess excess)
    : loader_(loader),
      gl_(load_gl(loader)),
      buffers_(buffers),
      capacity_{excess, GlSettings().vertex_bytes, GlSettings().index_bytes} {
  make_renderer();
}

GrowingRenderer::~GrowingRenderer() { remove_textures(); }

void GrowingRenderer::make_renderer() {
  renderer_.emplace(GlSettings{.get_proc_address = loader_,
                               .vertex_bytes = capacity_.vertex_bytes,
                               .index_bytes = capacity_.index_bytes,
                               .buffers = buffers_,
                               .shadow_map_size = 512,
                               .frame = capacity_.lists});
  require(renderer_->status());
  require(frame_.emplace(capacity_.lists).status());
  has_shadows_ = false;
  for (const auto& [name, texture] : textures_) renderer_->set_texture(name, texture);
}

void GrowingRenderer::add_texture(const std::string& name, const Image& image) {
  textures_[name] = gl::make_texture(gl_, GL_RGBA8, image.width, image.height,
                                     GL_LINEAR_MIPMAP_LINEAR, image.pixels.data());
  gl_.GenerateMipmap(GL_TEXTURE_2D);
  renderer_->set_texture(name, textures_[name]);
}

void GrowingRenderer::remove_textures() {
  for (const auto& [name, texture] : std::exchange(textures_, {})) {
    if (renderer_) renderer_->set_texture(name, 0);
    gl_.DeleteTextures(1, &texture);
  }
}

Status GrowingRenderer::build_to_fit(World& world, const Camera& camera,
                                     const BuildOptions& options) {
  using Clock = std::chrono::steady_clock;
  while (true) {
    const Result<FrameMemory> memory = renderer_->map();
    if (!memory) return memory.error();
    const Clock::time_point start = Clock::now();
    world.build(camera, *memory, *frame_, options);
    build_seconds_ = std::chrono::duration<double>(Clock::now() - start).count();
    if (!capacity_.grow_to_fit(*frame_)) return {};
    make_renderer();
  }
}

Status GrowingRenderer::build(World& world, const Camera& camera, const Camera& sun) {
  do {
    if (const Status cast = build_to_fit(world, sun, {.casters_only = true}); !cast) return cast;
    const Result<ShadowMap> shadows = renderer_->submit_shadows(*frame_);
    if (!shadows) return shadows.error();
    shadows_ = *shadows;
    has_shadows_ = true;
    if (const Status built = build_to_fit(world, camera, {}); !built) return built;
  } while (!has_shadows_);
  return {};
}

}  // namespace mote::tools
