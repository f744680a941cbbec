cmake_minimum_required(VERSION 3.22)
project(mote VERSION 0.1.0 DESCRIPTION "A programmable particle VM for games" LANGUAGES CXX)

option(MOTE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MOTE_BUILD_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(MOTE_WITH_GL "Build render_gl and `mote render` where GL's headers are found" ON)
option(MOTE_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(MoteTargets)

find_package(hwy CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)

add_subdirectory(vm)
