#include "mote/render_gl.hpp"
#include "render_gl/src/host_state.hpp"
#include "render_gl/src/quad_program.hpp"
#include "render_gl/src/stream_buffer.hpp"
#include "render_gl/src/textures.hpp"

namespace mote {

struct GlRenderer::State {
  State(const gl::Api& functions, const GlSettings& settings)
      : api(functions),
        vertices(api, settings.vertex_bytes, settings.buffers, settings.allow_persistent_mapping),
        textures(api),
        quads(api),
        frame({.max_blocks = settings.max_blocks}) {}

  gl::Api api;
  gl::StreamBuffer vertices;
  gl::Textures textures;
  gl::QuadProgram quads;
  Frame frame;
  GlStats stats;
};

GlRenderer::GlRenderer(const GlSettings& settings) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 31;
  if (settings.vertex_bytes == 0 || settings.buffers == 0 ||
      settings.vertex_bytes >= kMostBytes / settings.buffers) {
    status_ =
        Error{ErrorCode::InvalidArgument, "vertex_bytes × buffers must be above 0 and under 2 GiB"};
    return;
  }
  gl::Api api;
  status_ = api.load(settings.get_proc_address);
  if (!status_) return;
  const gl::HostState host(api);
  state_ = std::make_unique<State>(api, settings);
  if (!state_->vertices.ready())
    status_ = Error{ErrorCode::OutOfMemory, "GL refused the vertex buffer"};
  if (!state_->quads.ready()) status_ = Error{ErrorCode::Graphics, "GL refused the shaders"};
  if (!status_) state_.reset();
}

GlRenderer::~GlRenderer() = default;

Status GlRenderer::set_texture(std::string_view name, std::uint32_t texture) {
  if (state_ != nullptr) state_->textures.set(texture_id(name), texture);
  return status_;
}

Result<FrameReport> GlRenderer::draw(World& world, const Camera& camera) {
  const Result<std::span<std::byte>> memory = map();
  if (!memory) return memory.error();
  const FrameReport report = world.build(camera, *memory, state_->frame);
  if (const Status drawn = submit(state_->frame); !drawn) return drawn.error();
  return report;
}

Result<std::span<std::byte>> GlRenderer::map() {
  if (state_ == nullptr) return status_.error();
  const GLint host_buffer = state_->api.integer(GL_ARRAY_BUFFER_BINDING);
  const std::span<std::byte> memory = state_->vertices.map();
  state_->api.BindBuffer(GL_ARRAY_BUFFER, host_buffer);
  if (memory.empty()) return Error{ErrorCode::Graphics, "GL could not map the vertex buffer"};
  return memory;
}

Status GlRenderer::submit(const Frame& frame) {
  if (state_ == nullptr) return status_;
  const gl::Api& api = state_->api;
  const gl::HostState host(api);
  const Result<std::size_t> base = state_->vertices.finish(frame.report().vertex_bytes);
  if (!base) return base.error();

  api.Enable(GL_BLEND);
  api.BlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_ADD);
  api.Enable(GL_DEPTH_TEST);
  api.DepthMask(GL_FALSE);
  api.Disable(GL_CULL_FACE);
  api.BindSampler(0, 0);
  state_->quads.begin(frame.camera());
  for (const HeaderBlock* block = frame.first(); block != nullptr; block = block->next) {
    const GLuint texture = state_->textures.find(block->texture);
    if (texture == 0) ++state_->stats.missing_textures;
    api.BindTexture(GL_TEXTURE_2D, texture != 0 ? texture : state_->textures.placeholder());
    state_->quads.draw(*block, *base);
    ++state_->stats.draw_calls;
  }
  state_->vertices.fence();
  return {};
}

GlStats GlRenderer::stats() const {
  if (state_ == nullptr) return {};
  GlStats stats = state_->stats;
  stats.persistent_mapping = state_->vertices.persistent();
  stats.waits = state_->vertices.waits();
  return stats;
}

}  // namespace mote
