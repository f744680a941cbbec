// What an expression sees of a particle, and how it assigns to one.
#pragma once

#include <optional>
#include <string>

#include "compiler/src/lower/context/nest.hpp"

namespace mote::compiler {

// The field that a built-in name reads, if it reads one.
std::optional<ParticleField> builtin_field(std::string_view name);

// A living particle. `state` is read as it is at each moment.
class ParticleEnvironment : public Environment {
 public:
  ParticleEnvironment(EmitterLowering& owner, Builder& code, ParticleState& particle);

  Typed builtin(std::string_view name, Location location) override;
  std::optional<Typed> attribute(const std::string& name, Location location) override;
  Value curve_input(Location location) override;
  Value random_key(Redraw redraw, Location location) override;
  Value since(std::size_t trigger, Location location) override;
  Typed argument(std::size_t param, Location location) override;
  Value stored_metre() override;
  Value drawn_metre() override;
  Values place(Values point) override;
  Values attach_point(std::size_t index, Location location) override;
  std::optional<Value> acts_on(const Node& node) override;
  [[nodiscard]] const EmitterSource* attribute_owner() const override { return &emitter.source; }

  // The instance's and the emitter's, at the moment of `state`.
  Value instance_time();
  Value time();
  // 0 while it is being prewarmed for a delayed Play, and else 1.
  Value shown();
  // What its nest multiplies its drawing by.
  Values tint();
  // For the fields of `state`, and for the position and velocity that a file reads.
  [[nodiscard]] Placement placement() const {
    return state.placed ? own_placement().instance() : own_placement();
  }
  [[nodiscard]] Placement own_placement() const {
    return {effect,
            builder,
            emitter.ir.local,
            state.before_end,
            emitter_place(emitter, builder, &state),
            state.frame ? &*state.frame : nullptr};
  }

  // The fields with every SizeAge, ColorAge and AlphaAge applied.
  Fields with_factors();

  // Lowers an Init or a Set. A fault is reported.
  void assign(const Node& node);

  EmitterLowering& emitter;
  ParticleState& state;
  Value dt = step_value(vm::StepValue::Dt);
  bool in_world_axes = false;  // how it reads position and velocity, as a force must
  bool has_read_velocity = false;
  bool finding_axes = false;  // so they cannot be read
  // As positions are stored: where it senses the air, if that is not at the position of `state`.
  Values senses_at;

 protected:
  virtual Values stored_position() {
    return senses_at.empty() ? state.fields.at(ParticleField::Position) : senses_at;
  }
  // A field as a file sees it, and back.
  virtual Values read(ParticleField field);
  virtual Values to_field(ParticleField field, Values written);

 private:
  NestEnvironment nest() { return {effect, builder, emitter.nest, &state}; }
  void assign_or_throw(const Node& node);
  // Where it ends up, as the position channels have it.
  Values placed_position();

  std::optional<ParticleField> assigning_;  // a Set reads its own target without the factors
  bool in_factor_ = false;
  std::optional<Value> age_input_;  // from timeMultiplier
};

// `value` for the particles of `variant` and of later ones, and `earlier` for the rest. Called for
// each variant in turn, it gives each its own.
Value from_variant_on(ParticleEnvironment& environment, std::size_t variant, Value value,
                      Value earlier);

// So that age / life is always defined.
Value positive_life(Builder& builder, Value life);

}  // namespace mote::compiler
