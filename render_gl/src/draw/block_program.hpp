// The shader program and vertex array that draw one kind of record.
#pragma once

#include "mote/log.hpp"
#include "render_gl/src/draw/view_uniforms.hpp"

namespace mote::gl {

// Where a frame's memory is.
struct FrameBuffers {
  GLuint vertices;
  GLuint indices;
};

class BlockProgram {
 public:
  BlockProgram(const Api& gl, RecordKind kind, const LogSink& log);
  BlockProgram(const BlockProgram&) = delete;
  BlockProgram& operator=(const BlockProgram&) = delete;
  ~BlockProgram();

  [[nodiscard]] bool ready() const { return vertex_array_ != 0; }
  // Binds the program and the vertex array, as the calls below need.
  void use() const;
  void set_scene(const ViewUniforms& uniforms) const;
  // The block's textures and blending must have been set.
  void draw(const HeaderBlock& block, const FrameBuffers& buffers);

 private:
  enum class Uniform : std::uint8_t;
  [[nodiscard]] GLint at(Uniform uniform) const {
    return locations_[static_cast<std::size_t>(uniform)];
  }
  void bind_samplers() const;

  const Api& gl_;
  GLuint program_;
  GLuint vertex_array_ = 0;
  std::array<GLint, 14> locations_{};
  bool has_drawn_ = false;
};

}  // namespace mote::gl
