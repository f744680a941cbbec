# It needs only the runtime, so that it builds for platforms that lack the compiler's libraries.
add_executable(mote_check_hashes check_hashes.cpp)
mote_configure(mote_check_hashes)
target_link_libraries(mote_check_hashes PRIVATE mote::runtime)
