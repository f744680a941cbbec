// The rows of the ops that give a particle axes of its own, and that keep it in its parent's.
#pragma once

#include "vm/src/program/row_parts.hpp"

namespace mote::vm::rows {

// clang-format off
// As an instruction, it gives the columns of the turn about `axis`.
inline constexpr OpInfo kAxes = {Op::Axes, "Axes", Stage::Axes,
  "Gives each particle [axes of its own](nesting.md#a-particles-axes), for its drawing ops and for its children with `space=\"parent\"`.",
  {compile_time({"scale", T::Vec3, "1", "", "Comes first; negative mirrors"}),
   compile_time({"rotation", T::Vec3, "0", "°", "About X, Y and Z"}),
   compile_time(keyword("order", "xyz", "xyz|zxy", "Of those three turns"), Vary::Constant),
   {"axis", T::Vec3, kUnset, "", "What `angle` then turns it about; by default up"},
   {"angle", T::Float, "0", "°", "Anticlockwise seen from the axis's tip"},
   compile_time({"direction", T::Vec3, kUnset, "", "Where up is then turned to, as a `Mesh`'s is"}),
   compile_time({"offset", T::Vec3, kUnset, "m", "Last, after the parent's axes, shifts the particle along the world's"})},
  {}, {F::Result9}};

inline constexpr OpInfo kHeading = {Op::Heading, "Heading", Stage::Arithmetic,
  "The columns of the matrix that turns Y to `direction`, and Z as near to `up` as it can",
  {{"direction", T::Vec3}, {"up", T::Vec3}}, {}, {F::Result9}};

inline constexpr OpInfo kTransform = {Op::Transform, "Transform", Stage::Arithmetic,
  "The sum of the columns, each times its components of the scale and the vector",
  {{"columns", T::Euler}, {"scale", T::Vec3}, {"vector", T::Vec3}}, {}, {F::Result3}};

inline constexpr OpInfo kPace = {Op::Pace, "Pace", Stage::Arithmetic,
  "(position − start) / dt, or `velocity` if dt is under half a millisecond",
  {}, {F::StartPosition, F::Position, F::Dt, F::Velocity}, {F::Result3}};

inline constexpr OpInfo kFindParent = {Op::FindParent, "FindParent", Stage::Inserted,
  "Finds the particle of that emitter which has `link` in that channel. Gives `link`, or 0 if there is none.",
  {{"emitter", T::Emitter}, {"channel", T::Integer}, {"link"}}, {}, {F::Result},
  Suits::All, SideEffect::Senses};

inline constexpr OpInfo kParentValue = {Op::ParentValue, "ParentValue", Stage::Inserted,
  "`last`, moved `share` of the way to that channel of the particle that was found, if one was.",
  {{"emitter", T::Emitter}, {"channel", T::Integer}, {"link"}, {"last"}, {"share"}}, {}, {F::Result},
  Suits::All, SideEffect::Senses};
// clang-format on

}  // namespace mote::vm::rows
