#include "render_gl/src/draw/block_program.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <string>
#include <utility>

#include "render_gl/src/draw/blend_traits.hpp"
#include "render_gl/src/gl/host_state.hpp"
#include "runtime/src/base/log_line.hpp"

namespace mote::gl {

// clang-format off
enum class BlockProgram::Uniform : std::uint8_t {
  Axes, Projection, Unprojection, ToShadowMap, Depths, LinearTarget, HasDepth, FromZero, ShadowMode,
  Sky, LightCount, Lights, BlockMaterial, Slots, FadesColor, WritesDepth, Viewport, MeshModes, Peeling,
  Custom, Exposure, Fog, CascadeCount, ToCascades, Cascades, WorldAxes,
};
// clang-format on

namespace {

// clang-format off
constexpr std::array kUniformNames = {
  "axes", "projection", "unprojection", "to_shadow_map", "depths", "linear_target", "has_depth", "from_zero", "shadow_mode",
  "sky", "light_count", "lights", "block_material", "slots", "fades_color", "writes_depth", "viewport", "mesh_modes", "peeling",
  "custom", "exposure", "fog", "cascade_count", "to_cascades", "cascades", "world_axes",
};
// clang-format on

struct VertexInput {
  GLint components;
  GLenum type;
  std::size_t offset;
};

// Each list is in the order of the vertex shader's locations.
constexpr auto kBillboardInputs = std::to_array<VertexInput>(
    {{4, GL_FLOAT, 0}, {4, GL_UNSIGNED_BYTE, offsetof(BillboardRecord, color)}});

// Then come as many groups of three floats as lie before the Paint.
template <class Record>
constexpr auto painted_inputs() {
  constexpr std::size_t kPaint = offsetof(Record, paint);
  std::array<VertexInput, 2 + kPaint / 12> inputs = {
      {{3, GL_FLOAT, 0},
       {4, GL_HALF_FLOAT, kPaint},
       {4, GL_UNSIGNED_SHORT, kPaint + offsetof(Paint, material)}}};
  for (std::size_t i = 3; i < inputs.size(); ++i) inputs[i] = {3, GL_FLOAT, 12 * (i - 2)};
  return inputs;
}
constexpr auto kQuadInputs = painted_inputs<QuadRecord>();
constexpr auto kMeshInputs = painted_inputs<MeshRecord>();
constexpr auto kStripInputs = [] {
  std::array<VertexInput, 6> inputs{};
  std::ranges::copy(painted_inputs<StripVertex>(), inputs.begin());
  inputs[4] = {2, GL_HALF_FLOAT, offsetof(StripVertex, stretch)};
  inputs[5] = {4, GL_BYTE, offsetof(StripVertex, normal)};
  return inputs;
}();
constexpr auto kMeshVertexInputs =
    std::to_array<VertexInput>({{3, GL_FLOAT, 0},
                                {3, GL_FLOAT, offsetof(MeshVertex, normal)},
                                {2, GL_FLOAT, offsetof(MeshVertex, uv)}});
constexpr GLuint kMeshColorLocation = kMeshInputs.size() + kMeshVertexInputs.size();
static_assert(kMeshColorLocation < kValuesLocation &&
              offsetof(DecalRecord, paint) == offsetof(MeshRecord, paint));

std::span<const VertexInput> inputs_of(RecordKind kind) {
  constexpr std::array<std::span<const VertexInput>, 5> kByKind = {
      kBillboardInputs, kQuadInputs, kMeshInputs, kStripInputs, kMeshInputs};
  return kByKind[static_cast<std::size_t>(kind)];
}

// GL takes an offset into a buffer as a pointer.
const void* as_pointer(std::size_t offset) {
  return reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr)
}

// These versions of GL have no base instance, so the inputs are pointed at each block in turn.
void point_inputs(const Api& gl, std::span<const VertexInput> inputs, GLuint location,
                  std::size_t stride, std::size_t offset) {
  for (const VertexInput& input : inputs) {
    const auto step = static_cast<GLsizei>(stride);
    if (input.type == GL_UNSIGNED_SHORT) {
      gl.VertexAttribIPointer(location++, input.components, input.type, step,
                              as_pointer(offset + input.offset));
    } else {
      gl.VertexAttribPointer(
          location++, input.components, input.type,
          input.type == GL_UNSIGNED_BYTE || input.type == GL_BYTE ? GL_TRUE : GL_FALSE, step,
          as_pointer(offset + input.offset));
    }
  }
}

void point_at_block(const Api& gl, const HeaderBlock& block, std::size_t shift = 0) {
  const bool is_strip = block.kind == RecordKind::Strip;
  const std::size_t stride = is_strip ? block.vertex_stride() : block.record_stride();
  const std::size_t first = shift + (is_strip ? 0 : block.offset);
  point_inputs(gl, inputs_of(block.kind), 0, stride, first);
  for (GLint done = 0; done < block.values; done += 4) {
    const VertexInput four = {std::min(block.values - done, 4), GL_FLOAT,
                              stride - sizeof(float) * (block.values - done)};
    point_inputs(gl, {&four, 1}, kValuesLocation + done / 4, stride, first);
  }
  if (block.kind != RecordKind::Mesh) return;
  point_inputs(gl, kMeshVertexInputs, kMeshInputs.size(), sizeof(MeshVertex), block.mesh_offset);
  // With no colours it reads the vertices, and the shader ignores them.
  const VertexInput color = {4, GL_FLOAT,
                             block.mesh_colored ? block.mesh_vertices * sizeof(MeshVertex) : 0};
  point_inputs(gl, {&color, 1}, kMeshColorLocation, 4 * sizeof(float), block.mesh_offset);
}

// Mesa lays a vertex array out anew at its fifth change, and then compiles the shader again. Empty
// draws get those changes over with, so that no later frame stalls.
void settle_layout(const Api& gl, const HeaderBlock& block) {
  for (std::size_t change = 1; change <= 5; ++change) {
    point_at_block(gl, block, 4 * change);
    gl.DrawArraysInstanced(GL_TRIANGLES, 0, 0, 0);
  }
}

void log_refusal(const LogSink& log, PFNGLGETSHADERINFOLOGPROC get_words, GLuint object) {
  std::array<char, 480> words{};
  get_words(object, words.size(), nullptr, words.data());
  log_line(log, {"GL refused a shader: ", words.data()});
}

void attach(const Api& gl, GLuint program, const ShaderKind& kind, ShaderStage stage,
            const LogSink& log) {
  const std::string text = shader_text(kind, stage);
  const char* const source = text.c_str();
  const GLuint shader =
      gl.CreateShader(stage == ShaderStage::Vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
  gl.ShaderSource(shader, 1, &source, nullptr);
  gl.CompileShader(shader);
  GLint compiled = GL_FALSE;
  gl.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled != GL_TRUE) log_refusal(log, gl.GetShaderInfoLog, shader);
  gl.AttachShader(program, shader);
  gl.DeleteShader(shader);  // it lasts as long as the program does
}

}  // namespace

