# WebP is built where its library is found. Elsewhere `mote render` names the package to install.
find_path(MOTE_WEBP_INCLUDE_DIR webp/mux.h)
find_library(MOTE_WEBP_LIBRARY webp)
find_library(MOTE_WEBP_MUX_LIBRARY webpmux)

set(has_webp OFF)
if(MOTE_WEBP_INCLUDE_DIR AND MOTE_WEBP_LIBRARY AND MOTE_WEBP_MUX_LIBRARY)
  set(has_webp ON)
  target_sources(mote_tools PRIVATE pictures/webp.cpp)
  target_include_directories(mote_tools SYSTEM PUBLIC "${MOTE_WEBP_INCLUDE_DIR}")
  target_link_libraries(mote_tools PUBLIC "${MOTE_WEBP_MUX_LIBRARY}" "${MOTE_WEBP_LIBRARY}")
endif()
target_compile_definitions(mote_tools PUBLIC MOTE_HAS_WEBP=$<BOOL:${has_webp}>)
