# Finds glslang's libraries, and makes the target Glslang::Glslang. Its own package file will not do:
# Debian's stops the configuration unless its programs are installed too.
find_path(Glslang_INCLUDE_DIR glslang/SPIRV/GlslangToSpv.h)
set(Glslang_LIBRARIES "")
# In the order of linking. Later releases have merged some of them.
foreach(part IN ITEMS SPIRV glslang glslang-default-resource-limits MachineIndependent GenericCodeGen
    OGLCompiler OSDependent SPIRV-Tools-opt SPIRV-Tools)
  find_library(Glslang_${part}_LIBRARY ${part})
  if(Glslang_${part}_LIBRARY)
    list(APPEND Glslang_LIBRARIES "${Glslang_${part}_LIBRARY}")
  endif()
endforeach()
find_package(Threads QUIET)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Glslang REQUIRED_VARS
  Glslang_glslang_LIBRARY Glslang_glslang-default-resource-limits_LIBRARY Glslang_INCLUDE_DIR Threads_FOUND)

if(Glslang_FOUND AND NOT TARGET Glslang::Glslang)
  add_library(Glslang::Glslang INTERFACE IMPORTED GLOBAL)
  set_target_properties(Glslang::Glslang PROPERTIES
    # It has no run-time types, which that sanitizer would link to.
    INTERFACE_COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-sanitize=vptr>
    INTERFACE_INCLUDE_DIRECTORIES "${Glslang_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES "${Glslang_LIBRARIES};Threads::Threads")
endif()
