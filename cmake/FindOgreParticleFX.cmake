# Finds OGRE 1.12 with its particle plug-in, which a benchmark and some tests compare Mote with.
# The target Ogre::ParticleFX defines MOTE_OGRE_PLUGIN as the path to load the plug-in from.
find_path(MOTE_OGRE_INCLUDE_DIR Ogre.h PATH_SUFFIXES OGRE)
find_library(MOTE_OGRE_LIBRARY OgreMain)
find_file(MOTE_OGRE_PLUGIN Plugin_ParticleFX.so
  PATH_SUFFIXES "../lib/${CMAKE_LIBRARY_ARCHITECTURE}/OGRE" ../lib/OGRE ../lib64/OGRE)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OgreParticleFX
  REQUIRED_VARS MOTE_OGRE_LIBRARY MOTE_OGRE_INCLUDE_DIR MOTE_OGRE_PLUGIN)

if(OgreParticleFX_FOUND AND NOT TARGET Ogre::ParticleFX)
  add_library(Ogre::ParticleFX UNKNOWN IMPORTED)
  set_target_properties(Ogre::ParticleFX PROPERTIES
    IMPORTED_LOCATION "${MOTE_OGRE_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${MOTE_OGRE_INCLUDE_DIR}"
    INTERFACE_COMPILE_DEFINITIONS MOTE_OGRE_PLUGIN="${MOTE_OGRE_PLUGIN}")
endif()
