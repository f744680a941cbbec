#include "render_gl/src/quad_program.hpp"

#include <array>
#include <cstddef>
#include <glm/gtc/type_ptr.hpp>

namespace mote::gl {
namespace {

// The numbers in these are those of RecordKind and Blend.
constexpr const char* kVertexShader = R"(#version 330 core
layout(location = 0) in vec4 position_size;
layout(location = 1) in vec4 color;
layout(location = 2) in float rotation;
layout(location = 3) in vec3 end;
uniform mat3 view;
uniform mat4 projection;
uniform int kind;
out vec2 uv;
flat out vec4 tint;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
  vec3 center = view * position_size.xyz;
  vec3 offset = vec3(corner, 0.0);
  uv = vec2(0.5 + corner.x, 0.5 - corner.y);
  if (kind == 1) {
    offset.xy = mat2(cos(rotation), sin(rotation), -sin(rotation), cos(rotation)) * corner;
  } else if (kind == 2) {
    vec3 along = view * end - center;
    center += along * (0.5 + corner.x);
    vec3 to_eye = projection[2][3] == 0.0 ? vec3(0.0, 0.0, 1.0) : -center;
    vec3 side = cross(to_eye, along);
    offset = side * (corner.y * inversesqrt(max(dot(side, side), 1e-30)));
    uv.x = 0.5;
  }
  tint = color;
  gl_Position = projection * vec4(center + offset * position_size.w, 1.0);
}
)";

// Blends that ignore the source's alpha would show a texture's clear parts, so those are made
// neutral here.
constexpr const char* kFragmentShader = R"(#version 330 core
uniform sampler2D image;
uniform int blend;
in vec2 uv;
flat in vec4 tint;
out vec4 result;

void main() {
  vec4 texel = texture(image, uv);
  result = tint * texel;
  if (blend >= 2) result.rgb = mix(vec3(blend == 4 ? 1.0 : 0.0), result.rgb, texel.a);
}
)";

struct Factors {
  GLenum source, destination, source_alpha, destination_alpha;
};

// By Blend. Only the blends that cover what is behind them add to the target's alpha.
constexpr auto kFactors = std::to_array<Factors>({
    {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
    {GL_SRC_ALPHA, GL_ONE, GL_ZERO, GL_ONE},
    {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
    {GL_ZERO, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE},
    {GL_DST_COLOR, GL_ZERO, GL_ZERO, GL_ONE},
});

struct VertexInput {
  GLint components = 0;  // 0 if the record has no such field
  GLenum type = GL_FLOAT;
  std::size_t offset = 0;
};

// By RecordKind, then by location in the vertex shader.
constexpr auto kLayouts = std::to_array<std::array<VertexInput, 4>>({
    {{{4}, {4, GL_UNSIGNED_BYTE, offsetof(BillboardRecord, color)}}},
    {{{4},
      {4, GL_HALF_FLOAT, offsetof(FullBillboardRecord, color)},
      {1, GL_FLOAT, offsetof(FullBillboardRecord, rotation)}}},
    {{{4},
      {4, GL_HALF_FLOAT, offsetof(BeamRecord, color)},
      {},
      {3, GL_FLOAT, offsetof(BeamRecord, to)}}},
});

void attach(const Api& gl, GLuint program, GLenum stage, const char* source) {
  const GLuint shader = gl.CreateShader(stage);
  gl.ShaderSource(shader, 1, &source, nullptr);
  gl.CompileShader(shader);
  gl.AttachShader(program, shader);
  gl.DeleteShader(shader);  // it lasts as long as the program does
}

}  // namespace

QuadProgram::QuadProgram(const Api& gl) : gl_(gl), program_(gl.CreateProgram()) {
  attach(gl, program_, GL_VERTEX_SHADER, kVertexShader);
  attach(gl, program_, GL_FRAGMENT_SHADER, kFragmentShader);
  gl.LinkProgram(program_);
  GLint linked = GL_FALSE;
  gl.GetProgramiv(program_, GL_LINK_STATUS, &linked);
  ready_ = linked == GL_TRUE;
  if (!ready_) return;
  view_ = gl.GetUniformLocation(program_, "view");
  projection_ = gl.GetUniformLocation(program_, "projection");
  kind_ = gl.GetUniformLocation(program_, "kind");
  blend_ = gl.GetUniformLocation(program_, "blend");
  gl.GenVertexArrays(1, &vertex_array_);
  gl.BindVertexArray(vertex_array_);
  for (GLuint location = 0; location < kLayouts[0].size(); ++location)
    gl.VertexAttribDivisor(location, 1);
}

QuadProgram::~QuadProgram() {
  gl_.DeleteVertexArrays(1, &vertex_array_);
  gl_.DeleteProgram(program_);
}

void QuadProgram::begin(const Camera& camera) const {
  gl_.UseProgram(program_);
  gl_.BindVertexArray(vertex_array_);
  gl_.UniformMatrix3fv(view_, 1, GL_TRUE, glm::value_ptr(camera.orientation));
  gl_.UniformMatrix4fv(projection_, 1, GL_FALSE, glm::value_ptr(camera.projection));
}

void QuadProgram::draw(const HeaderBlock& block, std::size_t base) const {
  const Factors& factors = kFactors[static_cast<std::size_t>(block.blend)];
  gl_.BlendFuncSeparate(factors.source, factors.destination, factors.source_alpha,
                        factors.destination_alpha);
  gl_.Uniform1i(blend_, static_cast<GLint>(block.blend));
  gl_.Uniform1i(kind_, static_cast<GLint>(block.kind));
  // GL 3.3 has no base instance, so the inputs are pointed at each block in turn.
  GLuint location = 0;
  for (const VertexInput& input : kLayouts[static_cast<std::size_t>(block.kind)]) {
    if (input.components == 0) {
      gl_.DisableVertexAttribArray(location++);
      continue;
    }
    gl_.EnableVertexAttribArray(location);
    gl_.VertexAttribPointer(location++, input.components, input.type,
                            input.type == GL_UNSIGNED_BYTE ? GL_TRUE : GL_FALSE,
                            static_cast<GLsizei>(record_bytes(block.kind)),
                            // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset so
                            reinterpret_cast<const void*>(base + block.offset + input.offset));
  }
  gl_.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(block.count));
}

}  // namespace mote::gl
