mote_add_library(runtime SHIPPED SOURCES
  src/camera.cpp
  src/effects.cpp
  src/frame_builder.cpp
  src/instances.cpp
  src/step.cpp
  src/step_clock.cpp
  src/world.cpp
  src/world_queries.cpp)
target_link_libraries(mote_runtime PUBLIC mote::vm glm::glm)
