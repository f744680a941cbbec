// Whatever is not known to be gentle takes kUsualStep at most, so that a slow game shows what one
// at 60 frames a second does. Only what is known to be stiff takes less.

#include "compiler/src/analysis/longest_step.hpp"

#include <cmath>

#include "compiler/src/analysis/changes.hpp"

namespace mote::compiler {
namespace {

// Seconds, for anything that is not a closed form.
constexpr float kGentleStep = 6 * kUsualStep;

// A step of `fine` seconds is good, and one of `coarse` will do if it saves cutting kUsualStep.
float between(float fine, float coarse) { return std::max(fine, std::min(coarse, kUsualStep)); }

float for_change(const Change& change) {
  if (!change.varies) return kInfinity;
  return change.rough ? kUsualStep : std::clamp(0.5F / change.pace, kUsualStep, kGentleStep);
}

// A stiffness of k makes the particle swing at √k radians a second. Integrate takes all of a change
// by velocity that slows it, so only one that turns it limits the step.
float for_acceleration(const Change& change) {
  const float swing = std::sqrt(change.by_position);
  return std::min({for_change(change), between(0.2F / swing, 0.5F / swing),
                   std::max(0.15F / change.by_velocity, kUsualStep / 4)});
}

class StepChooser {
 public:
  StepChooser(const Module& module, const Ranges& typical, std::size_t emitter)
      : typical_(typical),
        index_(emitter),
        emitter_(module.emitters[emitter]),
        code_(emitter_[Stream::Update]),
        changes_(module, typical, emitter) {}

  [[nodiscard]] float choose() const {
    float step = kInfinity;
    for (const Instruction& each : code_.instructions) step = std::min(step, for_op(each));
    for (const Store& store : code_.stores) step = std::min(step, for_store(store));
    // A short life needs several.
    if (std::isfinite(step)) step = std::min(step, std::max(emitter_.longest_life / 8, kUsualStep));
    // A whole number of usual steps, or of substeps in one.
    if (step >= kUsualStep) return std::floor(step / kUsualStep + 1e-3F) * kUsualStep;
    return std::max(kUsualStep / std::ceil(kUsualStep / step - vm::kSubstepSlack),
                    vm::kShortestSubstep);
  }

 private:
  [[nodiscard]] float for_store(const Store& store) const {
    const Change change = changes_.of(store.value);
    const std::string& name = emitter_.channels[store.slot.index];
    if (change.remembers && (name.starts_with("velocity.") || name.starts_with("own.velocity.")))
      return std::min(kUsualStep, 0.35F / change.by_position);
    return change.remembers ? kUsualStep : kInfinity;
  }

  // Towards a point or round an axis, whose pull does not ease as it nears.
  [[nodiscard]] float for_pull(const Instruction& force) const {
    Change pull = changes_.of(force, "magnitude");
    if (force.op == Op::Vortex) pull = either(pull, changes_.of(force, "pull"));
    const float radius = typical_.of(index_, Stream::Update, force, "radius").low;
    const float reach = std::clamp(radius / 2, 0.05F, 1.0F);
    return std::min(0.09F * std::sqrt(reach / pull.size), kUsualStep);
  }

  [[nodiscard]] float for_turbulence(const Instruction& force) const {
    const Change magnitude = changes_.of(force, "magnitude");
    const Change frequency = changes_.of(force, "frequency");
    const Change both = either(magnitude, frequency);
    const Change turns = changes_.of(force, "phase");
    constexpr float kSteepness = 4;  // of an octave of unit strength and frequency
    const float stiffness =
        kSteepness * magnitude.size * frequency.size * force.input("octaves")[0].number();
    return std::clamp(
        std::min({0.25F / std::sqrt(stiffness), 0.05F / turns.by_time, for_change(both)}),
        kUsualStep, both.open || turns.open ? kUsualStep : 3 * kUsualStep);
  }

