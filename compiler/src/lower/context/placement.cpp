#include "compiler/src/lower/context/placement.hpp"

#include <algorithm>

namespace mote::compiler {

Values Placement::moving(vm::StepValue x, std::size_t offset) const {
  Values at_end = step_vector(effect_, builder_, x, offset);
  if (!before_end_) return at_end;
  const Values rate = step_vector(effect_, builder_, x, offset + 3);
  return builder_.each(Op::Sub, {at_end, builder_.each(Op::Mul, {rate, {*before_end_}})});
}

Values Placement::turn(Op op, const Values& vector) const {
  if (std::ranges::all_of(vector, [&](Value part) { return builder_.known(part) == 0.0F; }))
    return vector;
  return builder_.emit(
      op, join({vector,
                step_vector(effect_, builder_, vm::StepValue::TurnX),
                {step_value(vm::StepValue::TurnW)},
                step_vector(effect_, builder_, vm::StepValue::SpinX),
                {step_value(vm::StepValue::SpinW), before_end_.value_or(constant(0))}}));
}

Values Placement::stored_point(const Values& own) const {
  return local_ ? own : builder_.emit(Op::ToWorld, join({turned(own), origin()}));
}

Values Placement::world_point(const Values& stored) const {
  return local_ ? builder_.emit(Op::ToWorld, join({turned(stored), origin()})) : stored;
}

Values Placement::offset(const Values& stored) const {
  return local_ ? stored : builder_.emit(Op::ToInstance, join({stored, origin()}));
}

}  // namespace mote::compiler
