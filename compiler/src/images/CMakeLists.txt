# The image decoder, for `mote import` and `mote render`. It never reaches a game.
find_package(ZLIB QUIET)
find_package(Stb QUIET)
if(NOT ZLIB_FOUND OR NOT Stb_FOUND)
  return()
endif()

add_library(mote_images STATIC decoder.cpp image_data.cpp inflater.cpp)
mote_configure(mote_images)
mote_build_in_batches(mote_images 8)
target_link_libraries(mote_images PUBLIC ZLIB::ZLIB PRIVATE fmt::fmt Stb::Stb)