  [[nodiscard]] bool has(Op op) const {
    return std::ranges::count(code_.instructions, op, &Instruction::op) != 0;
  }

  // Each of its bounces may have children, and only a step's first does.
  [[nodiscard]] bool emits_at_bounces(const Instruction& collide) const {
    const std::span<const Value> materials = collide_materials(collide);
    bool bounces = false;
    for (std::size_t kill = 3; kill < materials.size(); kill += 4)
      bounces = bounces || typical_.of(index_, Stream::Update, materials[kill]).low <= 0;
    return bounces && emits_;
  }

  // It is swept along a straight line, which a wrapped path is not, nor one that a force bends.
  [[nodiscard]] float for_test(const Instruction& kill) const {
    if (emits_ || changes_.of(kill, "test").curved) return kUsualStep;
    if (!placed_.contains(kill.input("test")[0])) return kInfinity;
    if (has(Op::Wrap)) return kUsualStep;
    return has(Op::ForceField) ? 2 * kUsualStep : kInfinity;
  }

  // The temps that go by where the particle has moved to.
  [[nodiscard]] std::set<Value> find_placed() const {
    const auto move = std::ranges::find(code_.instructions, Op::Integrate, &Instruction::op);
    if (move == code_.instructions.end()) return {};
    const Values moved = move->outputs();
    return code_.dependents(0, {moved[0], moved[1], moved[2]});
  }

  [[nodiscard]] float for_op(const Instruction& op) const {
    switch (op.op) {
      case Op::ForceField: return for_acceleration(changes_.of(op, "force"));
      case Op::Drag: {
        const Change amount = changes_.of(op, "amount");
        Change wind = changes_.of(op, "wind");
        wind.by_position *= amount.size;
        return for_acceleration(either(amount, wind));
      }
      case Op::AttractPoint:
      case Op::Vortex: return for_pull(op);
      case Op::Turbulence: return for_turbulence(op);
      case Op::ForceWorld: return 3 * kUsualStep;
      case Op::Event:
        return op.input("on")[0] == immediate(vm::EventOn::Test) ? kUsualStep : kInfinity;
      case Op::LimitSpeed: return kUsualStep;
      case Op::Collide: return emits_at_bounces(op) ? kUsualStep : 2 * kUsualStep;
      case Op::SizeRate:
      case Op::ColorRate:
      case Op::AlphaRate: return changes_.of(op, "rate").varies ? kUsualStep : kInfinity;
      // These kill at the end of a step, which children show.
      case Op::KillIf: return for_test(op);
      case Op::KillFaint:
        return emits_ || changes_.of(op, "faint").pace > 0 ? kUsualStep : kInfinity;
      case Op::KillDistance: return emits_ ? kUsualStep : kInfinity;
      case Op::Emit:
        if (emit_moment(op) != vm::EmitOn::Alive) return kInfinity;
        return std::min(kGentleStep, for_change(changes_.of(op, "rate")));
      case Op::TimedEmit:
        return std::min(kGentleStep,
                        for_change(either(changes_.of(op, "count"), changes_.of(op, "interval"))));
      // Its points lie on the straight line between the ends of a step.
      case Op::BentTrailPoint:
      case Op::TrailPoint: return std::max(op.input("interval")[0].number(), 2 * kUsualStep);
      default: return kInfinity;
    }
  }

  const Ranges& typical_;
  std::size_t index_;
  const EmitterIr& emitter_;
  const Code& code_;
  Changes changes_;
  bool emits_ = has(Op::Emit) || has(Op::TimedEmit) || has(Op::Event);
  std::set<Value> placed_ = find_placed();
};

}  // namespace

void choose_longest_steps(Module& module) {
  const Ranges typical(module, 1);
  for (std::size_t emitter = 0; emitter < module.emitters.size(); ++emitter)
    module.emitters[emitter].longest_step = StepChooser(module, typical, emitter).choose();
}

}  // namespace mote::compiler
