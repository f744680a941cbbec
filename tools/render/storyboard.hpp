// Which moments of an effect `mote render` draws, and how it lays them out.
#pragma once

#include <glm/vec2.hpp>

#include "tools/render/picture.hpp"

namespace mote::tools {

enum class Layout : std::uint8_t { Still, Sheet, Flipbook, Gif, Webp };

struct Format {
  Layout layout = Layout::Still;
  glm::ivec2 size{0};  // of one frame
  glm::ivec2 grid{1};  // columns and rows
  int cells = 1;       // of the grid, that hold a frame

  [[nodiscard]] bool is_animation() const {
    return layout == Layout::Gif || layout == Layout::Webp;
  }
};

// Throws BadUsage, also for options that do not go with the layout.
Format choose_format(const PictureOptions& options);

// Frames are evenly spaced. The first is one space after the start, and the last is at the end.
struct Storyboard {
  double fps = 60;  // steps a second; raised where needed, so that each frame falls on a step
  std::uint64_t skipped_steps = 0;
  std::uint64_t steps_per_frame = 0;
  int frames = 1;
  int overlap = 0;  // further frames, which are faded into the first ones to close a loop

  [[nodiscard]] int shots() const { return frames + overlap; }
  [[nodiscard]] std::uint64_t step_of(int shot) const {
    return skipped_steps + steps_per_frame * (shot + 1);
  }
  [[nodiscard]] double time_of(int shot) const { return static_cast<double>(step_of(shot)) / fps; }
  [[nodiscard]] double frame_seconds() const { return static_cast<double>(steps_per_frame) / fps; }
};

// `end` stands for --time. Throws BadUsage.
Storyboard plan_storyboard(const PictureOptions& options, const Format& format, double end);

}  // namespace mote::tools
