mote_add_library(render_gl SHIPPED SOURCES
  src/block_program.cpp
  src/gl_api.cpp
  src/host_state.cpp
  src/material_table.cpp
  src/renderer.cpp
  src/scene.cpp
  src/shaders.cpp
  src/shadow_target.cpp
  src/stream_buffer.cpp
  src/textures.cpp)
target_link_libraries(mote_render_gl PUBLIC mote::runtime)
target_include_directories(mote_render_gl SYSTEM PRIVATE "${MOTE_GL_INCLUDE_DIR}")
mote_build_in_batches(mote_render_gl 16)
