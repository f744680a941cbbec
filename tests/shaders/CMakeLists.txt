find_package(Glslang QUIET)
find_program(MOTE_SPIRV_VAL spirv-val)
if(NOT MOTE_CAN_EXPORT_SHADERS OR NOT MOTE_SPIRV_VAL)
  message(STATUS "Building without the tests of shaders, which need `mote shaders` and SPIRV-Tools")
  return()
endif()

add_executable(mote_shader_tests command_test.cpp front_ends.cpp glsl_test.cpp spirv_rules.cpp
  ../support/main.cpp ../support/playback.cpp)
if(MOTE_CAN_RENDER AND TARGET mote_vulkan)
  target_sources(mote_shader_tests PRIVATE vulkan_test.cpp)
  target_compile_definitions(mote_shader_tests PRIVATE
    GL_GLEXT_PROTOTYPES MOTE_VULKAN_EXAMPLE="$<TARGET_FILE:mote_vulkan>")
  add_dependencies(mote_shader_tests mote_vulkan)
endif()
mote_configure(mote_shader_tests)
mote_build_in_batches(mote_shader_tests 8)
target_compile_options(mote_shader_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
target_link_libraries(mote_shader_tests PRIVATE
  mote_shader_export mote_tools Glslang::Glslang GTest::gtest nlohmann_json::nlohmann_json)
target_compile_definitions(mote_shader_tests PRIVATE
  MOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" MOTE_PROGRAM="$<TARGET_FILE:mote>" MOTE_SPIRV_VAL="${MOTE_SPIRV_VAL}")
add_dependencies(mote_shader_tests mote)
gtest_discover_tests(mote_shader_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 1500
  ENVIRONMENT "LSAN_OPTIONS=suppressions='${PROJECT_SOURCE_DIR}/tests/examples/leaks.supp':print_suppressions=0")
