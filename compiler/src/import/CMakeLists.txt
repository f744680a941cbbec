# The importers. Only the `mote` program links them, so their libraries never reach a game.
find_package(Stb QUIET)
find_package(TIFF 4.5 QUIET)
if(NOT TARGET mote_images)
  message(STATUS "Building without `mote import`, which needs zlib and stb")
  return()
endif()

add_library(mote_importers STATIC)
mote_configure(mote_importers)
mote_build_quickly(mote_importers)
target_link_libraries(mote_importers PUBLIC mote::compiler mote_images glm::glm
  PRIVATE fmt::fmt pugixml::pugixml Stb::Stb)
target_compile_definitions(mote_importers PUBLIC MOTE_WITH_TIFF=$<BOOL:${TIFF_FOUND}>)
if(TIFF_FOUND)
  target_link_libraries(mote_importers PRIVATE TIFF::TIFF)
else()
  message(STATUS "Building `mote import` without TIFF textures, which need libtiff 4.5")
endif()

# Each group is compiled as one batch.
mote_build_in_batches(mote_importers 0)
set_target_properties(mote_importers PROPERTIES UNITY_BUILD_MODE GROUP)
function(mote_add_importer_sources group)
  target_sources(mote_importers PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
endfunction()

mote_add_importer_sources(shared
  dds.cpp draft.cpp element.cpp file_finder.cpp image.cpp import.cpp
  look.cpp output_folder.cpp session.cpp text.cpp textures.cpp tiff.cpp values.cpp)
mote_add_importer_sources(designer
  designer/appearance.cpp designer/billboard.cpp designer/binary_plist.cpp designer/embedded.cpp
  designer/motion.cpp designer/reader.cpp designer/settings.cpp designer/xml_document.cpp)
mote_add_importer_sources(ogre
  ogre/affectors.cpp ogre/appearance.cpp ogre/births.cpp ogre/color_affectors.cpp ogre/emitter.cpp
  ogre/family.cpp ogre/library.cpp ogre/material.cpp ogre/motion_affectors.cpp ogre/properties.cpp
  ogre/reader.cpp ogre/script.cpp ogre/shapes.cpp)
mote_add_importer_sources(torque
  torque/datablocks.cpp torque/drawing.cpp torque/emission.cpp torque/expression.cpp
  torque/fields.cpp torque/lexer.cpp torque/particle.cpp torque/reader.cpp torque/script.cpp)
