find_package(Iconv REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(tinyobjloader CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
mote_add_library(compiler SOURCES ${sources})
target_link_libraries(mote_compiler PUBLIC mote::vm
  PRIVATE fmt::fmt glm::glm Iconv::Iconv pugixml::pugixml tinyobjloader::tinyobjloader)
# Only headers, so an installation does not need it.
find_path(MOTE_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(mote_compiler SYSTEM PRIVATE "${MOTE_UTFCPP_INCLUDE_DIR}")
mote_build_quickly(mote_compiler)
mote_build_by_folder(mote_compiler 2)

set(templates_file "${CMAKE_CURRENT_SOURCE_DIR}/src/syntax/builtin_templates.xml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${templates_file}")
file(READ "${templates_file}" templates)
configure_file(src/syntax/builtin_templates.cpp.in builtin_templates.cpp @ONLY)
target_sources(mote_compiler PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/builtin_templates.cpp")
