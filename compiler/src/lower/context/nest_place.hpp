// Where a nested file is.
#pragma once

#include "compiler/src/lower/context/axes.hpp"

namespace mote::compiler {

// In the instance's axes and metres. By default it is the instance's own place.
struct NestPlace {
  Values offset = filled(3, 0);
  Axes turn;  // of unit lengths
  Value scale = constant(1);
  // It is in a firing, which the instance does not move: `offset` is as a world emitter stores
  // positions, and `turn` is in the world's axes.
  bool in_world = false;
  Values velocity = filled(3, 0);     // what a firing's particles inherit, as that is stored
  Values fixed_point = filled(3, 0);  // of the file: an AttachPoint that `offset` is at

  [[nodiscard]] bool is_turned() const { return turn.turn != Axes().turn; }
  [[nodiscard]] bool is_constant() const;

  // From the file's metres to the instance's, and back.
  [[nodiscard]] Values scaled(Builder& builder, const Values& own) const;
  [[nodiscard]] Values unscaled(Builder& builder, const Values& outer) const;
  // The same for its axes.
  [[nodiscard]] Values turned(Builder& builder, const Values& own) const;
  [[nodiscard]] Values turned_back(Builder& builder, const Values& outer) const;

  [[nodiscard]] Values outer_point(Builder& builder, const Values& own) const;
  // The place of `inner`, which is given in this one.
  [[nodiscard]] NestPlace holding(Builder& builder, const NestPlace& inner) const;
};

}  // namespace mote::compiler
