#include "compiler/src/lower/context/placement.hpp"

#include <algorithm>

#include "compiler/src/lower/values/functions.hpp"

namespace mote::compiler {

Values Placement::moving(vm::StepValue x, std::size_t offset) const {
  Values at_end = step_vector(effect_, builder_, x, offset);
  if (!before_end_) return at_end;
  const Values rate = step_vector(effect_, builder_, x, offset + 3);
  return builder_.each(Op::Sub, {at_end, builder_.each(Op::Mul, {rate, {*before_end_}})});
}

Values Placement::turn(Op op, const Values& vector) const {
  if (nest_.in_world ||
      std::ranges::all_of(vector, [&](Value part) { return builder_.known(part) == 0.0F; }))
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
    std::ranges::copy(instance().turned_back(axes.axis(index)), &axes.turn[3 * index]);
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

Values Placement::origin() const {
  if (nest_.in_world) return nest_.offset;
  Values instance = moving(vm::StepValue::OriginX, 0);
  if (nest_.offset == filled(3, 0)) return instance;
  return builder_.each(Op::Add, {instance, posed(nest_.offset)});
}

Values Placement::pace(vm::StepValue x) const {
  if (nest_.in_world) return x == vm::StepValue::VelocityX ? nest_.velocity : filled(3, 0);
  Values instance = step_vector(effect_, builder_, x);
  if (nest_.offset == filled(3, 0)) return instance;
  // The instance's turning swings it round.
  const Value dt = step_value(vm::StepValue::Dt);
  const auto offset_at = [&](Value before_end) {
    return Placement(effect_, builder_, false, before_end, nest_).posed(nest_.offset);
  };
  const Values at_end = offset_at(constant(0));
  const Values swing = builder_.each(Op::Sub, {at_end, offset_at(dt)});
  return builder_.each(Op::MulAdd, {swing, {lower_share(builder_, constant(1), dt)}, instance});
}

Values Placement::drift() const {
  if (frame_ != nullptr) return filled(3, 0);
  Values anchor = local_ || nest_.in_world ? filled(3, 0)
                                           : step_vector(effect_, builder_, vm::StepValue::DriftX);
  if (nest_.offset == filled(3, 0)) return anchor;
  return builder_.each(Op::Sub, {anchor, local_ ? nest_.offset : posed(nest_.offset)});
}

Values Placement::attach_point(std::size_t index) const {
  const AttachEntry& entry = effect_.attach_points[index];
  Values point = entry.position;
  if (entry.slot) {
    const Placement local(effect_, builder_, true, before_end_, nest_);
    point = local.own_vector(
        local.offset(moving({}, vm::kStepValues + vm::kAttachValues * *entry.slot)));
  } else {
    point = builder_.each(Op::Sub, {point, nest_.fixed_point});
  }
  if (frame_ == nullptr) return point;
  return turned_back(instance().world_vector(
      builder_.each(Op::Sub, {instance().stored_point(point), frame_->origin})));
}

Values Placement::turned(const Values& vector) const {
  if (frame_ == nullptr) return posed(nest_.turned(builder_, vector));
  const Values outer = through(builder_, frame_->axes, vector);
  return frame_->in_world ? outer : instance().turned(outer);
}

Values Placement::turned_back(const Values& vector) const {
  if (frame_ == nullptr) return nest_.turned_back(builder_, unposed(vector));
  return back_through(builder_, frame_->axes,
                      frame_->in_world ? vector : instance().turned_back(vector));
}

Values Placement::stored_vector(const Values& own) const {
  if (frame_ != nullptr) return own;
  return nest_.scaled(builder_, local_ ? nest_.turned(builder_, own) : turned(own));
}

Values Placement::own_vector(const Values& stored) const {
  if (frame_ != nullptr) return stored;
  return nest_.unscaled(builder_,
                        local_ ? nest_.turned_back(builder_, stored) : turned_back(stored));
}

Values Placement::world_vector(const Values& stored) const {
  return frame_ != nullptr ? turned(stored) : nest_.unscaled(builder_, outward(stored));
}

Values Placement::stored_world_vector(const Values& world) const {
  return frame_ != nullptr ? turned_back(world) : inward(nest_.scaled(builder_, world));
}

Values Placement::outward(const Values& stored) const {
  if (frame_ != nullptr) return nest_.scaled(builder_, turned(stored));
  return local_ ? posed(stored) : stored;
}

Values Placement::inward(const Values& world) const {
  if (frame_ != nullptr) return turned_back(nest_.unscaled(builder_, world));
  return local_ ? unposed(world) : world;
}

Values Placement::stored_point(const Values& own) const {
  if (frame_ != nullptr) return own;
  if (local_) return nest_.outer_point(builder_, own);
  return builder_.emit(Op::ToWorld, join({stored_vector(own), origin()}));
}

Values Placement::world_point(const Values& stored) const {
  if (frame_ != nullptr) return instance().world_point(placed(stored));
  if (!local_) return stored;
  return builder_.emit(Op::ToWorld, join({posed(stored), moving(vm::StepValue::OriginX, 0)}));
}

Values Placement::offset(const Values& stored) const {
  if (frame_ != nullptr || (local_ && nest_.offset == filled(3, 0))) return stored;
  return builder_.emit(Op::ToInstance, join({stored, local_ ? nest_.offset : origin()}));
}

}  // namespace mote::compiler
