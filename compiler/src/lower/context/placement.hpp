// Where the instance is at one moment of a step, and how its axes lie. A file is written in the
// instance's axes. A world emitter stores its particles in the world's, and a local one in the
// instance's. With a parent's frame, that stands in for the instance of a local emitter. All
// vectors here have the file's up axis.
#pragma once

#include "compiler/src/lower/context/axes.hpp"

namespace mote::compiler {

// What a particle with `space="parent"` has of its parent.
struct ParentFrame {
  Values origin = filled(3, 0);  // as positions are stored
  Axes axes;                     // in the instance's
  bool in_world = false;  // or else in the world's, so that they do not turn with the instance
  Values color = filled(4, 1);
};

class Placement {
 public:
  // `before_end` is seconds from that moment to the end of the step, if any.
  Placement(const Lowering& effect, Builder& builder, bool local, std::optional<Value> before_end,
            const ParentFrame* frame = nullptr)
      : effect_(effect),
        builder_(builder),
        local_(local || frame != nullptr),
        stores_local_(local),
        before_end_(before_end),
        frame_(frame) {}

  [[nodiscard]] bool is_local() const { return local_; }
  // Without the parent's frame.
  [[nodiscard]] Placement instance() const {
    return {effect_, builder_, stores_local_, before_end_};
  }
  // The parent's, in the instance's.
  [[nodiscard]] Axes parent_axes() const;
  // A point of the parent, as the emitter's position channels have it.
  [[nodiscard]] Values placed(const Values& point) const;

  // From the anchor.
  [[nodiscard]] Values origin() const { return moving(vm::StepValue::OriginX, 0); }
  [[nodiscard]] Values attach_point(std::size_t index) const;

  // From the instance's axes to the world's, and back.
  [[nodiscard]] Values turned(const Values& vector) const;
  [[nodiscard]] Values turned_back(const Values& vector) const;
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
  bool stores_local_;
  std::optional<Value> before_end_;
  const ParentFrame* frame_;
};

}  // namespace mote::compiler
