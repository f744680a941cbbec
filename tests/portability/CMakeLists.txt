# It needs only the runtime, so that it builds for platforms that lack the compiler's libraries.
add_executable(mote_check_hashes check_hashes.cpp)
mote_configure(mote_check_hashes)
target_link_libraries(mote_check_hashes PRIVATE mote::runtime)

if(NOT MOTE_BUILD_COMPILER OR MSVC)
  return()
endif()

file(GLOB folders LIST_DIRECTORIES ON "${PROJECT_SOURCE_DIR}/*/include")
file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/*/include/mote/*.h*")
list(TRANSFORM headers REPLACE ".*/include/(.*)" "#include <\\1>")
list(JOIN headers "\n" headers)
file(CONFIGURE OUTPUT public_headers.hpp CONTENT "${headers}\n")

# Between them, every setting of glm's that Mote accepts. Unoptimised, a game has its own copy of each
# function, for the linker to prefer.
set(Initialised CTOR_INIT EXPLICIT_CTOR XYZW_ONLY LEFT_HANDED DEPTH_ZERO_TO_ONE)
set(Simd SWIZZLE INTRINSICS ALIGNED_GENTYPES UNRESTRICTED_GENTYPE INLINE)
set(Old CXX98 PURE SINGLE_ONLY QUAT_DATA_XYZW PRECISION_MEDIUMP_FLOAT PRECISION_LOWP_DOUBLE)
foreach(game IN ITEMS Initialised Simd Old)
  list(TRANSFORM ${game} PREPEND GLM_FORCE_ OUTPUT_VARIABLE settings)
  add_executable(mote_game_${game} game_settings.cpp)
  target_compile_definitions(mote_game_${game} PRIVATE ${settings})
  target_compile_options(mote_game_${game} PRIVATE -O0)
  target_include_directories(mote_game_${game} PRIVATE ${folders} "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(mote_game_${game} PRIVATE mote::runtime mote::compiler)
  add_test(NAME GlmSettings.${game} COMMAND mote_game_${game})
endforeach()

# Each setting that it refuses, and what the error must name.
foreach(setting IN ITEMS FORCE_QUAT_DATA_WXYZ FORCE_DEFAULT_ALIGNED_GENTYPES FORCE_SIZE_T_LENGTH)
  add_test(NAME GlmSettings.Refuses_${setting} COMMAND_EXPAND_LISTS
    COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -x c++ -DGLM_FORCE_INTRINSICS -DGLM_${setting}
      "$<$<BOOL:$<TARGET_PROPERTY:glm::glm,INTERFACE_INCLUDE_DIRECTORIES>>:-idirafter$<JOIN:$<TARGET_PROPERTY:glm::glm,INTERFACE_INCLUDE_DIRECTORIES>,;-idirafter>>"
      "${PROJECT_SOURCE_DIR}/vm/include/mote/glm.hpp")
  set_tests_properties(GlmSettings.Refuses_${setting} PROPERTIES
    PASS_REGULAR_EXPRESSION "error: static.assert[^\n]*cannot be used with GLM_${setting}")
endforeach()

set(libraries mote_vm mote_runtime mote_render_gl mote_compiler mote_c)
set(files "")
foreach(library IN LISTS libraries)
  if(TARGET ${library})
    list(APPEND files $<TARGET_FILE:${library}>)
  endif()
endforeach()
add_test(NAME GlmSettings.NoFunctionIsShared COMMAND "${CMAKE_NM}" --defined-only ${files})
set_tests_properties(GlmSettings.NoFunctionIsShared PROPERTIES
  PASS_REGULAR_EXPRESSION "_ZN4mote5World6update" FAIL_REGULAR_EXPRESSION " [WT] _?_ZNK?3glm")
