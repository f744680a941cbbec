// Plays the game from lines of text, in steps of 1/60 s, and answers each with a line of its state.
//
//     turn RIGHT UP    in degrees
//     walk SECONDS     forward
//     wait SECONDS
//     throw
//     cast
//     shot FILE        draws the game, and saves the window's pixels as a PPM
#pragma once

#include <iosfwd>

#include "game.hpp"
#include "painter.hpp"

namespace game {

// Throws on a line that it does not know.
void play_script(std::istream& in, std::ostream& out, Game& game, Painter& painter,
                 glm::ivec2 size);

}  // namespace game
