// How large the controls are on a dense display.
#pragma once

#include <algorithm>

namespace mote::tools {

struct UiScale {
  float sizes = 1;   // window units for each unit of the layout
  float glyphs = 1;  // pixels for each

  // Windows and X11 count a window and the pointer in pixels, so the layout grows by the display's
  // content scale. macOS and Wayland count in points, so there only the glyphs get finer.
  static UiScale of(float content_scale, int window_width, int framebuffer_width) {
    const float density = static_cast<float>(framebuffer_width) / static_cast<float>(window_width);
    const float glyphs = std::clamp(std::max(content_scale, density), 1.0F, 8.0F);
    return {glyphs / density, glyphs};
  }

  friend bool operator==(const UiScale&, const UiScale&) = default;
};

}  // namespace mote::tools
