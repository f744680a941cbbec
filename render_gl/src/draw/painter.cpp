#include "render_gl/src/draw/painter.hpp"

#include <utility>

#include "render_gl/src/draw/blend_traits.hpp"
#include "render_gl/src/draw/record_range.hpp"
#include "render_gl/src/gl/host_state.hpp"

namespace mote::gl {
namespace {

// By BlendFactor.
constexpr auto kGlFactors = std::to_array<GLenum>(
    {GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR,
     GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA, GL_CONSTANT_COLOR,
     GL_ONE_MINUS_CONSTANT_COLOR, GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA,
     GL_SRC_ALPHA_SATURATE});

}  // namespace

Painter::Painter(const Api& gl, const TextureTable& textures, const GlSettings& settings)
    : gl_(gl),
      textures_(textures),
      refusals_(settings.log),
      programs_(gl, settings),
      scene_(gl),
      nearest_(gl, GL_DEPTH_COMPONENT32F) {
  // The game's depth texture may be set up for comparisons, or for filtering that it cannot have.
  gl.GenSamplers(1, &depth_sampler_);
  gl.SamplerParameteri(depth_sampler_, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl.SamplerParameteri(depth_sampler_, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

Painter::~Painter() { gl_.DeleteSamplers(1, &depth_sampler_); }

void Painter::add_counts(GlStats& stats) const {
  stats.draw_calls = draw_calls_;
  stats.scene_copies = scene_copies_;
  stats.pixel_shaders = programs_.compiled();
}

void Painter::bind(GLuint unit, GLuint texture) const {
  gl_.ActiveTexture(GL_TEXTURE0 + unit);
  gl_.BindTexture(GL_TEXTURE_2D, texture != 0 ? texture : textures_.placeholder());
}

void Painter::set_surface(const HeaderBlock& block) const {
  const BlendFunction& blend = block.blend;
  const GLenum source = kGlFactors[static_cast<std::size_t>(blend.source)];
  const GLenum destination = kGlFactors[static_cast<std::size_t>(blend.destination)];
  // Darkening or bending what is behind does not change how opaque it is.
  const bool keeps_alpha = (source == GL_ZERO && destination == GL_ONE_MINUS_SRC_COLOR) ||
                           (source == GL_DST_COLOR && destination == GL_ZERO) ||
                           block.pass == Pass::Distorting;
  set_blend_factors(gl_, {source, destination, keeps_alpha ? GL_ZERO : source,
                          keeps_alpha ? GL_ONE : destination});
  gl_.BlendColor(blend.constant[0], blend.constant[1], blend.constant[2], blend.constant[3]);
  set_blend_equation(gl_, blend.subtracts ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD);
}

void Painter::set_depth(const HeaderBlock& block, const ViewUniforms& uniforms) const {
  const bool is_solid = block.pass == Pass::Opaque && block.kind != RecordKind::Decal;
  (uniforms.tests_depth && block.blend.tests_depth ? gl_.Enable : gl_.Disable)(GL_DEPTH_TEST);
  gl_.DepthMask(is_solid || block.blend.writes_depth ? GL_TRUE : GL_FALSE);
}

bool Painter::copy_scene(const ViewUniforms& uniforms) {
  gl_.ActiveTexture(GL_TEXTURE0 + kSceneUnit);
  const GLuint copy = scene_.copy(uniforms.viewport);
  bind(kSceneUnit, copy);
  if (copy == 0) refusals_.note("draw distortion", "GL refused a copy of the framebuffer");
  scene_copies_ += copy != 0 ? 1 : 0;
  return copy != 0;
}

// Leaves the depth of the block's nearest surfaces where its shader reads that.
bool Painter::find_nearest(BlockProgram& program, BlockCall call, const ViewUniforms& uniforms) {
  const HostTarget host(gl_);
  gl_.ActiveTexture(GL_TEXTURE0 + kNearestUnit);
  const bool has_target = nearest_.bind(uniforms.viewport);
  bind(kNearestUnit, 0);
  if (!has_target) {
    refusals_.note("put a mesh's triangles in order", "GL refused a depth texture");
    return false;
  }
  const GLfloat farthest = uniforms.reverses_depth() ? 0 : 1;
  gl_.DepthMask(GL_TRUE);
  gl_.ClearBufferfv(GL_DEPTH, 0, &farthest);
  call.peeling = Peeling::Finding;
  gl_.Enable(GL_DEPTH_TEST);
  draw(program, call);
  bind(kNearestUnit, nearest_.texture());
  return true;
}

void Painter::draw(BlockProgram& program, const BlockCall& call) {
  program.draw(call);
  ++draw_calls_;
}

Status Painter::paint(const Frame& frame, const ViewUniforms& uniforms,
                      const PaintSources& sources) {
  // Every unit gets a texture, so that none is left with the one that is being drawn to.
  for (GLuint unit = 0; unit < kTextureUnits; ++unit) bind(unit, 0);
  bind(kMaterialUnit, sources.materials);
  bind(kDepthUnit, sources.scene_depth);
  bind(kShadowUnit, sources.shadow_map);
  gl_.BindSampler(kDepthUnit, depth_sampler_);
  gl_.FrontFace(uniforms.mirrors() ? GL_CW : GL_CCW);
  programs_.begin_view(uniforms);

  std::array<GLuint, kMaxBlockTextures> samplers{};
  const auto use_sampler = [&](GLuint unit, GLuint sampler) {
    if (std::exchange(samplers[unit], sampler) != sampler) gl_.BindSampler(unit, sampler);
  };
  const bool for_view = uniforms.shadow_mode != ShadowMode::Draw;
  Status status;
  for (std::uint64_t before = 0; const HeaderBlock& all : frame.blocks()) {
    const HeaderBlock block =
        part_of(all, sources.records, all.pass == Pass::Distorting || uniforms.peels(all), before);
    if (block.count == 0 && all.count != 0) continue;
    if (gl_.web && for_view && mixes_constants(block.blend)) {
      status = Error{ErrorCode::Unsupported,
                     "WebGL cannot blend by a constant color and a constant alpha at once"};
      continue;
    }
    BlockProgram* const program = programs_.use(frame, block, form_);
    if (program == nullptr && programs_.look() != LookParts())
      status = Error{ErrorCode::Graphics,
                     "GL refused a shader with the game's look; the log has its words"};
    if (program == nullptr || (for_view && block.pass == Pass::Distorting && !copy_scene(uniforms)))
      continue;
    for (GLuint unit = 0; unit < block.texture_count; ++unit) {
      const Texture& texture = textures_.found()[block.textures[unit]];
      bind(unit, texture.name);
      use_sampler(unit, texture.sampler);
    }
    if (for_view) set_surface(block);
    BlockCall call = {block, uniforms, sources.buffers, textures_.found()};
    const bool peels = for_view && uniforms.peels(block) && find_nearest(*program, call, uniforms);
    if (for_view) set_depth(block, uniforms);
    if (peels) {
      call.peeling = Peeling::Behind;
      draw(*program, call);
      call.peeling = Peeling::Nearest;
    }
    draw(*program, call);
  }
  for (GLuint unit = 0; unit < kMaxBlockTextures; ++unit) use_sampler(unit, 0);
  return status;
}

}  // namespace mote::gl
