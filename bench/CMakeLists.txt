add_executable(mote_bench contenders.cpp fused_fountain.cpp main.cpp report.cpp)
mote_configure(mote_bench)
mote_use_highway(mote_bench)
target_link_libraries(mote_bench PRIVATE mote_tools benchmark::benchmark)
target_compile_definitions(mote_bench PRIVATE MOTE_WORKLOADS="${CMAKE_CURRENT_SOURCE_DIR}/workloads")

# The peers are optional.
find_path(MOTE_OGRE_INCLUDE_DIR Ogre.h PATH_SUFFIXES OGRE)
find_library(MOTE_OGRE_LIBRARY OgreMain)
find_file(MOTE_OGRE_PLUGIN Plugin_ParticleFX.so
  PATH_SUFFIXES "../lib/${CMAKE_LIBRARY_ARCHITECTURE}/OGRE" ../lib/OGRE ../lib64/OGRE)
if(MOTE_OGRE_INCLUDE_DIR AND MOTE_OGRE_LIBRARY AND MOTE_OGRE_PLUGIN)
  target_sources(mote_bench PRIVATE ogre_fountain.cpp)
  target_include_directories(mote_bench SYSTEM PRIVATE "${MOTE_OGRE_INCLUDE_DIR}")
  target_link_libraries(mote_bench PRIVATE "${MOTE_OGRE_LIBRARY}")
  set_source_files_properties(main.cpp ogre_fountain.cpp PROPERTIES
    COMPILE_DEFINITIONS MOTE_OGRE_PLUGIN="${MOTE_OGRE_PLUGIN}")
endif()

find_package(OpenSceneGraph QUIET COMPONENTS osgParticle osgUtil)
if(OPENSCENEGRAPH_FOUND)
  target_sources(mote_bench PRIVATE osg_fountain.cpp)
  target_include_directories(mote_bench SYSTEM PRIVATE ${OPENSCENEGRAPH_INCLUDE_DIRS})
  target_link_libraries(mote_bench PRIVATE ${OPENSCENEGRAPH_LIBRARIES})
  set_property(SOURCE main.cpp APPEND PROPERTY COMPILE_DEFINITIONS MOTE_WITH_OSG)
endif()
