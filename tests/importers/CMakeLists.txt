add_library(mote_import_support STATIC ../support/main.cpp ../support/playback.cpp importing.cpp
  effekseer/project.cpp)
add_executable(mote_import_tests
  command_test.cpp corpus_test.cpp designer_test.cpp
  effekseer/assets_test.cpp effekseer/births_test.cpp effekseer/file_test.cpp effekseer/motion_test.cpp
  files_test.cpp hostile_test.cpp images_test.cpp
  designer_creator_test.cpp ogre_script_test.cpp ogre_test.cpp reference_test.cpp torque_script_test.cpp torque_test.cpp)
target_link_libraries(mote_import_support PUBLIC mote_importers mote_tools GTest::gtest)
target_compile_definitions(mote_import_support PUBLIC
  MOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" MOTE_PROGRAM="$<TARGET_FILE:mote>")
find_package(ZLIB REQUIRED)
target_link_libraries(mote_import_support PRIVATE ZLIB::ZLIB)
add_dependencies(mote_import_tests mote)
target_link_libraries(mote_import_tests PRIVATE nlohmann_json::nlohmann_json)
if(MOTE_CAN_RENDER)
  target_sources(mote_import_tests PRIVATE ../support/drawn.cpp ../support/studio.cpp
    effekseer/looks_test.cpp effekseer/materials_test.cpp effekseer/sheet_test.cpp)
  target_compile_definitions(mote_import_tests PRIVATE GL_GLEXT_PROTOTYPES)
endif()
set(programs mote_import_tests)

# The comparison with the real engine is optional.
find_package(OgreParticleFX QUIET)
if(OgreParticleFX_FOUND)
  add_executable(mote_ogre_tests against_ogre_test.cpp real_ogre.cpp)
  target_link_libraries(mote_ogre_tests PRIVATE Ogre::ParticleFX)
  list(APPEND programs mote_ogre_tests)
endif()

foreach(target IN ITEMS mote_import_support ${programs})
  mote_configure(${target})
  mote_build_in_batches(${target} 5)
  mote_build_quickly(${target})
endforeach()
target_compile_options(mote_import_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
foreach(program IN LISTS programs)
  target_link_libraries(${program} PRIVATE mote_import_support)
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
endforeach()
