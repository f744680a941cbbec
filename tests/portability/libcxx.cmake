# Debian's C++ libraries are built for libstdc++. This builds the two whose interfaces show it from their
# headers, and does without three more. It also does without stb's library, as other systems must.
file(CONFIGURE OUTPUT libraries.cpp CONTENT [[
#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>
]])
add_library(tinyobjloader STATIC "${PROJECT_BINARY_DIR}/libraries.cpp")
add_library(tinyobjloader::tinyobjloader ALIAS tinyobjloader)
add_library(fmt::fmt INTERFACE IMPORTED GLOBAL)
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
foreach(package IN ITEMS fmt tinyobjloader)
  file(TOUCH "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake")
endforeach()
foreach(package IN ITEMS TinyGLTF GTest Glslang)
  set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON)
endforeach()
set(Stb_LIBRARY "" CACHE FILEPATH "")
