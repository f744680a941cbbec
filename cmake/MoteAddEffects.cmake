# mote_add_effects(TARGET FILE... [EMBED] [PACK] [OUTPUT_DIRECTORY DIR])
#
# Compiles each NAME.xml to DIR/NAME.mote before TARGET is built, and again whenever it or anything
# that it reads changes. DIR is relative to the current binary folder, which is the default.
#
# With EMBED, TARGET can also `#include "NAME.mote.h"`, from C or C++. That defines the bytes as
# `mote_effect_NAME`, with `_` for each character of NAME that is not an ASCII letter or digit.
#
# With PACK, each file holds the pixels of its textures, so that the game needs no image loader.
#
# When cross-compiling, set MOTE_EXECUTABLE to a `mote` that runs on the building machine.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

function(mote_add_effects target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EMBED;PACK" "OUTPUT_DIRECTORY" "")
  if(NOT TARGET ${target})
    message(FATAL_ERROR "mote_add_effects: there is no target '${target}'")
  endif()
  if(MOTE_EXECUTABLE)
    set(program "${MOTE_EXECUTABLE}")
  elseif(TARGET mote::mote AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    set(program mote::mote)
  else()
    message(FATAL_ERROR "mote_add_effects: set MOTE_EXECUTABLE to a `mote` that runs on this machine")
  endif()
  get_filename_component(folder "${arg_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(pack "")
  if(arg_PACK)
    set(pack --pack)
  endif()

  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(source "${file}" ABSOLUTE)
    get_filename_component(name "${file}" NAME_WLE)
    set(output "${folder}/${name}.mote")
    set(outputs "${output}")
    set(embed "")
    if(arg_EMBED)
      list(APPEND outputs "${output}.h")
      set(embed --header "${output}.h")
    endif()

    # Two targets may share an effect, but two effects may not share an output.
    get_property(earlier GLOBAL PROPERTY "mote source of ${output}")
    if(NOT earlier)
      string(MD5 tag "${output}")
      string(SUBSTRING "${tag}" 0 8 tag)
      string(MAKE_C_IDENTIFIER "mote_effect_${name}_${tag}" maker)
      add_custom_command(OUTPUT ${outputs}
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
        COMMAND "${program}" compile "${source}" -o "${output}" --depfile "${output}.d" ${embed} ${pack}
        DEPENDS "${source}" "${program}"
        DEPFILE "${output}.d"
        COMMENT "Compiling effect ${name}"
        VERBATIM)
      add_custom_target(${maker} DEPENDS ${outputs})
      set_property(GLOBAL PROPERTY "mote source of ${output}" "${source};${arg_EMBED};${arg_PACK}")
      set_property(GLOBAL PROPERTY "mote maker of ${output}" ${maker})
    elseif(NOT earlier STREQUAL "${source};${arg_EMBED};${arg_PACK}")
      message(FATAL_ERROR
        "mote_add_effects: '${output}' is already made another way; use another OUTPUT_DIRECTORY")
    endif()
    get_property(maker GLOBAL PROPERTY "mote maker of ${output}")
    add_dependencies(${target} ${maker})
  endforeach()

  if(arg_EMBED)
    target_include_directories(${target} PRIVATE "${folder}")
  endif()
endfunction()

cmake_policy(POP)
