#include "render_gl/src/draw/block_program.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <string>
#include <utility>

#include "render_gl/src/draw/material_table.hpp"
#include "render_gl/src/draw/shaders.hpp"
#include "render_gl/src/gl/host_state.hpp"
#include "runtime/src/base/log_line.hpp"

namespace mote::gl {

// clang-format off
enum class BlockProgram::Uniform : std::uint8_t {
  Axes, Projection, Unprojection, ToShadowMap, Depths, LinearTarget, DepthMode, ShadowMode,
  Sky, LightCount, Lights, BlockMaterial, Slots, FadesColor,
};
// clang-format on

namespace {

// clang-format off
constexpr std::array kUniformNames = {
  "axes", "projection", "unprojection", "to_shadow_map", "depths", "linear_target", "depth_mode", "shadow_mode",
  "sky", "light_count", "lights", "block_material", "slots", "fades_color",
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
constexpr auto kStripInputs = painted_inputs<StripVertex>();
constexpr auto kMeshVertexInputs =
    std::to_array<VertexInput>({{3, GL_FLOAT, 0},
                                {3, GL_FLOAT, offsetof(MeshVertex, normal)},
                                {2, GL_FLOAT, offsetof(MeshVertex, uv)}});

std::span<const VertexInput> inputs_of(RecordKind kind) {
  constexpr std::array<std::span<const VertexInput>, 4> kByKind = {kBillboardInputs, kQuadInputs,
                                                                   kMeshInputs, kStripInputs};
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
      gl.VertexAttribPointer(location++, input.components, input.type,
                             input.type == GL_UNSIGNED_BYTE ? GL_TRUE : GL_FALSE, step,
                             as_pointer(offset + input.offset));
    }
  }
}

void point_at_block(const Api& gl, const HeaderBlock& block, std::size_t shift = 0) {
  if (block.kind == RecordKind::Strip)
    return point_inputs(gl, kStripInputs, 0, sizeof(StripVertex), shift);
  point_inputs(gl, inputs_of(block.kind), 0, record_bytes(block.kind), block.offset + shift);
  if (block.kind == RecordKind::Mesh)
    point_inputs(gl, kMeshVertexInputs, kMeshInputs.size(), sizeof(MeshVertex), block.mesh_offset);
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

void attach(const Api& gl, GLuint program, GLenum stage, RecordKind kind, const LogSink& log) {
  const bool is_vertex = stage == GL_VERTEX_SHADER;
  const std::string definitions = "#define KIND " + std::to_string(static_cast<int>(kind)) + "\n" +
                                  MaterialTable::definitions();
  const std::array sources = {gl.es ? "#version 300 es\n" : "#version 330 core\n",
                              definitions.c_str(),
                              is_vertex ? "#define LINK out\n" : "#define LINK in\n", kCommonShader,
                              is_vertex ? kVertexShader : kFragmentShader};
  const GLuint shader = gl.CreateShader(stage);
  gl.ShaderSource(shader, sources.size(), sources.data(), nullptr);
  gl.CompileShader(shader);
  GLint compiled = GL_FALSE;
  gl.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled != GL_TRUE) log_refusal(log, gl.GetShaderInfoLog, shader);
  gl.AttachShader(program, shader);
  gl.DeleteShader(shader);  // it lasts as long as the program does
}

}  // namespace

BlockProgram::BlockProgram(const Api& gl, RecordKind kind, const LogSink& log)
    : gl_(gl), program_(gl.CreateProgram()) {
  attach(gl, program_, GL_VERTEX_SHADER, kind, log);
  attach(gl, program_, GL_FRAGMENT_SHADER, kind, log);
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
  const std::size_t in_record = inputs_of(kind).size();
  for (GLuint location = 0;
       location < in_record + (kind == RecordKind::Mesh ? kMeshVertexInputs.size() : 0);
       ++location) {
    gl.EnableVertexAttribArray(location);
    gl.VertexAttribDivisor(location, kind != RecordKind::Strip && location < in_record ? 1 : 0);
  }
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
  gl_.Uniform1i(at(Uniform::DepthMode), static_cast<GLint>(uniforms.depth_mode));
  gl_.Uniform1i(at(Uniform::ShadowMode), static_cast<GLint>(uniforms.shadow_mode));
  gl_.Uniform3fv(at(Uniform::Sky), 3, glm::value_ptr(uniforms.sky[0]));
  gl_.Uniform1i(at(Uniform::LightCount), uniforms.light_count);
  gl_.Uniform4fv(at(Uniform::Lights), 2 * uniforms.light_count, glm::value_ptr(uniforms.lights[0]));
}

void BlockProgram::draw(const HeaderBlock& block, const FrameBuffers& buffers) {
  std::array<GLint, kMaxBlockTextures> slots{};
  for (std::size_t i = 0; i < slots.size(); ++i)
    slots[i] = i < block.texture_count ? block.textures[i] : -1;
  gl_.Uniform1iv(at(Uniform::Slots), slots.size(), slots.data());
  gl_.Uniform1i(at(Uniform::BlockMaterial), block.material);
  gl_.Uniform1i(at(Uniform::FadesColor), block.blend.source != BlendFactor::SrcAlpha ? 1 : 0);

  gl_.BindBuffer(GL_ARRAY_BUFFER, buffers.vertices);
  if (!std::exchange(has_drawn_, true)) settle_layout(gl_, block);
  point_at_block(gl_, block);
  const auto count = static_cast<GLsizei>(block.count);
  if (block.kind == RecordKind::Strip) {
    gl_.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers.indices);
    gl_.DrawElements(GL_TRIANGLES, 6 * count, GL_UNSIGNED_INT, as_pointer(block.offset));
  } else if (block.kind == RecordKind::Mesh) {
    gl_.DrawArraysInstanced(GL_TRIANGLES, 0, static_cast<GLsizei>(block.mesh_vertices), count);
  } else {
    gl_.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
  }
}

}  // namespace mote::gl
