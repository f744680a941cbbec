// Arithmetic on sets of axes. Parts that are known to be 0 or 1 cost nothing, so most of it folds
// away. All vectors have the file's up axis.
#pragma once

#include "compiler/src/lower/values/lowering.hpp"

namespace mote::compiler {

// Each axis is a unit vector times a length, which may be negative.
struct Axes {
  Values turn = {constant(1), constant(0), constant(0), constant(0), constant(1),
                 constant(0), constant(0), constant(0), constant(1)};  // the three unit vectors
  Values scale = filled(3, 1);
  bool stretched = false;  // the lengths may differ, or be negative
  bool sheared = false;    // the vectors may not be at right angles

  [[nodiscard]] Values axis(std::size_t index) const {
    return {turn[3 * index], turn[3 * index + 1], turn[3 * index + 2]};
  }
};

bool is_known(const Builder& builder, const Values& values);
// With each part that is known as a constant.
Values settled(const Builder& builder, Values values);
// a × b, for each of `a`. A single `b` serves them all.
Values product(Builder& builder, const Values& a, const Values& b);
Values sum(Builder& builder, const Values& a, const Values& b);
Values cross(Builder& builder, const Values& a, const Values& b);
// `vector`, or `last` if `tested` has all but vanished.
Values unless_vanished(Builder& builder, const Values& tested, const Values& vector,
                       const Values& last);
// A vector in those axes, in the axes that they are given in; and back. An axis of no length gives
// 0.
Values through(Builder& builder, const Axes& axes, const Values& vector);
Values back_through(Builder& builder, const Axes& axes, const Values& vector);
// The same as `through`, without the lengths.
Values turned_by(Builder& builder, const Axes& axes, const Values& vector);
// `inner` is given in `outer`.
Axes compose(Builder& builder, const Axes& outer, const Axes& inner);
// No vector grows by more than this on its way through.
Value most_stretch(Builder& builder, const Axes& axes);

enum class EulerOrder : std::uint8_t { Xyz, Zxy };
Axes euler_turn(Builder& builder, const Values& degrees, EulerOrder order);
Axes turn_about(Builder& builder, const Values& axis, Value degrees);
// As a Mesh's `direction` and `up` turn it.
Axes heading_turn(const Lowering& effect, Builder& builder, const Values& direction,
                  const Values& up);

}  // namespace mote::compiler
