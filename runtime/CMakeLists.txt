file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/thread_pool[.]cpp$")
mote_add_library(runtime SHIPPED SOURCES ${sources})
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
