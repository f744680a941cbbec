mote_add_library(runtime SHIPPED SOURCES
  src/camera.cpp
  src/effects.cpp
  src/frame/builder.cpp
  src/frame/depth_sort.cpp
  src/frame/interleaving.cpp
  src/frame/layers.cpp
  src/frame/view_volume.cpp
  src/frame/writer.cpp
  src/instances.cpp
  src/step.cpp
  src/step_clock.cpp
  src/world.cpp
  src/world_queries.cpp)
target_link_libraries(mote_runtime PUBLIC mote::vm glm::glm)
target_link_libraries(mote_runtime PRIVATE hwy::hwy)
set_source_files_properties(src/frame/depth_sort.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-funroll-loops>)
