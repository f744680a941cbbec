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
inline constexpr Attribute kStripNormal = added_in(2,
  {"normal", T::Vec3, kUnset, "", "It lies at right angles to this. By default it faces the camera"});
inline constexpr Attribute kSmooth = added_in(2,
  {"smooth", T::Float, "1", "", "Pieces of spline from each joint to the next, from 1 to 16", Vary::Constant});
inline constexpr Attribute kRepeatEvery = added_in(2,
  {"repeatEvery", T::Float, kUnset, "m", "Instead of `repeat`: the length of each repeat of the image, from the head"});

inline constexpr OpInfo kRibbon =
  {Op::Ribbon, "Ribbon", Stage::Draw, "Draws a strip through one instance's particles, in order of birth.",
   {kWidth, kRepeat, kScroll,
    {"strand", T::Float, "0", "", "Those that agree in this make a strip of their own. A teleport breaks each"},
    kStripNormal,
    added_in(2, {"from", T::Point, kUnset, "m", "With `to`, instead of `width`: one edge of a sheet, as of each particle's birth"}),
    added_in(2, {"to", T::Point, kUnset, "m", "The other edge, which has the image's top"}),
    kSmooth, kRepeatEvery,
    added_in(2, {"taper", T::Vec2, "0", "", "The shares of the width that are lost from the middle to the head, and to the tail"}),
    added_in(2, {"byJoint", T::Bool, "false", "", "Each segment counts as a metre long, for the image, `taper` and `along`", Vary::Constant}),
    compile_time({"axis", T::Vec3, kUnset, "", "A sheet's line turns about this, through the particle, to face the camera"})},
   {MOTE_PAINT, F::Position, F::Along, F::Teleports, F::Form}, {}, Suits::Moving, SideEffect::Draws, "values"};

inline constexpr OpInfo kTrail =
  {Op::Trail, "Trail", Stage::Draw, "Draws a strip along each particle's recent path.",
   {kWidth, kRepeat, kScroll,
    {"duration", T::Float, "0.5", "s", "How far back it goes", Vary::Constant},
    compile_time({"segments", T::Float, "8", "", "From 1 to 32; each stores 12 bytes a particle"}, Vary::Constant),
    {"taper", T::Float, "1", "", "The share of the width that is lost by the tail"},
    {"tailColor", T::Color, "1 1 1 0", "", "A factor on the colour at the tail"},
    kStripNormal, kSmooth, kRepeatEvery,
    added_in(2, {"lingers", T::Bool, "true", "", "Once its particle has died, it runs out over its `duration`", Vary::Constant}),
    compile_time(keyword("head", kUnset, "round|flat",
      "By default `round`, which reaches half its width ahead, unless `repeat` fits the image to its length"), Vary::Constant)},
   {MOTE_PAINT, F::Position, F::Age, F::End, F::Cap, F::Corners}, {}, Suits::Moving, SideEffect::Draws, "points"};

inline constexpr OpInfo kBentTrailPoint =
  {Op::BentTrailPoint, "BentTrailPoint", Stage::Inserted,
   "As TrailPoint, for a particle that was at `corner` when `time` of its step had passed.",
   {{"slot"}, {"slots"}, {"interval"}, {"point", T::Vec3}, {"time"}, {"corner", T::Vec3}},
   {F::AgeBefore, F::Age, F::StartPosition, F::Position}, {F::Result3}};

inline constexpr OpInfo kRing =
  {Op::Ring, "Ring", Stage::Draw, "Draws each particle as the band between two circles: a ring, disc, cone, cylinder or arc. `size` is the outer one's diameter.",
   {{"segments", T::Float, "32", "", "Straight pieces, from 1 to 256", Vary::Constant},
    {"innerRadius", T::Float, kUnset, "m", "Of the circle that has the image's top; by default a quarter of the size"},
    {"height", T::Float, "0", "m", "Of the inner circle, along `normal`"},
    {"outerHeight", T::Float, "0", "m", "Of the outer one"},
    {"arc", T::Float, "360", "°", "Anticlockwise from `up`; negative goes clockwise"},
    {"arcFade", T::Vec2, "0", "°", "Over which it fades in at its start, and out at its end"},
    {"aspect", T::Float, "1", "", "Width / height of the circles"},
    {"normal", T::Vec3, kUnset, "", "Its axis. By default up, or with `up` given, as nearly at the camera as it can"},
    {"up", T::Vec3, kUnset, "", "Where it starts, before `rotation`"},
    {"faceCamera", T::Bool, "false", "", "Instead of `normal` and `up`: it is turned as a Billboard is", Vary::Constant},
    {"innerColor", T::Color, "1 1 1 1", "", "A factor on the colour at the inner circle"},
    {"outerColor", T::Color, "1 1 1 1", "", "And at the outer one"},
    kRepeat, kScroll,
    compile_time({"radius", T::Float, kUnset, "m", "Of the outer circle; by default half the size"}, Vary::Particle),
    kRoll},
   {MOTE_PAINT, F::Position, F::Size, F::Rotation}, {}, Suits::Moving, SideEffect::Draws, "values"};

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
