// The rows of the ops that draw strips.
#pragma once

#include "vm/src/program/row_parts.hpp"

namespace mote::vm::rows {

inline constexpr Attribute kWidth = {"width", T::Float, kUnset, "m",
                                     "By default the particle's size"};
inline constexpr Attribute kRepeat = {
    "repeat", T::Float, kUnset, "",
    "Times that the image runs along it, left to right. 0 stretches its "
    "middle column. By default 1, or 0 for a built-in texture"};
inline constexpr Attribute kScroll = {"scroll", T::Float, "0", "",
                                      "Added to the texture coordinate along it"};

// clang-format off
inline constexpr OpInfo kRibbon =
  {Op::Ribbon, "Ribbon", Stage::Draw, "Draws a strip through one instance's particles, in order of birth.",
   {kWidth, kRepeat, kScroll,
    {"strand", T::Float, "0", "", "The strip breaks between particles that differ in this, and at a teleport"}},
   {MOTE_PAINT, F::Position, F::Along}, {}, Suits::Moving, SideEffect::Draws, "values"};

inline constexpr OpInfo kTrail =
  {Op::Trail, "Trail", Stage::Draw, "Draws a strip along each particle's recent path.",
   {kWidth, kRepeat, kScroll,
    {"duration", T::Float, "0.5", "s", "How far back it goes", Vary::Constant},
    compile_time({"segments", T::Float, "8", "", "From 1 to 32; each stores 12 bytes a particle"}, Vary::Constant),
    {"taper", T::Float, "1", "", "The share of the width that is lost by the tail"},
    {"tailColor", T::Color, "1 1 1 0", "", "A factor on the colour at the tail"}},
   {MOTE_PAINT, F::Position, F::Age}, {}, Suits::Moving, SideEffect::Draws, "points"};

inline constexpr OpInfo kBeam =
  {Op::Beam, "Beam", Stage::Draw, "Draws each particle as a bolt between two points. An emitter's beams share their random path.",
   {kWidth, kRepeat, kScroll,
    {"from", T::Point, "0", "m", "One end"},
    {"to", T::Point, kRequired, "m", "The other end"},
    {"segments", T::Float, "1", "", "Straight pieces, from 1 to 256", Vary::Constant},
    {"sheets", T::Float, "1", "", "From 1 to 8, turned about its length. They sum to the particle's colour", Vary::Constant},
    {"forks", T::Float, "0", "", "Branches, from 0 to 16", Vary::Constant},
    {"jitter", T::Float, "0", "m", "How far each joint may stray from the straight line"},
    {"jitterRate", T::Float, "0", "1/s", "Times a second that the joints and forks stray anew"},
    {"taper", T::Float, "0", "", "The share of the width that is lost by `to`"},
    {"forkLength", T::Float, "0.3", "", "The longest fork, as a share of the beam"}},
   {MOTE_PAINT, F::Key, F::Salt, F::Age}, {}, Suits::All, SideEffect::Draws, "values"};
// clang-format on

}  // namespace mote::vm::rows
