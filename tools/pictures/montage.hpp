// Combining pictures. All have straight alpha.
#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <string>

#include "tools/pictures/image.hpp"

namespace mote::tools {

// Averages each square of `factor` × `factor` pixels, which must divide both sides.
Image shrink(const Image& image, int factor);

// From all `from` at 0 to all `to` at 1. They must be of one size.
Image cross_fade(const Image& from, const Image& to, float share);

// Gives clear pixels the colour of their neighbours, or else the picture's mean, so that a GPU's
// filtering leaves no dark fringe.
void bleed_colors(Image& image);

// Writes ASCII text in the top left corner, in white with a black edge.
void add_caption(Image& image, std::string text);

// Draws a grey line along the right and bottom edges.
void add_border(Image& image);

// Frames of one size, along rows from the top left. Cells that are left over are clear.
Image arrange(std::span<const Image> frames, glm::ivec2 grid);

}  // namespace mote::tools
