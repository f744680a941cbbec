# The image decoder, for `mote import`, `mote render` and `mote compile --pack`. It never reaches a game.
find_package(GIF 5.1 QUIET)
find_package(JPEG QUIET)
find_package(Stb QUIET)
find_package(ZLIB QUIET)
find_path(MOTE_EXIF_INCLUDE_DIR libexif/exif-data.h)
find_library(MOTE_EXIF_LIBRARY exif)
find_path(MOTE_SPNG_INCLUDE_DIR spng.h)
find_library(MOTE_SPNG_LIBRARY spng)
if(NOT (GIF_FOUND AND JPEG_FOUND AND Stb_FOUND AND ZLIB_FOUND AND MOTE_EXIF_INCLUDE_DIR AND MOTE_EXIF_LIBRARY
        AND MOTE_SPNG_INCLUDE_DIR AND MOTE_SPNG_LIBRARY))
  message(STATUS "Building without images, which need giflib, libexif, libjpeg, libspng, stb and zlib")
  return()
endif()

add_library(mote_images STATIC
  alpha.cpp bc7.cpp blocks.cpp codecs.cpp dds.cpp decoder.cpp image_data.cpp inflater.cpp orientation.cpp
  tga.cpp)
mote_configure(mote_images)
mote_build_in_batches(mote_images 0)  # all in one
target_include_directories(mote_images SYSTEM PRIVATE "${MOTE_EXIF_INCLUDE_DIR}" "${MOTE_SPNG_INCLUDE_DIR}")
target_link_libraries(mote_images PUBLIC ZLIB::ZLIB
  PRIVATE fmt::fmt GIF::GIF JPEG::JPEG Stb::Stb "${MOTE_EXIF_LIBRARY}" "${MOTE_SPNG_LIBRARY}")
