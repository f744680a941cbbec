# Each example uses Mote as a game would: through its targets and public headers. This folder is also a
# project of its own, which builds against an installed Mote.
cmake_minimum_required(VERSION 3.22)
if(NOT TARGET mote::runtime)
  project(mote_examples LANGUAGES CXX)
  find_package(mote CONFIG REQUIRED)
endif()
set(effects "${CMAKE_CURRENT_SOURCE_DIR}/../effects")

add_executable(mote_software_renderer software_renderer/main.cpp)
target_link_libraries(mote_software_renderer PRIVATE mote::runtime)

find_package(Bullet QUIET)
if(BULLET_FOUND)
  add_executable(mote_bullet bullet/main.cpp)
  target_include_directories(mote_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(mote_bullet PRIVATE mote::runtime ${BULLET_LIBRARIES})
  mote_add_effects(mote_bullet bullet/hail.xml EMBED)
else()
  message(STATUS "Building without the Bullet example, which needs Bullet")
endif()

find_package(glfw3 CONFIG QUIET)
find_package(OpenGL QUIET)
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(epoxy QUIET IMPORTED_TARGET epoxy)
endif()
if(TARGET mote::render_gl AND glfw3_FOUND AND TARGET OpenGL::GL AND epoxy_FOUND)
  add_executable(mote_first first.cpp)
  target_link_libraries(mote_first PRIVATE mote::render_gl glfw OpenGL::GL)
  mote_add_effects(mote_first "${effects}/sparks.xml" EMBED)

  add_executable(mote_game game/captions.cpp game/effects.cpp game/game.cpp game/level.cpp game/main.cpp
    game/painter.cpp game/runner.cpp game/script.cpp)
  target_link_libraries(mote_game PRIVATE mote::compiler mote::render_gl glfw PkgConfig::epoxy)
  target_compile_definitions(mote_game PRIVATE
    EFFECTS_FOLDER="${effects}" OWN_EFFECTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/game/fx")
else()
  message(STATUS "Building without the game, which needs mote::render_gl, GLFW and libepoxy")
endif()

find_package(SDL2 CONFIG QUIET)
if(TARGET mote::render_gl AND TARGET SDL2::SDL2 AND epoxy_FOUND)
  add_executable(mote_sdl2 sdl2/main.cpp sdl2/sprites.cpp)
  target_link_libraries(mote_sdl2 PRIVATE
    mote::render_gl $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2 PkgConfig::epoxy)
  mote_add_effects(mote_sdl2 sdl2/coins.xml sdl2/fire.xml EMBED)
else()
  message(STATUS "Building without the 2D example, which needs mote::render_gl, SDL2 and libepoxy")
endif()