BlockProgram::BlockProgram(const Api& gl, const ShaderKind& shader, const LogSink& log)
    : gl_(gl), program_(gl.CreateProgram()), values_(shader.program.values), look_(shader.look) {
  const RecordKind kind = shader.records;
  for (const ShaderStage stage : {ShaderStage::Vertex, ShaderStage::Fragment})
    attach(gl, program_, shader, stage, log);
  gl.LinkProgram(program_);
  GLint linked = GL_FALSE;
  gl.GetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked != GL_TRUE) {
    log_refusal(log, gl.GetProgramInfoLog, program_);
    return;
  }
  static_assert(kUniformNames.size() == std::tuple_size_v<decltype(locations_)>);
  std::ranges::transform(kUniformNames, locations_.begin(),
                         [&](const char* name) { return gl.GetUniformLocation(program_, name); });

  gl.GenVertexArrays(1, &vertex_array_);
  use();
  bind_samplers();
  const std::size_t inputs =
      kind == RecordKind::Mesh ? kMeshColorLocation + 1 : inputs_of(kind).size();
  for (GLuint location = 0; location < inputs; ++location) gl.EnableVertexAttribArray(location);
  for (GLuint four = 0; 4 * four < values_; ++four)
    gl.EnableVertexAttribArray(kValuesLocation + four);
  if (kind != RecordKind::Strip) set_divisors(kind, 1);
}

