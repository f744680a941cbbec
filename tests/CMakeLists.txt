find_package(GTest CONFIG QUIET)
find_package(rapidcheck CONFIG QUIET)
if(NOT GTest_FOUND OR NOT rapidcheck_FOUND)
  message(STATUS "Building without the tests, which need GoogleTest and RapidCheck")
  return()
endif()

add_executable(mote_tests
  compiler/cost_test.cpp
  compiler/diagnostics_test.cpp
  compiler/language_test.cpp
  compiler/optimizer_test.cpp
  effects/gallery_test.cpp
  runtime/births_test.cpp
  runtime/frame_test.cpp
  runtime/hierarchy_test.cpp
  runtime/moments_test.cpp
  runtime/world_test.cpp
  support/heap.cpp
  support/main.cpp
  support/playback.cpp
  support/random_effect.cpp
  tools/command_line_test.cpp
  vm/bytecode_test.cpp
  vm/functions_test.cpp
  vm/motion_test.cpp
  vm/pools_test.cpp
  vm/shapes_test.cpp)
if(MOTE_CAN_RENDER)
  target_sources(mote_tests PRIVATE render_gl/pixels_test.cpp)
endif()
mote_configure(mote_tests)
target_compile_options(mote_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)  # quick to build
target_link_libraries(mote_tests PRIVATE mote_tools GTest::gtest rapidcheck)
target_compile_definitions(mote_tests PRIVATE
  MOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  MOTE_PROGRAM="$<TARGET_FILE:mote>"
  MOTE_CAN_RENDER=$<BOOL:${MOTE_CAN_RENDER}>)
add_dependencies(mote_tests mote)

include(GoogleTest)
gtest_discover_tests(mote_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
