#include <algorithm>
#include <optional>
#include <utility>

#include "mote/render_gl.hpp"
#include "render_gl/src/draw/mapping.hpp"
#include "render_gl/src/draw/painter.hpp"
#include "render_gl/src/draw/shadow_target.hpp"
#include "render_gl/src/draw/texture_table.hpp"
#include "render_gl/src/gl/host_state.hpp"
#include "render_gl/src/gl/refusal_log.hpp"
#include "render_gl/src/gl/sun_map.hpp"

namespace mote {
namespace {

Status check_buffers(const GlSettings& settings) {
  constexpr std::uint32_t kMostBuffers = 256;  // each has a texture of materials too
  constexpr std::size_t kMostBytes = std::size_t{1} << 31;
  const std::uint32_t buffers = settings.buffers.value_or(1);
  if (buffers == 0 || buffers > kMostBuffers)
    return Error{ErrorCode::InvalidArgument, "buffers must be from 1 to 256"};
  if (settings.vertex_bytes.value_or(settings.frame.growth_limit) == 0 ||
      std::max(settings.vertex_bytes.value_or(0), settings.index_bytes.value_or(0)) >=
          kMostBytes / buffers) {
    return Error{ErrorCode::InvalidArgument,
                 "a buffer's bytes × buffers must be above 0 and under 2 GiB"};
  }
  return {};
}

// What a shadow pass does with the map that the last one left.
enum class OldMap : std::uint8_t { Cleared, Kept };

}  // namespace

struct GlRenderer::State {
  State(const gl::Api& functions, const GlSettings& settings)
      : api(functions),
        refusals(settings.log),
        restores(settings.restore_state),
        most_materials(settings.frame.max_materials),
        ring(api, settings),
        textures(api, settings.log),
        mapping(ring, textures.packed(), settings),
        shadows(api, settings.shadow_map_size),
        painter(api, textures, settings),
        sun_sampler(api),
        own_frame(settings.frame) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() = default;

  [[nodiscard]] std::optional<gl::HostState> save_host() const {
    return restores ? std::optional<gl::HostState>(std::in_place, api) : std::nullopt;
  }

  Error refuse(std::string_view what, const Error& error) {
    refusals.note(what, error.message);
    return error;
  }

  Error lose_frame(const Error& error) {
    ++stats.lost_frames;
    return refuse("draw a frame", error);
  }

  // Gives GL the frame's memory and materials, unless it has them.
  Status hand_over(const Frame& frame) {
    if (const Status held = mapping.check(frame); !held)
      return refuse("submit a frame", held.error());
    if (!mapping.is_open()) return {};
    if (most_materials && frame.materials().size() > *most_materials) {
      return refuse("submit a frame",
                    {ErrorCode::InvalidArgument,
                     "the frame has more materials than GlSettings::frame allows"});
    }
    if (const Status closed = mapping.close(frame.report()); !closed)
      return lose_frame(closed.error());
    textures.look_up(frame.textures());
    ring.fit_materials(frame.materials().size());
    ring.slot().materials.upload(frame.materials());
    return {};
  }

  // A game that spares the renderer its queries answers for this itself.
  [[nodiscard]] Status check_mode() const { return restores ? gl::check_mode(api) : Status(); }

  Status check_view(const GlView& view) {
    Status status = gl::check_look(view);
    if (status) status = check_mode();
    if (status && view.target == TargetKind::Hdr) status = gl::check_blending(api);
    if (status) status = sun_sampler.check(view.lighting.sun_shadows);
    return status ? status : refuse("draw a view", status.error());
  }

  Status draw_blocks(const Frame& frame, const gl::ViewUniforms& uniforms, GLuint depth_texture,
                     const RecordRange& records = {}) {
    const gl::Slot& slot = ring.slot();
    const Status painted = painter.paint(frame, uniforms,
                                         {{slot.vertices.name(), slot.indices.name()},
                                          slot.materials.texture(),
                                          depth_texture,
                                          uniforms.plan.draws_shadows ? 0 : shadows.map().texture,
                                          records});
    ring.fence();
    return painted ? painted : refuse("draw a block", painted.error());
  }

  Result<ShadowMap> cast_shadows(const Frame& frame, OldMap old_map) {
    if (!shadows.ready())
      return refuse("draw shadows", {ErrorCode::InvalidArgument, "shadow_map_size is 0"});
    if (const Status mode = check_mode(); !mode) return refuse("draw shadows", mode.error());
    const std::optional<gl::HostState> host = save_host();
    const gl::HostTarget target(api);
    gl::set_neutral_state(api);
    if (const Status handed = hand_over(frame); !handed) return handed.error();

    old_map == OldMap::Kept ? shadows.bind() : shadows.begin(frame);
    draw_blocks(frame, gl::shadow_uniforms(api, frame), 0);
    return shadows.map();
  }