void BlockProgram::set_divisors(RecordKind kind, GLuint divisor) {
  if (std::exchange(divisor_, divisor) == divisor) return;
  for (GLuint location = 0; location < inputs_of(kind).size(); ++location)
    gl_.VertexAttribDivisor(location, divisor);
  for (GLuint four = 0; 4 * four < values_; ++four)
    gl_.VertexAttribDivisor(kValuesLocation + four, divisor);
}

BlockProgram::~BlockProgram() {
  gl_.DeleteVertexArrays(1, &vertex_array_);
  gl_.DeleteProgram(program_);
}

void BlockProgram::bind_samplers() const {
  const auto bind = [&](const std::string& name, GLuint unit) {
    gl_.Uniform1i(gl_.GetUniformLocation(program_, name.c_str()), static_cast<GLint>(unit));
  };
  for (GLuint unit = 0; unit < kMaxBlockTextures; ++unit)
    bind("images[" + std::to_string(unit) + "]", unit);
  bind("materials", kMaterialUnit);
  bind("scene_depth", kDepthUnit);
  bind("shadow_map", kShadowUnit);
  bind("scene_color", kSceneUnit);
  bind("nearest_depth", kNearestUnit);
  bind("sun_map", kSunUnit);
}

void BlockProgram::use() const {
  gl_.UseProgram(program_);
  gl_.BindVertexArray(vertex_array_);
}

void BlockProgram::set_scene(const ViewUniforms& uniforms) const {
  gl_.Uniform3fv(at(Uniform::Axes), 3, glm::value_ptr(uniforms.axes));
  gl_.UniformMatrix4fv(at(Uniform::Projection), 1, GL_FALSE, glm::value_ptr(uniforms.projection));
  gl_.UniformMatrix4fv(at(Uniform::Unprojection), 1, GL_FALSE,
                       glm::value_ptr(uniforms.unprojection));
  gl_.UniformMatrix4fv(at(Uniform::ToShadowMap), 1, GL_FALSE,
                       glm::value_ptr(uniforms.to_shadow_map));
  gl_.Uniform4fv(at(Uniform::Depths), 1, glm::value_ptr(uniforms.depths));
  gl_.Uniform1i(at(Uniform::LinearTarget), uniforms.linear_target ? 1 : 0);
  gl_.Uniform1i(at(Uniform::HasDepth), uniforms.has_depth ? 1 : 0);
  gl_.Uniform1i(at(Uniform::FromZero), uniforms.depth_from_zero ? 1 : 0);
  const glm::vec4 viewport =
      uniforms.viewport * glm::ivec4(1, 1, 1, uniforms.rows_go_down ? -1 : 1);
  gl_.Uniform4fv(at(Uniform::Viewport), 1, glm::value_ptr(viewport));
  gl_.Uniform1i(at(Uniform::ShadowMode), static_cast<GLint>(uniforms.shadow_mode));
  gl_.Uniform3fv(at(Uniform::Sky), 3, glm::value_ptr(uniforms.sky[0]));
  gl_.Uniform1i(at(Uniform::LightCount), uniforms.light_count);
  gl_.Uniform4fv(at(Uniform::Lights), 2 * uniforms.light_count, glm::value_ptr(uniforms.lights[0]));
  set_look(uniforms.look);
}

