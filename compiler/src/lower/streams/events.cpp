#include "compiler/src/lower/streams/events.hpp"

#include <fmt/format.h>

#include "compiler/src/input/names.hpp"
#include "compiler/src/ir/pools.hpp"
#include "compiler/src/lower/streams/swept_test.hpp"

namespace mote::compiler {
namespace {

// They find the moment at which a test comes true to a 1,024th of a step.
constexpr int kHalvings = 10;

Value event_topic(Lowering& effect, const Node& event) {
  std::size_t topic = 0;
  effect.diagnostics.attempt(event.context("name"), [&] {
    const std::string name = event.word("name");
    const Location location = event.text("name").location;
    if (!is_identifier(name) || name.size() > kMaxNameBytes) {
      throw SourceError(
          location,
          fmt::format("a name is up to {} letters, digits and '_', and starts with no digit",
                      kMaxNameBytes));
    }
    topic = intern(effect.module.events, effect.document.game_name(event));
    if (topic == vm::kMaxEventNames)
      throw LimitError(location,
                       fmt::format("an effect's Events have at most {} names", vm::kMaxEventNames));
  });
  return immediate(topic);
}

// The particle after a share of the straight way through its step.
ParticleState state_on_the_way(const ParentStep& step, Value share) {
  Builder& builder = step.builder;
  ParticleState state = step.end;
  const auto mix = [&](const Values& from, Values& to) {
    for (std::size_t i = 0; i < to.size(); ++i)
      to[i] = from[i] == to[i] ? to[i] : builder(Op::Mix, from[i], to[i], share);
  };
  for (const ParticleField field :
       {ParticleField::Position, ParticleField::Velocity, ParticleField::Age, ParticleField::Size,
        ParticleField::Color, ParticleField::Rotation})
    mix(step.start.fields.at(field), state.fields.at(field));
  for (auto& [name, outcome] : state.attributes) {
    auto* const value = std::get_if<Typed>(&outcome);
    if (value != nullptr && !value->boolean)
      mix(value_of(step.start.attributes.at(name)).parts, value->parts);
  }
  state.before_end = builder(Op::Sub, step.remaining, builder(Op::Mul, step.dt, share));
  return state;
}

struct Crossing {
  Value happened;
  Value share;  // of the step
};

Crossing find_crossing(EmitterLowering& emitter, const Node& event, const ParentStep& step) {
  Builder& builder = step.builder;
  ParticleEnvironment at_end(emitter, builder, step.end);
  at_end.dt = step.dt;
  const Swept swept = swept_test(at_end, event, step.start);
  const Value held = emitter.add_channels("held", {constant(0)})[0];
  builder.code().stores.push_back({held, swept.at_end});

  Value before = constant(0);
  Value after = constant(1);
  for (const auto& [share, holds] : swept.points)
    after = builder(Op::Select, holds, builder(Op::Min, share, after), after);
  for (int halving = 0; halving < kHalvings; ++halving) {
    const Value middle = builder(Op::Mix, before, after, constant(0.5F));
    ParticleState state = state_on_the_way(step, middle);
    ParticleEnvironment there(emitter, builder, state);
    there.dt = step.dt;
    const Value holds = attribute_operands(there, event, "test")[0];
    before = builder(Op::Select, holds, before, middle);
    after = builder(Op::Select, holds, middle, after);
  }
  return {builder(Op::Select, held, constant(0), swept.holds), after};
}

}  // namespace

std::optional<vm::EventOn> event_moment(const EmitterLowering& emitter, const Node& event) {
  std::optional<vm::EventOn> found;
  emitter.effect.diagnostics.attempt(event.context("on"), [&] {
    const auto on = event.has("test") && !event.has("on")
                        ? vm::EventOn::Test
                        : static_cast<vm::EventOn>(event.keyword("on"));
    if (on == vm::EventOn::Test && !event.has("test"))
      throw SourceError(event.misspelt.value_or(event.text("on").location), "it needs a `test`");
    if (on == vm::EventOn::Collide && !emitter.source.has(vm::Stage::Collide))
      throw SourceError(event.text("on").location,
                        "the emitter has no collision op, such as CollidePlane or CollideWorld");
    found = on;
  });
  return found;
}

void lower_event(EmitterLowering& emitter, const Node& event, vm::EventOn on,
                 const ParentStep& step) {
  Builder& builder = step.builder;
  ParticleState state = step.end;
  ParticleEnvironment environment(emitter, builder, state);
  environment.dt = step.dt;
  Value happened = step.happened.value_or(constant(1));
  Value dt = step.dt;
  if (on == vm::EventOn::Test) {
    const Crossing crossing = find_crossing(emitter, event, step);
    happened = crossing.happened;
    state = state_on_the_way(step, crossing.share);
    dt = builder(Op::Mul, dt, crossing.share);
  } else if (event.has("test")) {
    happened = builder(Op::Min, happened, attribute_operands(environment, event, "test")[0]);
  }
  happened = product(builder, {happened}, {environment.shown()})[0];
  const Placement placement = environment.placement();
  Values velocity = placement.outward(state.fields.at(ParticleField::Velocity));
  if (emitter.ir.local)
    velocity = builder.each(Op::Add, {velocity, placement.pace(vm::StepValue::TravelX)});
  Fields fields = state.fields;
  apply_op(
      environment, event, fields,
      {{"on", {immediate(on)}},
       {"topic", {event_topic(emitter.effect, event)}},
       {"happened", where_it_acts(environment, event, {happened}, {constant(0)})},
       {"remaining", {step.remaining}},
       {"dt", {dt}},
       {"position", placement.world_point(state.fields.at(ParticleField::Position))},
       {"velocity", velocity},
       {"normal", placement.outward(on == vm::EventOn::Test ? filled(3, 0) : step.hit_normal)}});
}

}  // namespace mote::compiler
