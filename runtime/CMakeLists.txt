mote_add_library(runtime SHIPPED SOURCES
  src/api/world.cpp
  src/api/world_instances.cpp
  src/api/world_params.cpp
  src/api/world_queries.cpp
  src/api/world_scenery.cpp
  src/base/camera.cpp
  src/base/memory_block.cpp
  src/base/workers.cpp
  src/frame/arena.cpp
  src/frame/blank.cpp
  src/frame/builder.cpp
  src/frame/depth_sort.cpp
  src/frame/draw_stream.cpp
  src/frame/filler.cpp
  src/frame/frame.cpp
  src/frame/gather.cpp
  src/frame/interleaving.cpp
  src/frame/items.cpp
  src/frame/lights.cpp
  src/frame/shortage.cpp
  src/frame/view_volume.cpp
  src/frame/writer.cpp
  src/scenery/border.cpp
  src/scenery/colliders.cpp
  src/scenery/rooms.cpp
  src/scenery/views.cpp
  src/snapshot/restore.cpp
  src/snapshot/save.cpp
  src/snapshot/saved_effects.cpp
  src/state/afterimages.cpp
  src/state/reports.cpp
  src/step/admission.cpp
  src/step/birth_scheduler.cpp
  src/step/clock.cpp
  src/step/far_particles.cpp
  src/step/flashes.cpp
  src/step/job_merger.cpp
  src/step/sources.cpp
  src/step/step.cpp
  src/step/update.cpp
  src/storage/cohorts.cpp
  src/storage/crowd.cpp
  src/storage/effects.cpp
  src/storage/instances.cpp
  src/storage/poses.cpp
  src/textures/builtin_flipbooks.cpp
  src/textures/builtin_images.cpp
  src/textures/tiling_noise.cpp
  src/time/catch_up.cpp
  src/time/reload.cpp
  src/time/rewind.cpp
  src/time/sleep.cpp
  src/time/timeline.cpp)
target_link_libraries(mote_runtime PUBLIC mote::vm glm::glm)
mote_use_highway(mote_runtime)
mote_always_optimize(mote_runtime)
mote_build_by_folder(mote_runtime 2)
set_source_files_properties(src/frame/depth_sort.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-funroll-loops>)

find_package(Threads)
if(Threads_FOUND)
  mote_add_library(threads SOURCES src/base/thread_pool.cpp)  # it catches what std::thread throws
  target_link_libraries(mote_threads PUBLIC Threads::Threads)
endif()