void BlockProgram::set_look(const LookUniforms& look) const {
  if (look_.fog) gl_.Uniform4fv(at(Uniform::Fog), 3, glm::value_ptr(look.fog[0]));
  if (look_.sun_map != SunMap::None) {
    gl_.Uniform1i(at(Uniform::CascadeCount), look.cascade_count);
    gl_.UniformMatrix4fv(at(Uniform::ToCascades), look.cascade_count, GL_FALSE,
                         glm::value_ptr(look.to_cascades[0]));
    gl_.Uniform4fv(at(Uniform::Cascades), 2 * look.cascade_count, glm::value_ptr(look.cascades[0]));
  }
  if (!look_.lighting_code) return;
  gl_.Uniform3fv(at(Uniform::WorldAxes), 3, glm::value_ptr(look.world_axes));
  if (look.set_uniforms.call != nullptr) look.set_uniforms.call(look.set_uniforms.user, program_);
}

void BlockProgram::set_blend(const BlockCall& call) const {
  const BlendFunction& blend = call.block.blend;
  const BlendTraits traits = traits_of(blend);
  const glm::vec4 custom(traits.neutral_color, traits.neutral_alpha,
                         static_cast<int>(traits.fading), static_cast<int>(traits.fogging));
  gl_.Uniform1i(at(Uniform::FadesColor), blend.source != BlendFactor::SrcAlpha ? 1 : 0);
  gl_.Uniform1i(at(Uniform::WritesDepth), blend.writes_depth ? 1 : 0);
  gl_.Uniform4fv(at(Uniform::Custom), 1, glm::value_ptr(custom));
  gl_.Uniform1f(at(Uniform::Exposure), gives_light(call.block) ? call.view.look.exposure : 1);
}

// A record may mirror its mesh, so the shader leaves out the sides that are not wanted. Where both
// are blended, each record is two instances: its far sides, and then its near ones.
void BlockProgram::draw_meshes(const BlockCall& call) {
  constexpr GLint kInTurn = 0, kFront = 1, kBoth = 3;
  const HeaderBlock& block = call.block;
  const bool in_turn =
      block.two_sided && block.pass != Pass::Opaque && call.view.shadow_mode != ShadowMode::Draw;
  const std::array<GLint, 2> modes = {in_turn           ? kInTurn
                                      : block.two_sided ? kBoth
                                                        : kFront,
                                      block.mesh_colored ? 1 : 0};
  const std::array<GLint, 2> peeling = {static_cast<GLint>(call.peeling),
                                        call.view.reverses_depth() ? -1 : 1};
  gl_.Uniform2iv(at(Uniform::MeshModes), 1, modes.data());
  gl_.Uniform2iv(at(Uniform::Peeling), 1, peeling.data());
  set_divisors(RecordKind::Mesh, in_turn ? 2 : 1);
  gl_.DrawArraysInstanced(GL_TRIANGLES, 0, static_cast<GLsizei>(block.mesh_vertices),
                          static_cast<GLsizei>(block.count * divisor_));
}

void BlockProgram::draw(const BlockCall& call) {
  const HeaderBlock& block = call.block;
  std::array<glm::ivec2, kMaxBlockTextures> slots;
  slots.fill({-1, 0});
  for (std::size_t i = 0; i < block.texture_count; ++i)
    slots[i] = {block.textures[i], call.textures[block.textures[i]].flags};
  gl_.Uniform2iv(at(Uniform::Slots), slots.size(), glm::value_ptr(slots[0]));
  gl_.Uniform1i(at(Uniform::BlockMaterial), block.material);
  set_blend(call);

  gl_.BindBuffer(GL_ARRAY_BUFFER, call.buffers.vertices);
  if (!std::exchange(has_drawn_, true)) settle_layout(gl_, block);
  point_at_block(gl_, block);
  const auto count = static_cast<GLsizei>(block.count);
  switch (block.kind) {
    case RecordKind::Strip:
      gl_.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, call.buffers.indices);
      return gl_.DrawElements(GL_TRIANGLES, 6 * count, GL_UNSIGNED_INT, as_pointer(block.offset));
    case RecordKind::Mesh: return draw_meshes(call);
    case RecordKind::Decal:
      return gl_.DrawArraysInstanced(GL_TRIANGLES, 0, call.view.has_depth ? 36 : 6, count);
    default: return gl_.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
  }
}

}  // namespace mote::gl
