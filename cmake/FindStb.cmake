# Finds the stb libraries and makes the target Stb::Stb. Debian has them built. Other systems have only
# the headers, whose code is then compiled here.
find_path(Stb_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
find_library(Stb_LIBRARY stb)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Stb REQUIRED_VARS Stb_INCLUDE_DIR)

if(Stb_FOUND AND NOT TARGET Stb::Stb)
  add_library(Stb::Stb INTERFACE IMPORTED)
  target_include_directories(Stb::Stb INTERFACE "${Stb_INCLUDE_DIR}")
  if(Stb_LIBRARY)
    target_link_libraries(Stb::Stb INTERFACE "${Stb_LIBRARY}")
  else()
    if(NOT TARGET mote_stb)
      file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/stb.cpp" CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
]])
      add_library(mote_stb STATIC "${PROJECT_BINARY_DIR}/stb.cpp")
      target_include_directories(mote_stb SYSTEM PRIVATE "${Stb_INCLUDE_DIR}")
    endif()
    target_link_libraries(Stb::Stb INTERFACE mote_stb)
  endif()
endif()
