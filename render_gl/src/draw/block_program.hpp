// The shader program and vertex array that draw one kind of record, with one pixel program or none.
#pragma once

#include "mote/log.hpp"
#include "render_gl/src/draw/view_uniforms.hpp"
#include "render_gl/src/gl/textures.hpp"

namespace mote::gl {

// Where a frame's memory is.
struct FrameBuffers {
  GLuint vertices;
  GLuint indices;
};

// GL ES promises a pixel 224 uniforms of four floats, and the view takes many.
inline constexpr std::size_t kMostAdjustableConstants = 256;

class BlockProgram {
 public:
  BlockProgram(const Api& gl, const ShaderKind& shader, const LogSink& log);
  BlockProgram(const BlockProgram&) = delete;
  BlockProgram& operator=(const BlockProgram&) = delete;
  ~BlockProgram();

  [[nodiscard]] bool ready() const { return vertex_array_ != 0; }
  [[nodiscard]] bool suits(const HeaderBlock& block) const {
    return ready() && block.values == values_;
  }
  // Binds the program and the vertex array, as the calls below need.
  void use() const;
  void set_scene(const ViewUniforms& uniforms) const;
  // For a shader that is adjustable.
  void set_constants(std::span<const float> constants) const;
  // The block's textures and the call's state must have been set.
  void draw(const HeaderBlock& block, const shading::DrawCall& call, const FrameBuffers& buffers);

 private:
  enum class Uniform : std::uint8_t;
  [[nodiscard]] GLint at(Uniform uniform) const {
    return locations_[static_cast<std::size_t>(uniform)];
  }
  void bind_samplers() const;
  void set_look(const ViewUniforms& uniforms) const;
  void set_call(const shading::CallConstants& call, RecordKind kind) const;

  const Api& gl_;
  GLuint program_;
  GLuint vertex_array_ = 0;
  std::array<GLint, 26> locations_{};
  std::uint32_t values_;
  LookParts look_;
  shading::VertexLayout layout_;
  GLuint divisor_ = 0;  // instances for each record
  bool has_drawn_ = false;
};

}  // namespace mote::gl
