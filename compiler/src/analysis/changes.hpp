// How each value of an update stream changes as its particle moves and ages. These are estimates,
// for particles about a metre from their instance that go at about a metre a second.
#pragma once

#include <set>
#include <vector>

#include "compiler/src/analysis/ranges.hpp"

namespace mote::compiler {

// Seconds: the step that effects are made at.
inline constexpr float kUsualStep = 1.0F / 60;

struct Change {
  float size = 1;  // of the value
  // How much it changes for each metre, for each m/s, and for each second.
  float by_position = 0;
  float by_velocity = 0;
  float by_time = 0;
  float pace = 0;  // radians a second, of the fastest wave or bend in it

  bool varies = false;
  bool curved = false;     // it is neither linear in what it goes by, nor a choice of linear tests
  bool rough = false;      // the figures above say little of it
  bool open = false;       // it goes by a Param that has no limit
  bool remembers = false;  // it goes by what a Set gave in an earlier step
  bool brief = false;      // it goes by the step's length
  bool is_test = false;

  [[nodiscard]] bool moves() const { return by_position != 0 || by_velocity != 0; }
};

// Of a value that goes by both.
Change either(const Change& a, const Change& b);

class Changes {
 public:
  // `typical` takes what is unknown to be within ±1.
  Changes(const Module& module, const Ranges& typical, std::size_t emitter);

  [[nodiscard]] Change of(Value value) const;
  // Of an attribute or field, over all its components.
  [[nodiscard]] Change of(const Instruction& instruction, std::string_view input) const;

 private:
  void find_states();
  [[nodiscard]] Change of_input(Value value) const;
  [[nodiscard]] Change of_output(const Instruction& instruction, std::size_t output) const;
  [[nodiscard]] Change of_curve(const Instruction& instruction, Change input) const;
  [[nodiscard]] float typical_size(Value value) const;

  const Module& module_;
  const Ranges& typical_;
  std::size_t emitter_;
  const Code& code_;
  std::map<Value, Change> states_;  // positions, velocities, ages and step lengths, at any stage
  std::set<Value> changing_;        // channels
  std::set<Value> assigned_;        // those of them that a Set writes
  std::set<Value> open_params_;
  std::vector<Change> temps_;
};

}  // namespace mote::compiler
