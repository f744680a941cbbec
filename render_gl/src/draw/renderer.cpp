#include <algorithm>
#include <optional>
#include <utility>

#include "mote/render_gl.hpp"
#include "render_gl/src/draw/block_program.hpp"
#include "render_gl/src/draw/material_table.hpp"
#include "render_gl/src/draw/shadow_target.hpp"
#include "render_gl/src/draw/stream_buffer.hpp"
#include "render_gl/src/gl/host_state.hpp"
#include "runtime/src/base/log_line.hpp"

namespace mote {
namespace {

// By BlendFactor.
constexpr auto kGlFactors = std::to_array<GLenum>(
    {GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR,
     GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA, GL_CONSTANT_COLOR,
     GL_ONE_MINUS_CONSTANT_COLOR, GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA,
     GL_SRC_ALPHA_SATURATE});

void set_blend(const gl::Api& gl, const BlendFunction& blend) {
  const GLenum source = kGlFactors[static_cast<std::size_t>(blend.source)];
  const GLenum destination = kGlFactors[static_cast<std::size_t>(blend.destination)];
  // Darkening what is behind does not make it any less opaque.
  const bool darkens = (source == GL_ZERO && destination == GL_ONE_MINUS_SRC_COLOR) ||
                       (source == GL_DST_COLOR && destination == GL_ZERO);
  gl::set_blend_factors(
      gl, {source, destination, darkens ? GL_ZERO : source, darkens ? GL_ONE : destination});
  gl.BlendColor(blend.constant[0], blend.constant[1], blend.constant[2], blend.constant[3]);
}

Status check_buffers(const GlSettings& settings) {
  constexpr std::uint32_t kMostBuffers = 256;  // each has a texture of materials too
  constexpr std::size_t kMostBytes = std::size_t{1} << 31;
  if (settings.buffers == 0 || settings.buffers > kMostBuffers)
    return Error{ErrorCode::InvalidArgument, "buffers must be from 1 to 256"};
  if (settings.vertex_bytes == 0 ||
      std::max(settings.vertex_bytes, settings.index_bytes) >= kMostBytes / settings.buffers) {
    return Error{ErrorCode::InvalidArgument,
                 "a buffer's bytes × buffers must be above 0 and under 2 GiB"};
  }
  return {};
}

// What GL has been given of a frame. One that has been built again since may reach past that.
struct Handover {
  explicit Handover(const Frame& of)
      : frame(&of),
        vertex_bytes(of.report().vertex_bytes),
        index_bytes(of.report().index_bytes),
        materials(of.materials().size()),
        textures(of.textures().size()) {}
  friend bool operator==(const Handover&, const Handover&) = default;

