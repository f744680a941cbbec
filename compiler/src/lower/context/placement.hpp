// Where the instance is at one moment of a step, and how its axes lie. A file is written in the
// instance's axes. A world emitter stores its particles in the world's, and a local one in the
// instance's. With a parent's frame, that stands in for the instance of a local emitter. All
// vectors here have the file's up axis.
//
// For a nested file, its place stands in for the instance's. What it reads and writes is in its own
// axes and metres, and what it stores is as any other emitter stores it.
#pragma once

#include "compiler/src/lower/context/nest_place.hpp"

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
            NestPlace nest, const ParentFrame* frame = nullptr)
      : effect_(effect),
        builder_(builder),
        local_(local || frame != nullptr),
        stores_local_(local),
        before_end_(before_end),
        nest_(std::move(nest)),
        frame_(frame) {}

  [[nodiscard]] bool is_local() const { return local_; }
  // Without the parent's frame.
  [[nodiscard]] Placement instance() const {
    return {effect_, builder_, stores_local_, before_end_, nest_};
  }
  [[nodiscard]] const NestPlace& nest() const { return nest_; }
  // The parent's, in the instance's.
  [[nodiscard]] Axes parent_axes() const;
  // A point of the parent, as the emitter's position channels have it.
  [[nodiscard]] Values placed(const Values& point) const;

  // From the anchor.
  [[nodiscard]] Values origin() const;
  // How fast that moves, by the step values of its travel or its velocity.
  [[nodiscard]] Values pace(vm::StepValue x) const;
  // Added to a stored position, it gives the place in the field of a Turbulence.
  [[nodiscard]] Values drift() const;
  [[nodiscard]] Values attach_point(std::size_t index) const;

  // From the instance's axes to the world's, and back.
  [[nodiscard]] Values turned(const Values& vector) const;
  [[nodiscard]] Values turned_back(const Values& vector) const;
  [[nodiscard]] Values stored_vector(const Values& own) const;
  [[nodiscard]] Values own_vector(const Values& stored) const;
  // In the world's axes and the file's metres, and back.
  [[nodiscard]] Values world_vector(const Values& stored) const;
  [[nodiscard]] Values stored_world_vector(const Values& world) const;
  // As a world emitter stores it, and back.
  [[nodiscard]] Values outward(const Values& stored) const;
  [[nodiscard]] Values inward(const Values& world) const;
  // The same for a local one, whatever this is.
  [[nodiscard]] Values posed(const Values& local) const { return turn(Op::Turn, local); }
  [[nodiscard]] Values unposed(const Values& world) const { return turn(Op::TurnBack, world); }

  [[nodiscard]] Values stored_point(const Values& own) const;
  // From the anchor and in the world's axes, as a world emitter stores it.
  [[nodiscard]] Values world_point(const Values& stored) const;
  // The world's wind at such a point, in those axes and the file's metres.
  [[nodiscard]] Values wind_at(const Values& point) const {
    return nest_.unscaled(builder_, builder_.emit(Op::Wind, point));
  }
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
  NestPlace nest_;
  const ParentFrame* frame_;
};

}  // namespace mote::compiler
