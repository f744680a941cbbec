enable_language(C)

add_executable(mote_c_tests frames.c game.c instances.c main.c misuse.c saved_games.c scenery.c shading.c)
set_target_properties(mote_c_tests PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
mote_warn(mote_c_tests)
# Padding at the end of a struct would be misread as a field that a later release adds.
target_compile_options(mote_c_tests PRIVATE $<$<C_COMPILER_ID:GNU,Clang>:-pedantic -Wpadded>)
target_compile_definitions(mote_c_tests PRIVATE
  MOTE_CAN_RENDER=$<BOOL:${MOTE_CAN_RENDER}> MOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(mote_c_tests PRIVATE mote::c)
if(MOTE_CAN_RENDER)
  target_sources(mote_c_tests PRIVATE gl.c)
  target_link_libraries(mote_c_tests PRIVATE OpenGL::EGL)
endif()
add_test(NAME CApi.FromC COMMAND mote_c_tests)

# A sanitizer's runtime cannot be loaded into a Python that was built without it.
if(Python3_FOUND AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME CApi.FromPython
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_from_python.py" $<TARGET_FILE:mote_c_shared>)
endif()
