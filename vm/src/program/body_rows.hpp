// The rows of the ops that draw one record for each particle.
#pragma once

#include "vm/src/program/row_parts.hpp"

namespace mote::vm::rows {

inline constexpr Attribute kAspect = {
    "aspect", T::Float, "1", "",
    "Width / height; `size` is the width. Negative mirrors it left to right"};
inline constexpr Attribute kOwnWidth = compile_time(
    {"width", T::Float, kUnset, "m", "By default the particle's size"}, Vary::Particle);
inline constexpr Attribute kPivot = {
    "pivot", T::Vec2, "0", "",
    "The point that is at the particle and that it turns about; `0 -0.5` is the bottom edge"};

// clang-format off
inline constexpr OpInfo kBillboard =
  {Op::Billboard, "Billboard", Stage::Draw, "Draws each particle as a rectangle that faces the camera.",
   {kAspect, kPivot,
    added_in(2, {"upright", T::Bool, "false", "", "It faces the eye's position, and does not roll with the head", Vary::Constant}),
    kOwnWidth, kRoll},
   {MOTE_PAINT, F::Position, F::Size, F::Rotation, F::Plain}, {}, Suits::Moving, SideEffect::Draws, "values"};

inline constexpr OpInfo kSprite =
  {Op::Sprite, "Sprite", Stage::Draw, "Draws each particle as a rectangle with a direction of its own.",
   {kAspect, kPivot,
    {"normal", T::Vec3, kUnset, "", "The way that it faces. By default up, or with `up` given, as nearly at the camera as it can"},
    {"up", T::Vec3, kUnset, "", "Where the image's top points, before `rotation`"},
    kOwnWidth, kRoll},
   {MOTE_PAINT, F::Position, F::Size, F::Rotation}, {}, Suits::Moving, SideEffect::Draws, "values"};

inline constexpr OpInfo kStreak =
  {Op::Streak, "Streak", Stage::Draw, "Draws each particle stretched back along its path, with the image's top at the head.",
   {kAspect, kPivot,
    {"stretch", T::Float, "0.05", "s", "It is longer by the distance covered in this time, or since birth"},
    {"direction", T::Vec3, kUnset, "", "By default the velocity's"}},
   {MOTE_PAINT, F::Position, F::Size, F::Velocity, F::Age}, {}, Suits::Moving, SideEffect::Draws, "values"};

inline constexpr OpInfo kMesh =
  {Op::Mesh, "Mesh", Stage::Draw, "Draws each particle as a mesh, scaled by its size.",
   {{"mesh", T::Table, kRequired, "", "An OBJ or glTF file, which is compiled in, or `builtin:` and `cube`, `sphere`, `hemisphere`, `cylinder`, `cone`, `plane`, `rock` or `figure`", Vary::Constant},
    {"scale", T::Vec3, "1", "", "Along the mesh's own axes; negative mirrors"},
    {"orientation", T::Euler, "0", "°", "About X, then Y, then Z"},
    {"axis", T::Vec3, kUnset, "", "What `rotation` then turns it about; by default up"},
    {"direction", T::Vec3, kUnset, "", "Where up is then turned to, such as `velocity`"},
    added_in(2, {"up", T::Vec3, kUnset, "", "With `direction`: where the mesh's +Z (−Y if Z is up) then faces, as nearly as it can; by default up. 0 takes the shortest turn"}),
    added_in(2, {"faceCamera", T::Bool, "false", "", "Its +Z faces the camera, as a Billboard does. With `direction`, it turns about that to face it", Vary::Constant}),
    kRoll,
    compile_time({"twoSided", T::Bool, "false", "", "Draws the triangles that face away too"}, Vary::Constant)},
   {MOTE_PAINT, F::Position, F::Size, F::Rotation, F::Colored}, {}, Suits::Moving, SideEffect::Draws, "values"};

inline constexpr OpInfo kDecal =
  {Op::Decal, "Decal", Stage::Draw, "Projects each particle's image on the opaque scene.",
   {kAspect, kPivot,
    {"normal", T::Vec3, kUnset, "", "The way that it faces; by default up"},
    {"up", T::Vec3, kUnset, "", "Where the image's top points, before `rotation`"},
    {"depth", T::Float, "0.5", "m", "How far it reaches along `normal`, each way"}},
   {MOTE_PAINT, F::Position, F::Size, F::Rotation}, {}, Suits::Moving, SideEffect::Draws, "values"};
// clang-format on

}  // namespace mote::vm::rows
