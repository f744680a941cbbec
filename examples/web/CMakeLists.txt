# The gallery as a web page. build.sh sets Emscripten up for it.

# All but main.cpp builds natively too, which is how the page's pictures are checked.
add_library(mote_gallery STATIC rehearsal.cpp show.cpp stage.cpp)
target_link_libraries(mote_gallery PUBLIC mote::render_gl)
target_include_directories(mote_gallery PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
mote_warn(mote_gallery)
mote_build_quickly(mote_gallery)
mote_build_in_batches(mote_gallery 3)
if(NOT EMSCRIPTEN)
  target_include_directories(mote_gallery SYSTEM PUBLIC "${MOTE_GLES_INCLUDE_DIR}")
  return()
endif()

add_executable(mote_page main.cpp)
target_link_libraries(mote_page PRIVATE mote_gallery)
mote_warn(mote_page)
set_target_properties(mote_page PROPERTIES OUTPUT_NAME mote RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/site")
target_link_options(mote_page PRIVATE
  -sMIN_WEBGL_VERSION=2 -sSTACK_SIZE=256KB -sALLOW_MEMORY_GROWTH -sENVIRONMENT=web -sFILESYSTEM=0
  -sEXPORT_ES6 "-sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString" --no-entry -Wno-version-check)
