// What an expression sees of a particle that is being born, and of its parent.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/src/lower/context/particle.hpp"
#include "compiler/src/lower/streams/emit.hpp"

namespace mote::compiler {

// Its position is an offset from its birthplace. Its life and Attributes are worked out when they
// are first read, if that is before their turn.
class BirthEnvironment : public ParticleEnvironment {
 public:
  BirthEnvironment(EmitterLowering& owner, const Family& family, const Birthplace& birthplace);

  Typed builtin(std::string_view name, Location location) override;
  std::optional<Typed> attribute(const std::string& name, Location location) override;
  Typed parent(const std::string& name, Location location) override;
  Value curve_input(Location /*location*/) override { return time(); }
  Value random_key(Redraw /*redraw*/, Location /*location*/) override {
    return state.fields.at(ParticleField::Key)[0];
  }

  // These give an Attribute and the life their first values, unless an earlier read has. A fault is
  // reported.
  void declare(const Node& node);
  void settle_life();

  // In the instance's axes: that of the game's Shape where it is born.
  Values surface_velocity = filled(3, 0);

 protected:
  Values stored_position() override;
  Values read(ParticleField field) override { return state.fields.at(field); }
  Values to_field(ParticleField /*field*/, Values written) override { return written; }

 private:
  enum class Progress : std::uint8_t { NotStarted, Started, Done };

  Typed first_value(const Node& node, ValueType shape);
  Typed inherit_hit_normal(Location location);
  // Nothing if no parent declares it. The first remembers what the second answers.
  std::optional<ValueType> parent_attribute(const std::string& name, Location location);
  [[nodiscard]] std::optional<ValueType> ask_parents(const std::string& name,
                                                     Location location) const;

  const Family& family_;
  const Birthplace& birthplace_;
  std::vector<const Node*> declaring_;  // each is waiting for the value of the next
  std::map<std::string, std::optional<ValueType>> parent_shapes_;
  Progress life_ = Progress::NotStarted;
};

}  // namespace mote::compiler
