find_package(Python3 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME Architecture.Includes COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check_includes.py")
  add_test(NAME StoredFiles.DecodeByTheManual
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/compatibility/decode.py" $<TARGET_FILE:mote>)
endif()
add_subdirectory(capi)
add_subdirectory(fuzz)

find_package(nlohmann_json CONFIG REQUIRED)
find_package(GTest CONFIG QUIET)
find_package(rapidcheck CONFIG QUIET)
if(NOT GTest_FOUND OR NOT rapidcheck_FOUND)
  message(STATUS "Building without the tests, which need GoogleTest and RapidCheck")
  return()
endif()

add_executable(mote_tests
  compatibility/version_1_crowds.cpp
  compatibility/version_1_scene.cpp
  compatibility/version_1_test.cpp
  compatibility/version_2_scene.cpp
  compatibility/version_2_test.cpp
  compiler/cost_test.cpp
  compiler/diagnostics_test.cpp
  compiler/faces_test.cpp
  compiler/images_test.cpp
  compiler/include_test.cpp
  compiler/language_test.cpp
  compiler/limits_test.cpp
  compiler/optimizer_test.cpp
  compiler/saved_files_test.cpp
  effects/gallery_test.cpp
  effects/manual_test.cpp
  runtime/api/capacity_test.cpp
  runtime/api/hosting_test.cpp
  runtime/api/limits_test.cpp
  runtime/api/params_test.cpp
  runtime/api/snapshot_test.cpp
  runtime/api/soak_test.cpp
  runtime/api/world_test.cpp
  runtime/frame/builtin_images_test.cpp
  runtime/frame/camera_test.cpp
  runtime/frame/flipbook_test.cpp
  runtime/frame/frame_test.cpp
  runtime/frame/kinds_test.cpp
  runtime/frame/random_frames_test.cpp
  runtime/frame/sizes_test.cpp
  runtime/frame/sorting_test.cpp
  runtime/frame/strips_test.cpp
  runtime/scenery/colliders_test.cpp
  runtime/scenery/collisions_test.cpp
  runtime/scenery/many_colliders_test.cpp
  runtime/scenery/rooms_test.cpp
  runtime/step/births_test.cpp
  runtime/step/budgets_test.cpp
  runtime/step/crowds_test.cpp
  runtime/step/fast_paths_test.cpp
  runtime/step/hierarchy_test.cpp
  runtime/step/moments_test.cpp
  runtime/step/threads_test.cpp
  runtime/time/catch_up_test.cpp
  runtime/time/frame_rate_test.cpp
  runtime/time/long_run_test.cpp
  runtime/time/movement_test.cpp
  runtime/time/reload_test.cpp
  runtime/time/time_test.cpp
  support/drawn.cpp
  support/heap.cpp
  support/main.cpp
  support/playback.cpp
  support/random_effect.cpp
  support/scenery.cpp
  tools/command_line_test.cpp
  tools/growing_frame_test.cpp
  tools/inputs_test.cpp
  tools/limits_test.cpp
  tools/new_test.cpp
  tools/player_test.cpp
  tools/progress_test.cpp
  tools/whole_files_test.cpp
  vm/bytecode_test.cpp
  vm/functions_test.cpp
  vm/motion_test.cpp
  vm/op_table_test.cpp
  vm/pools_test.cpp
  vm/shapes_test.cpp
  vm/verifier_test.cpp)
if(MOTE_CAN_RENDER)
  target_sources(mote_tests PRIVATE
    render_gl/atlas_test.cpp
    render_gl/blending_test.cpp
    render_gl/host_state_test.cpp
    render_gl/lighting_test.cpp
    render_gl/pixels_test.cpp
    render_gl/streaming_test.cpp
    render_gl/textures_test.cpp
    render_gl/transparency_test.cpp
    render_gl/views_test.cpp
    support/studio.cpp
    tools/image_formats_test.cpp
    tools/image_test.cpp
    tools/packing_test.cpp
    tools/previews_test.cpp
    tools/preview_look_test.cpp)
endif()
find_program(MOTE_XVFB Xvfb)
find_program(MOTE_XDOTOOL xdotool)
if(MOTE_CAN_VIEW AND MOTE_XVFB AND MOTE_XDOTOOL)
  target_sources(mote_tests PRIVATE support/desktop.cpp tools/viewer_test.cpp)
elseif(MOTE_CAN_VIEW)
  message(STATUS "Building without the tests of `mote view`, which need Xvfb and xdotool")
endif()
mote_configure(mote_tests)
mote_build_in_batches(mote_tests 18)
target_compile_options(mote_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)  # quick to build
target_link_libraries(mote_tests PRIVATE mote_tools GTest::gtest nlohmann_json::nlohmann_json rapidcheck)
target_compile_definitions(mote_tests PRIVATE
  GL_GLEXT_PROTOTYPES
  MOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  MOTE_PROGRAM="$<TARGET_FILE:mote>"
  MOTE_CAN_IMPORT=$<TARGET_EXISTS:mote_importers>
  MOTE_CAN_RENDER=$<BOOL:${MOTE_CAN_RENDER}>)
add_dependencies(mote_tests mote)

include(GoogleTest)
# The limit is for hangs: the slowest test takes five minutes under the sanitizers on a fast machine.
gtest_discover_tests(mote_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 1500)

if(MOTE_CAN_RENDER)
  # Mesa gives its newest version whichever is asked for. This holds it to the oldest that Mote
  # supports, without the extensions that the renderer would use.
  add_test(NAME OldestGl COMMAND mote_tests
    --gtest_filter=HostState.*:Shadows.*:Softness.Fades*:SrgbTarget.*:Streaming.*:Textures.*:Blending.EachPreset*)
  set(without ARB_buffer_storage EXT_buffer_storage ARB_clip_control EXT_clip_control)
  list(JOIN without " -GL_" without)
  set_tests_properties(OldestGl PROPERTIES TIMEOUT 600 ENVIRONMENT
    "MESA_GL_VERSION_OVERRIDE=3.3;MESA_GLES_VERSION_OVERRIDE=3.0;MESA_EXTENSION_OVERRIDE=-GL_${without}")

  # Mesa's usual software renderer compiles anew for each pair of blend factors. This one does not.
  add_test(NAME EveryBlendPair COMMAND mote_tests --gtest_filter=FactorPairs.All210*)
  set_tests_properties(EveryBlendPair PROPERTIES TIMEOUT 600 ENVIRONMENT GALLIUM_DRIVER=softpipe
    FAIL_REGULAR_EXPRESSION "SKIPPED")

  # It also decodes the blocks of a DDS exactly, which a driver need not do.
  add_test(NAME ExactBlocks COMMAND mote_tests --gtest_filter=Dds.BlocksAre*)
  set_tests_properties(ExactBlocks PROPERTIES ENVIRONMENT GALLIUM_DRIVER=softpipe FAIL_REGULAR_EXPRESSION "SKIPPED")
endif()

if(TARGET mote_importers)
  add_subdirectory(importers)
endif()
add_subdirectory(examples)
