# Settings that Mote's own targets share. All of them are private: none reaches a game.
include(MoteSameBits)

function(mote_warn target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
      $<$<BOOL:${MOTE_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

# For every target but the examples, which get nothing that a game would not.
function(mote_configure target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Internal headers are included by their path from the root, as in "vm/src/storage/pools.hpp".
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  mote_keep_floats_exact(${target})
  if(MSVC)
    target_compile_options(${target} PRIVATE /utf-8 /bigobj)
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX=1)
  endif()
  # GCC is a seventh quicker if it collects its garbage less often.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=655360>)
  mote_warn(${target})
endfunction()

# mote_add_library(NAME [SHIPPED] SOURCES ...) makes mote::NAME from the current folder.
# SHIPPED marks one that games link, which uses neither exceptions nor RTTI.
function(mote_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SHIPPED" "" "SOURCES")
  add_library(mote_${name} STATIC ${arg_SOURCES})
  add_library(mote::${name} ALIAS mote_${name})
  mote_configure(mote_${name})
  mote_keep_glm_apart(mote_${name})
  # Fit for a game or a plug-in that is a shared library, which then exports none of it.
  set_target_properties(mote_${name} PROPERTIES
    EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_include_directories(mote_${name} PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  if(arg_SHIPPED AND NOT MSVC)
    target_compile_options(mote_${name} PRIVATE -fno-exceptions -fno-rtti)
  endif()
endfunction()

# For a target that would make a game's debug build unplayable.
function(mote_always_optimize target)
  if(MOTE_ALWAYS_OPTIMIZE AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")  # whose /RTC1 forbids it
    set(unoptimized $<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>)
    target_compile_options(${target} PRIVATE $<${unoptimized}:-O2>)
    target_compile_definitions(${target} PRIVATE $<${unoptimized}:NDEBUG>)
  endif()
endfunction()

# Compiles, and lints, several of a target's files at once: most of the time goes to their headers.
# Their private names must therefore differ. Highway's files include themselves, so cannot take part.
function(mote_build_in_batches target size)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${size})
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# The same with one batch for each folder, down to `depth` levels below the current one. Call it once
# the target has all its sources.
function(mote_build_by_folder target depth)
  mote_build_in_batches(${target} 0)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    file(STRINGS "${source}" includes_itself REGEX "foreach_target")
    file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
    cmake_path(GET name PARENT_PATH folder)
    string(REPLACE "/" ";" folders "${folder}")
    list(SUBLIST folders 0 ${depth} folders)
    list(JOIN folders "_" group)
    if(NOT includes_itself)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
    endif()
  endforeach()
endfunction()

# For a target in which nothing is hot: -O3 would only make it slow to build.
function(mote_build_quickly target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()
