// Animated files, which loop for ever.
#pragma once

#include <cmath>
#include <span>
#include <string>

#include "tools/common/progress.hpp"
#include "tools/pictures/image.hpp"

namespace mote::tools {

inline constexpr bool kHasWebp = MOTE_HAS_WEBP != 0;

struct Animation {
  // In whole ticks. Times are rounded, and not lengths, so that the whole lasts as long as it
  // should.
  [[nodiscard]] int start_of(std::size_t frame, int ticks_a_second) const {
    return static_cast<int>(
        std::lround(ticks_a_second * frame_seconds * static_cast<double>(frame)));
  }

  std::span<const Image> frames;  // at least one, and all of one size
  double frame_seconds = 0;
};

// Each returns the file's bytes, or throws BadInput. It is defined only if its constant is true.

// Opaque, in 255 colours for the whole animation.
std::string encode_gif(const Animation& animation, Progress& progress);
// `quality` is from 0 to 100, which is lossless.
std::string encode_webp(const Animation& animation, int quality, Progress& progress);

}  // namespace mote::tools
