// Where the instance is at one moment of a step, and how its axes lie. A file is written in the
// instance's axes. A world emitter stores its particles in the world's, and a local one in the
// instance's. All vectors here have the file's up axis.
#pragma once

#include "compiler/src/lower/values/lowering.hpp"

namespace mote::compiler {

class Placement {
 public:
  // `before_end` is seconds from that moment to the end of the step, if any.
  Placement(const Lowering& effect, Builder& builder, bool local, std::optional<Value> before_end)
      : effect_(effect), builder_(builder), local_(local), before_end_(before_end) {}

  // From the anchor.
  [[nodiscard]] Values origin() const { return moving(vm::StepValue::OriginX, 0); }
  [[nodiscard]] Values attach_point(std::size_t index) const {
    return moving({}, vm::kStepValues + vm::kAttachValues * index);
  }

  // From the instance's axes to the world's, and back.
  [[nodiscard]] Values turned(const Values& vector) const { return turn(Op::Turn, vector); }
  [[nodiscard]] Values turned_back(const Values& vector) const {
    return turn(Op::TurnBack, vector);
  }

  [[nodiscard]] Values stored_vector(const Values& own) const { return local_ ? own : turned(own); }
  [[nodiscard]] Values own_vector(const Values& stored) const {
    return local_ ? stored : turned_back(stored);
  }
  [[nodiscard]] Values world_vector(const Values& stored) const {
    return local_ ? turned(stored) : stored;
  }
  [[nodiscard]] Values stored_world_vector(const Values& world) const {
    return local_ ? turned_back(world) : world;
  }

  [[nodiscard]] Values stored_point(const Values& own) const;
  // From the anchor and in the world's axes, as a world emitter stores it.
  [[nodiscard]] Values world_point(const Values& stored) const;
  // The world's wind at such a point, in those axes.
  [[nodiscard]] Values wind_at(const Values& point) const { return builder_.emit(Op::Wind, point); }
  // From the instance, in the axes that it is stored in.
  [[nodiscard]] Values offset(const Values& stored) const;

 private:
  // A vector among the step values, which its rate of change follows.
  [[nodiscard]] Values moving(vm::StepValue x, std::size_t offset) const;
  [[nodiscard]] Values turn(Op op, const Values& vector) const;

  const Lowering& effect_;
  Builder& builder_;
  bool local_;
  std::optional<Value> before_end_;
};

}  // namespace mote::compiler
