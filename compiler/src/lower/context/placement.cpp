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

Axes Placement::parent_axes() const {
  if (frame_ == nullptr) return {};
  Axes axes = frame_->axes;
  for (std::size_t index = 0; index < 3 && frame_->in_world; ++index)
    std::ranges::copy(turn(Op::TurnBack, axes.axis(index)), &axes.turn[3 * index]);
  return axes;
}

Values Placement::placed(const Values& point) const {
  if (frame_ == nullptr) return point;
  Values reach = through(builder_, frame_->axes, point);
  reach =
      frame_->in_world ? instance().stored_world_vector(reach) : instance().stored_vector(reach);
  if (reach == filled(3, 0) || frame_->origin == filled(3, 0))
    return sum(builder_, reach, frame_->origin);
  return builder_.emit(Op::ToWorld, join({reach, frame_->origin}));
}

Values Placement::attach_point(std::size_t index) const {
  Values point = moving({}, vm::kStepValues + vm::kAttachValues * index);
  if (frame_ == nullptr) return point;
  return turned_back(instance().world_vector(
      builder_.each(Op::Sub, {instance().stored_point(point), frame_->origin})));
}

Values Placement::turned(const Values& vector) const {
  if (frame_ == nullptr) return turn(Op::Turn, vector);
  const Values outer = through(builder_, frame_->axes, vector);
  return frame_->in_world ? outer : turn(Op::Turn, outer);
}

Values Placement::turned_back(const Values& vector) const {
  if (frame_ == nullptr) return turn(Op::TurnBack, vector);
  return back_through(builder_, frame_->axes,
                      frame_->in_world ? vector : turn(Op::TurnBack, vector));
}

Values Placement::stored_point(const Values& own) const {
  return local_ ? own : builder_.emit(Op::ToWorld, join({turned(own), origin()}));
}

Values Placement::world_point(const Values& stored) const {
  if (frame_ != nullptr) return instance().world_point(placed(stored));
  return local_ ? builder_.emit(Op::ToWorld, join({turned(stored), origin()})) : stored;
}

Values Placement::offset(const Values& stored) const {
  return local_ ? stored : builder_.emit(Op::ToInstance, join({stored, origin()}));
}

}  // namespace mote::compiler
