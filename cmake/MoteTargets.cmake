# Settings that Mote's own targets share. All of them are private: none reaches a game.

# For every target.
function(mote_configure target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Internal headers are included by their path from the root, as in "vm/src/pools.hpp".
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # A fused multiply-add rounds once instead of twice, which would break the same-bits promise.
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
      -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
      $<$<BOOL:${MOTE_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

# mote_add_library(NAME [SHIPPED] SOURCES ...) makes mote::NAME from the current folder.
# SHIPPED marks one that games link, which uses neither exceptions nor RTTI.
function(mote_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SHIPPED" "" "SOURCES")
  add_library(mote_${name} STATIC ${arg_SOURCES})
  add_library(mote::${name} ALIAS mote_${name})
  mote_configure(mote_${name})
  target_include_directories(mote_${name} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/include")
  if(arg_SHIPPED AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(mote_${name} PRIVATE -fno-exceptions -fno-rtti)
  endif()
endfunction()

# Compiles a target's Highway code for the instruction sets that mote::Isa names, and no others.
function(mote_use_highway target)
  target_link_libraries(${target} PRIVATE hwy::hwy)
  target_compile_definitions(${target} PRIVATE HWY_COMPILE_ALL_ATTAINABLE
    "HWY_DISABLED_TARGETS=~(HWY_SCALAR|HWY_EMU128|HWY_SSE4|HWY_AVX2|HWY_AVX3|HWY_NEON|HWY_WASM)")
endfunction()

# Compiles, and lints, several of a target's files at once: most of the time goes to their headers.
# Their private names must therefore differ. Highway's files include themselves, so cannot take part.
function(mote_build_in_batches target size)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${size})
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# For a target in which nothing is hot: -O3 would only make it slow to build.
function(mote_build_quickly target)
  target_compile_options(${target} PRIVATE
    $<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<CONFIG:Release>>:-O1>)
endfunction()
