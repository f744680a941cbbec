# A game that takes Mote by the route that ROUTE names, from the place that MOTE names.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES C CXX)

if(ROUTE STREQUAL "find_package")
  find_package(mote 0.1 REQUIRED COMPONENTS runtime compiler PATHS "${MOTE}" NO_DEFAULT_PATH)
elseif(ROUTE STREQUAL "fetch_content")
  include(FetchContent)
  FetchContent_Declare(mote GIT_REPOSITORY "${MOTE}" GIT_TAG "${MOTE_COMMIT}")
  FetchContent_MakeAvailable(mote)
else()
  add_subdirectory("${MOTE}" mote)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE mote::runtime mote::render_gl mote::compiler mote::threads)
mote_add_effects(game "fx/big bang.xml" EMBED OUTPUT_DIRECTORY data)

add_executable(c_game c_game.c)
target_link_libraries(c_game PRIVATE mote::c_shared)
mote_add_effects(c_game "fx/big bang.xml" EMBED OUTPUT_DIRECTORY data)
