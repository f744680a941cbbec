mote_add_library(runtime SHIPPED SOURCES
  src/camera.cpp
  src/catch_up.cpp
  src/crowd.cpp
  src/effects.cpp
  src/frame/builder.cpp
  src/frame/depth_sort.cpp
  src/frame/draw_stream.cpp
  src/frame/filler.cpp
  src/frame/frame.cpp
  src/frame/gather.cpp
  src/frame/interleaving.cpp
  src/frame/items.cpp
  src/frame/lights.cpp
  src/frame/view_volume.cpp
  src/frame/writer.cpp
  src/instances.cpp
  src/memory_block.cpp
  src/poses.cpp
  src/reload.cpp
  src/scenery/border.cpp
  src/scenery/colliders.cpp
  src/scenery/rooms.cpp
  src/scenery/views.cpp
  src/segments.cpp
  src/sleep.cpp
  src/snapshot/restore.cpp
  src/snapshot/save.cpp
  src/step/admission.cpp
  src/step/birth_scheduler.cpp
  src/step/clock.cpp
  src/step/job_merger.cpp
  src/step/sources.cpp
  src/step/step.cpp
  src/step/update.cpp
  src/textures/builtin_flipbooks.cpp
  src/textures/builtin_images.cpp
  src/textures/tiling_noise.cpp
  src/timeline.cpp
  src/warnings.cpp
  src/workers.cpp
  src/world.cpp
  src/world_instances.cpp
  src/world_params.cpp
  src/world_queries.cpp
  src/world_scenery.cpp)
target_link_libraries(mote_runtime PUBLIC mote::vm glm::glm)
mote_use_highway(mote_runtime)
mote_always_optimize(mote_runtime)
set_source_files_properties(src/frame/depth_sort.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-funroll-loops>)

find_package(Threads)
if(Threads_FOUND)
  mote_add_library(threads SOURCES src/thread_pool.cpp)  # it catches what std::thread throws
  target_link_libraries(mote_threads PUBLIC Threads::Threads)
endif()
