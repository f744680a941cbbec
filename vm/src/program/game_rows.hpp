// The rows of the ops by which an effect and its game speak to each other, and of Field.
#pragma once

#include "vm/src/program/row_parts.hpp"

namespace mote::vm::rows {

// clang-format off
inline constexpr OpInfo kEvent =
  {Op::Event, "Event", Stage::Event, "Tells the game where and when something happens to a particle.",
   {compile_time({"name", T::Text, kRequired, "", "Letters, digits and `_`. Several may share one"}, Vary::Constant),
    keyword("on", kUnset, "birth|death|collide|test", "It may be left out if `test` is given"),
    compile_time({"test", T::Bool, kUnset, "", "For `on=\"test\"`, the moment is when this comes true. For the others, it must hold then"}),
    {"value", T::Float, "0", "", "Handed to the game"}},
   {F::Topic, F::Happened, F::Remaining, F::Dt, F::Id, F::Position, F::Velocity, F::Normal}, {}, Suits::All, SideEffect::Emits};

inline constexpr OpInfo kReceive =
  {Op::Receive, "Receive", Stage::Births, "Takes births from the game, which may also give the first values of its Attributes.",
   {compile_time({"inherit", T::Float, "1", "", "Share of the velocity that the game gives, which is `parent.velocity`"}, Vary::Instance)},
   {}, {}, Suits::All, SideEffect::Counts};

inline constexpr OpInfo kTriggeredBurst =
  {Op::TriggeredBurst, "TriggeredBurst", Stage::Inserted, "A Burst that starts at each firing of a trigger.",
   {{"count"}, {.name = "time", .vary = Vary::Constant}, {.name = "cycles", .vary = Vary::Constant},
    {.name = "interval", .vary = Vary::Constant}},
   // The second counter is of the firings.
   {F::Topic, F::Salt, F::Counter, F::Counter}, {}, Suits::All, SideEffect::Counts};

inline constexpr OpInfo kSince =
  {Op::Since, "Since", Stage::Arithmetic, "(time + low) − (fired + firedLow) − before, but at least 0",
   {{"time"}, {"low"}, {"fired"}, {"firedLow"}, {"before"}}, {}, {F::Result}};

inline constexpr OpInfo kShapePoint =
  {Op::ShapePoint, "ShapePoint", Stage::Inserted, "A random point of the game's Shape with its normal and velocity, Y up; then 0 if there is none, or else 1.",
   {{"before"}}, {F::Topic, F::Key, F::Salt}, {F::Position, F::Direction, F::Velocity, F::Result}, Suits::All, SideEffect::Senses};

inline constexpr OpInfo kWind =
  {Op::Wind, "Wind", Stage::Inserted, "The world's wind at a stored position.",
   {{"point", T::Vec3}}, {}, {F::Result3}, Suits::All, SideEffect::Senses};

inline constexpr OpInfo kForceWorld =
  {Op::ForceWorld, "ForceWorld", Stage::Force, "Acceleration by the game's force volumes.",
   {{"amount", T::Float, "1", "", "Multiplies it; less for what is heavy"}},
   {F::Position, F::Force}, {F::Force}, Suits::Moving, SideEffect::Senses};

inline constexpr OpInfo kField =
  {Op::Field, "Field", Stage::Arithmetic, "The vector of a grid, between the centres of its cells; the grid fills the cube from 0 to 1",
   {{"grid", T::Table}, {"repeats", T::Integer}, {"point", T::Vec3}}, {}, {F::Result3}};
// clang-format on

}  // namespace mote::vm::rows