  gl::Api api;
  gl::RefusalLog refusals;
  bool restores;
  std::optional<std::size_t> most_materials;
  gl::Ring ring;
  gl::TextureTable textures;
  gl::Mapping mapping;
  gl::ShadowTarget shadows;
  gl::Painter painter;
  gl::SunSampler sun_sampler;
  Frame own_frame;
  GlStats stats;
};

GlRenderer::GlRenderer(const GlSettings& settings) {
  gl::Api api;
  status_ = check_buffers(settings);
  if (status_) status_ = api.load(settings.get_proc_address);
  if (status_) status_ = gl::check_mode(api);
  if (status_) {
    const gl::HostState host(api);
    const gl::HostTarget target(api);
    gl::set_neutral_state(api);
    state_ = std::make_unique<State>(api, settings);
    if (!state_->ring.ready())
      status_ = Error{ErrorCode::OutOfMemory, "GL refused the vertex or index buffer"};
    if (settings.shadow_map_size != 0 && !state_->shadows.ready())
      status_ = Error{ErrorCode::Graphics, "GL refused the shadow map"};
    if (!state_->painter.status()) status_ = state_->painter.status();
    if (status_) status_ = state_->own_frame.status();
    if (!status_) state_.reset();
  }
  if (!status_) log_line(settings.log, {"cannot make a renderer: ", status_.error().message});
}

GlRenderer::~GlRenderer() = default;

Status GlRenderer::set_texture(ImageId image, std::uint32_t texture,
                               const TextureOptions& options) {
  if (state_ != nullptr) state_->textures.set(image, texture, options);
  return status_;
}

Status GlRenderer::set_texture(std::string_view name, std::uint32_t texture,
                               const TextureOptions& options) {
  if (state_ != nullptr) state_->textures.set(texture_id(name), texture, options);
  return status_;
}

Status GlRenderer::warm_up(World& world, EffectId effect, const Camera& camera,
                           const GlView& view) {
  const auto build = [&](const BuildOptions& options) -> Status {
    const Result<FrameMemory> memory = map();
    if (!memory) return memory.error();
    const Status built = world.build_blank(effect, camera, *memory, state_->own_frame, options);
    return built ? built : state_->refuse("warm up an effect", built.error());
  };
  // Among other effects, its blocks may have more textures than they do alone.
  const auto in_each_form = [&](const auto& draw_blank) {
    Status drawn;
    for (const gl::Form form : {gl::Form::ForManyTextures, gl::Form::Cheapest}) {
      state_->painter.set_form(form);
      if (drawn) drawn = draw_blank();
    }
    if (drawn) state_->ring.settle();
    return drawn;
  };
  Status status = build({});
  if (status) status = in_each_form([&] { return submit(state_->own_frame, view); });
  if (!status || !state_->shadows.ready()) return status;
  status = build({.casters_only = true});
  if (!status) return status;
  return in_each_form(
      [&] { return Status(state_->cast_shadows(state_->own_frame, OldMap::Kept).error()); });
}

Result<FrameReport> GlRenderer::draw(World& world, const Camera& camera, const GlView& view) {
  // Before the build, which uses up the world's flashes.
  if (const Status sound = state_ != nullptr ? state_->check_view(view) : status_; !sound)
    return sound.error();
  const Result<FrameMemory> memory = map();
  if (!memory) return memory.error();
  BuildOptions options = view.build;
  options.sort_opaque = options.sort_opaque || !view.depth_test;
  const FrameReport report = world.build(camera, *memory, state_->own_frame, options);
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
  const Result<FrameMemory> memory = state.mapping.open();
  state.api.BindBuffer(GL_ARRAY_BUFFER, host_buffer);
  return memory ? memory : state.lose_frame(memory.error());
}

Status GlRenderer::submit(const Frame& frame, const GlView& view) {
  if (state_ == nullptr) return status_;
  if (const Status sound = state_->check_view(view); !sound) return sound;
  const gl::Api& api = state_->api;
  const std::optional<gl::HostState> host = state_->save_host();
  gl::set_neutral_state(api,
                        view.keep_scissor_and_stencil ? gl::Masking::AsItIs : gl::Masking::Off);
  if (const Status handed = state_->hand_over(frame); !handed) return handed;

  const gl::ViewUniforms uniforms = gl::view_uniforms(
      api, frame, view, state_->shadows.map(), state_->restores && gl::depth_range_falls(api));
  api.DepthFunc(uniforms.plan.reversed_depth ? GL_GEQUAL : GL_LEQUAL);
  if (view.target == TargetKind::Srgb && api.has_srgb_switch) api.Enable(GL_FRAMEBUFFER_SRGB);
  const gl::OneDrawBuffer one_buffer(api);
  const gl::BoundSunMap sun(api, state_->sun_sampler, view.lighting.sun_shadows, state_->restores);
  return state_->draw_blocks(frame, uniforms, view.depth_texture, view.records);
}

Result<ShadowMap> GlRenderer::submit_shadows(const Frame& frame) {
  if (state_ == nullptr) return status_.error();
  return state_->cast_shadows(frame, OldMap::Cleared);
}

GlStats GlRenderer::stats() const {
  if (state_ == nullptr) return {};
  GlStats stats = state_->stats;
  state_->painter.add_counts(stats);
  stats.persistent_mapping = state_->ring.persistent();
  stats.buffers = static_cast<std::uint32_t>(state_->ring.size());
  stats.waits = state_->ring.waits();
  stats.missing_textures = state_->textures.misses();
  stats.missing_texture = state_->textures.latest_miss();
  return stats;
}

}  // namespace mote
