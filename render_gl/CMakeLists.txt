mote_add_library(render_gl SHIPPED SOURCES
  src/draw/block_program.cpp
  src/draw/mapping.cpp
  src/draw/material_table.cpp
  src/draw/renderer.cpp
  src/draw/ring.cpp
  src/draw/shaders.cpp
  src/draw/shadow_target.cpp
  src/draw/stream_buffer.cpp
  src/draw/texture_table.cpp
  src/draw/view_uniforms.cpp
  src/gl/game_textures.cpp
  src/gl/gl_api.cpp
  src/gl/host_state.cpp
  src/gl/packed_images.cpp
  src/gl/texture_traits.cpp
  src/gl/textures.cpp)
target_link_libraries(mote_render_gl PUBLIC mote::runtime)
target_include_directories(mote_render_gl SYSTEM PRIVATE "${MOTE_GL_INCLUDE_DIR}")
mote_build_in_batches(mote_render_gl 24)