  const Frame* frame;
  std::size_t vertex_bytes;
  std::size_t index_bytes;
  std::size_t materials;
  std::size_t textures;
};

}  // namespace

struct GlRenderer::State {
  State(const gl::Api& functions, const GlSettings& settings)
      : api(functions),
        log(settings.log),
        restores(settings.restore_state),
        ring(api, settings.buffers),
        vertices(api, settings.vertex_bytes, settings.buffers, settings.allow_persistent_mapping),
        indices(api, settings.index_bytes, settings.buffers, settings.allow_persistent_mapping),
        textures(api),
        materials(api, settings.frame.max_materials, settings.buffers),
        frame_textures(materials.capacity()),
        shadows(api, settings.shadow_map_size),
        programs{{{api, RecordKind::Billboard, log},
                  {api, RecordKind::Quad, log},
                  {api, RecordKind::Mesh, log},
                  {api, RecordKind::Strip, log}}},
        own_frame(settings.frame) {
    // The game's depth texture may be set up for comparisons, or for filtering that it cannot have.
    api.GenSamplers(1, &depth_sampler);
    api.SamplerParameteri(depth_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    api.SamplerParameteri(depth_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { api.DeleteSamplers(1, &depth_sampler); }

  [[nodiscard]] std::optional<gl::HostState> save_host() const {
    return restores ? std::optional<gl::HostState>(std::in_place, api) : std::nullopt;
  }

  Error lose_frame(const char* cause) {
    if (stats.lost_frames++ == 0) log_line(log, {"a frame was lost: ", cause});
    return {ErrorCode::Graphics, cause};
  }

  // Gives GL the frame's memory and materials, unless it has them.
  Status hand_over(const Frame& frame) {
    if (handed_over == Handover(frame)) return {};
    const FrameReport& report = frame.report();
    if (!mapped || report.vertex_bytes > vertices.mapped().size() ||
        report.index_bytes > indices.mapped().size()) {
      return Error{ErrorCode::InvalidArgument,
                   "the frame was not built into memory from the latest map"};
    }
    if (frame.materials().size() > materials.capacity()) {
      return Error{ErrorCode::InvalidArgument,
                   "the frame has more materials than GlSettings::frame allows"};
    }
    mapped = false;
    const bool kept_vertices = vertices.unmap(report.vertex_bytes);
    if (!indices.unmap(report.index_bytes) || !kept_vertices)
      return lose_frame("GL lost a buffer's contents");
    std::ranges::transform(frame.textures(), frame_textures.begin(),
                           [&](const FrameTexture& each) { return find_texture(each); });
    materials.upload(ring.slot(), frame.materials(), frame_textures);
    handed_over.emplace(frame);
    return {};
  }

  gl::Texture find_texture(const FrameTexture& wanted) {
    const gl::Texture found = textures.find(wanted.id);
    if (found.name == textures.placeholder()) missing.note(wanted, log);
    return found;
  }

  void bind(GLuint unit, GLuint texture) const {
    api.ActiveTexture(GL_TEXTURE0 + unit);
    api.BindTexture(GL_TEXTURE_2D, texture != 0 ? texture : textures.placeholder());
  }

  void draw_blocks(const Frame& frame, const gl::ViewUniforms& uniforms, GLuint depth_texture) {
    // Every unit gets a texture, so that none is left with the one that is being drawn to.
    for (GLuint unit = 0; unit < kMaxBlockTextures; ++unit) bind(unit, 0);
    bind(gl::kMaterialUnit, materials.texture(ring.slot()));
    bind(gl::kDepthUnit, depth_texture);
    bind(gl::kShadowUnit, uniforms.shadow_mode == gl::ShadowMode::Read ? shadows.map().texture : 0);
    api.BindSampler(gl::kDepthUnit, depth_sampler);
    api.FrontFace(uniforms.mirrors() ? GL_CW : GL_CCW);

    const gl::FrameBuffers buffers = {vertices.name(), vertices.offset(ring.slot()), indices.name(),
                                      indices.offset(ring.slot())};
    std::array<bool, 4> has_scene{};
    for (const HeaderBlock* block = frame.first(); block != nullptr; block = block->next) {
      const auto kind = static_cast<std::size_t>(block->kind);
      programs[kind].use();
      if (!std::exchange(has_scene[kind], true)) programs[kind].set_scene(uniforms);
      for (GLuint unit = 0; unit < block->texture_count; ++unit)
        bind(unit, frame_textures[block->textures[unit]].name);
      if (uniforms.shadow_mode != gl::ShadowMode::Draw) set_blend(api, block->blend);
      (block->two_sided ? api.Disable : api.Enable)(GL_CULL_FACE);
      programs[kind].draw(*block, buffers);
      ++stats.draw_calls;
    }
    ring.fence();
  }

  gl::Api api;
  LogSink log;
  bool restores;
  gl::FenceRing ring;
  gl::StreamBuffer vertices;
  gl::StreamBuffer indices;
  gl::Textures textures;
  gl::MissingTextures missing;
  gl::MaterialTable materials;
  std::vector<gl::Texture> frame_textures;  // for the list of the frame that was handed over
  gl::ShadowTarget shadows;
  std::array<gl::BlockProgram, 4> programs;  // by RecordKind
  GLuint depth_sampler = 0;
  Frame own_frame;
  bool mapped = false;
  std::optional<Handover> handed_over;  // since the latest map
  GlStats stats;
};

GlRenderer::GlRenderer(const GlSettings& settings) {
  gl::Api api;
  status_ = check_buffers(settings);
  if (status_) status_ = api.load(settings.get_proc_address);
  if (!status_) return;
  const gl::HostState host(api);
  const gl::HostTarget target(api);
  gl::set_neutral_state(api);
  state_ = std::make_unique<State>(api, settings);
  if (!state_->vertices.ready() || !state_->indices.ready())
    status_ = Error{ErrorCode::OutOfMemory, "GL refused the vertex or index buffer"};
  if (settings.shadow_map_size != 0 && !state_->shadows.ready())
    status_ = Error{ErrorCode::Graphics, "GL refused the shadow map"};
  if (!std::ranges::all_of(state_->programs, &gl::BlockProgram::ready))
    status_ = Error{ErrorCode::Graphics, "GL refused the shaders"};
  if (status_) status_ = state_->own_frame.status();
  if (!status_) state_.reset();
}

GlRenderer::~GlRenderer() = default;

Status GlRenderer::set_texture(std::string_view name, std::uint32_t texture,
                               const TextureOptions& options) {
  if (state_ != nullptr) state_->textures.set(texture_id(name), {texture, options});
  return status_;
}

Result<FrameReport> GlRenderer::draw(World& world, const Camera& camera, const GlView& view) {
  const Result<FrameMemory> memory = map();
  if (!memory) return memory.error();
  const FrameReport report = world.build(camera, *memory, state_->own_frame, view.build);
  if (const Status drawn = submit(state_->own_frame, view); !drawn) return drawn.error();
  return report;
}

Result<ShadowMap> GlRenderer::draw_shadows(World& world, const Camera& sun, BuildOptions options) {
  const Result<FrameMemory> memory = map();
  if (!memory) return memory.error();
  options.casters_only = true;
  world.build(sun, *memory, state_->own_frame, options);
  return submit_shadows(state_->own_frame);
}

Result<FrameMemory> GlRenderer::map() {
  if (state_ == nullptr) return status_.error();
  State& state = *state_;
  const GLint host_buffer = state.restores ? state.api.integer(GL_ARRAY_BUFFER_BINDING) : 0;
  state.handed_over.reset();
  state.mapped = state.ring.acquire() && state.vertices.map(state.ring.slot()) &&
                 state.indices.map(state.ring.slot());
  state.api.BindBuffer(GL_ARRAY_BUFFER, host_buffer);
  if (!state.mapped) return state.lose_frame("GL could not map a buffer");
  return FrameMemory{state.vertices.mapped(), state.indices.mapped()};
}

Status GlRenderer::submit(const Frame& frame, const GlView& view) {
  if (state_ == nullptr) return status_;
  const gl::Api& api = state_->api;
  const std::optional<gl::HostState> host = state_->save_host();
  gl::set_neutral_state(api,
                        view.keep_scissor_and_stencil ? gl::Masking::AsItIs : gl::Masking::Off);
  if (const Status handed = state_->hand_over(frame); !handed) return handed;

  const gl::ViewUniforms uniforms = gl::view_uniforms(api, frame, view, state_->shadows.map());
  api.Enable(GL_DEPTH_TEST);
  api.DepthFunc(uniforms.reverses_depth() ? GL_GEQUAL : GL_LEQUAL);
  if (view.target == TargetKind::Srgb && !api.es) api.Enable(GL_FRAMEBUFFER_SRGB);
  state_->draw_blocks(frame, uniforms, view.depth_texture);
  return {};
}

Result<ShadowMap> GlRenderer::submit_shadows(const Frame& frame) {
  if (state_ == nullptr) return status_.error();
  if (!state_->shadows.ready()) return Error{ErrorCode::InvalidArgument, "shadow_map_size is 0"};
  const gl::Api& api = state_->api;
  const std::optional<gl::HostState> host = state_->save_host();
  const gl::HostTarget target(api);
  gl::set_neutral_state(api);
  if (const Status handed = state_->hand_over(frame); !handed) return handed.error();

  state_->shadows.begin(frame);
  gl::set_blend_factors(api, {GL_ZERO, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA});
  state_->draw_blocks(frame, gl::shadow_uniforms(api, frame, state_->shadows.map()), 0);
  return state_->shadows.map();
}

GlStats GlRenderer::stats() const {
  if (state_ == nullptr) return {};
  GlStats stats = state_->stats;
  stats.persistent_mapping = state_->vertices.persistent();
  stats.waits = state_->ring.waits();
  stats.missing_textures = state_->missing.count();
  stats.missing_texture = state_->missing.latest();
  return stats;
}

}  // namespace mote
