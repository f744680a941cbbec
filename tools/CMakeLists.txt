find_package(CLI11 CONFIG REQUIRED)

# What the commands do, apart from their flags. The tests use it too.
add_library(mote_tools STATIC files.cpp frame_capacity.cpp framing.cpp growing_frame.cpp
  listing.cpp op_shares.cpp progress.cpp quoting.cpp scene.cpp simulation.cpp starters.cpp values.cpp)
mote_configure(mote_tools)
target_link_libraries(mote_tools PUBLIC mote::compiler mote::runtime mote::threads fmt::fmt)
if(MOTE_CAN_RENDER)
  target_sources(mote_tools PRIVATE backdrop.cpp canvas.cpp gl_objects.cpp growing_renderer.cpp
    image.cpp montage.cpp palette.cpp photographer.cpp picture.cpp storyboard.cpp tone_mapper.cpp)
  target_link_libraries(mote_tools PUBLIC mote::render_gl mote_images OpenGL::EGL Stb::Stb)
  include(animation.cmake)
else()
  target_sources(mote_tools PRIVATE picture_without_gl.cpp)
endif()

add_executable(mote
  bench.cpp budget.cpp build_files.cpp check.cpp compile.cpp disasm.cpp main.cpp new.cpp
  options.cpp render.cpp schema.cpp sim.cpp view.cpp)
add_executable(mote::mote ALIAS mote)
mote_configure(mote)
mote_build_quickly(mote)
target_link_libraries(mote PRIVATE mote_tools CLI11::CLI11)
target_compile_definitions(mote PRIVATE MOTE_VERSION="${PROJECT_VERSION}")
if(TARGET mote_importers)
  target_sources(mote PRIVATE import.cpp)
  target_link_libraries(mote PRIVATE mote_importers)
else()
  target_sources(mote PRIVATE import_without_libraries.cpp)
endif()

add_subdirectory(view)
