#include "tests/render_gl/hosts/least_es.hpp"

#include <string_view>

namespace mote::test::least_es_tests {

Pretence pretence;

namespace {

const GLubyte* get_string(GLenum name) {
  if (name != GL_VERSION) return MOTE_GL(glGetString)(name);
  return reinterpret_cast<const GLubyte*>(pretence.web ? "OpenGL ES 3.0 (WebGL 2.0)"
                                                       : "OpenGL ES 3.0");
}

void get_integers(GLenum name, GLint* values) {
  if (name == GL_MINOR_VERSION || name == GL_NUM_EXTENSIONS) {
    *values = 0;
  } else if (pretence.web && pretence.unpacking.contains(name)) {
    *values = pretence.unpacking[name];
  } else {
    MOTE_GL(glGetIntegerv)(name, values);
  }
}

void store_pixels(GLenum name, GLint value) {
  if (pretence.web && pretence.unpacking.contains(name)) {
    pretence.unpacking[name] = value;
  } else {
    MOTE_GL(glPixelStorei)(name, value);
  }
}

void upload_image(GLenum target, GLint level, GLint format, GLsizei width, GLsizei height,
                  GLint border, GLenum layout, GLenum type, const void* pixels) {
  EXPECT_EQ(pretence.unpacking, Pretence().unpacking);
  MOTE_GL(glTexImage2D)(target, level, format, width, height, border, layout, type, pixels);
}

void make_buffers(GLsizei count, GLuint* buffers) {
  MOTE_GL(glGenBuffers)(count, buffers);
  for (const GLuint buffer : std::span(buffers, count)) pretence.buffer_targets.erase(buffer);
}

void bind_buffer(GLenum target, GLuint buffer) {
  if (pretence.web && buffer != 0) {
    const GLenum first = pretence.buffer_targets.try_emplace(buffer, target).first->second;
    EXPECT_EQ(first == GL_ELEMENT_ARRAY_BUFFER, target == GL_ELEMENT_ARRAY_BUFFER)
        << "a buffer holds indices and more";
  }
  MOTE_GL(glBindBuffer)(target, buffer);
}

void upload_bytes(GLenum target, GLintptr offset, GLsizeiptr size, const void* bytes) {
  pretence.bytes_uploaded += static_cast<std::size_t>(size);
  MOTE_GL(glBufferSubData)(target, offset, size, bytes);
}

void draw_instances(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
  for (GLenum name = GL_DRAW_BUFFER1; name <= GL_DRAW_BUFFER3; ++name) {
    GLint buffer = 0;
    MOTE_GL(glGetIntegerv)(name, &buffer);
    EXPECT_EQ(buffer, GL_NONE) << "the shader has no output for a draw buffer";
  }
  MOTE_GL(glDrawArraysInstanced)(mode, first, count, instances);
}

}  // namespace

GlFunction least_es(const char* function) {
  const std::string_view name = function;
  const auto has = [&](const char* part) { return name.find(part) != std::string_view::npos; };
  if (pretence.web && (has("Map") || has("Unmap") || has("Sync"))) return nullptr;
  if (name == "glGetString") return reinterpret_cast<GlFunction>(get_string);
  if (name == "glGetIntegerv") return reinterpret_cast<GlFunction>(get_integers);
  if (name == "glPixelStorei") return reinterpret_cast<GlFunction>(store_pixels);
  if (name == "glTexImage2D") return reinterpret_cast<GlFunction>(upload_image);
  if (name == "glGenBuffers") return reinterpret_cast<GlFunction>(make_buffers);
  if (name == "glBindBuffer") return reinterpret_cast<GlFunction>(bind_buffer);
  if (name == "glBufferSubData") return reinterpret_cast<GlFunction>(upload_bytes);
  if (name == "glDrawArraysInstanced") return reinterpret_cast<GlFunction>(draw_instances);
  return Canvas::get_proc_address(function);
}

}  // namespace mote::test::least_es_tests
