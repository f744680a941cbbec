#include "compiler/src/lower/streams/follow.hpp"

#include <fmt/format.h>

#include "compiler/src/lower/context/particle_axes.hpp"
#include "compiler/src/lower/values/functions.hpp"

namespace mote::compiler {
namespace {

constexpr const char* kLink = "shared.link";
constexpr const char* kParentLink = "parent.link";

// The vectors of a frame that a parent works out.
struct FramePart {
  std::string_view name;
  Taken Following::*taken;
  Values& (*of)(ParentFrame&);
};
constexpr std::array<FramePart, 3> kFrameParts = {{
    {"turn", &Following::rotation, [](ParentFrame& frame) -> Values& { return frame.axes.turn; }},
    {"scale", &Following::scale, [](ParentFrame& frame) -> Values& { return frame.axes.scale; }},
    {"color", &Following::color, [](ParentFrame& frame) -> Values& { return frame.color; }},
}};

template <class Test>
bool any_follower(const EmitterLowering& emitter, const Family& family, Test test) {
  return std::ranges::any_of(emitter.children, [&](const Emission& each) {
    const std::optional<Following>& following = family[each.child].following;
    return following && test(*following);
  });
}

// The unit vectors were mixed between two moments, which has shortened them.
void freeze_turn(EmitterLowering& emitter, ParentFrame& frame) {
  Builder& builder = emitter.init;
  const Placement placement(emitter.effect, builder, false, input_value(vm::Input::Dt),
                            emitter_place(emitter, builder, &emitter.born));
  for (std::size_t index = 0; index < 3; ++index) {
    const Values axis = frame.axes.axis(index);
    const Values unit =
        product(builder, axis, {lower_share(builder, constant(1), lower_length(builder, axis))});
    std::ranges::copy(placement.turned(unit), &frame.axes.turn[3 * index]);
  }
  frame.in_world = true;
}

// Keeps its own position and velocity apart, and returns where it ends up.
Values set_apart(ParticleEnvironment& environment) {
  ParticleState& state = environment.state;
  const Values offset =
      environment.placement().instance().stored_world_vector(particle_offset(environment));
  const Values& position = state.fields.at(ParticleField::Position);
  state.attributes.insert_or_assign(kOwnPosition, Typed{position});
  state.attributes.insert_or_assign(kOwnVelocity, Typed{state.fields.at(ParticleField::Velocity)});
  state.attributes.insert_or_assign(kOwnOffset, Typed{offset});
  return sum(environment.builder, environment.placement().placed(position), offset);
}

void store_own_frame(EmitterLowering& emitter, const Following& following,
                     const EmitterLowering& parent) {
  ParentFrame frame = emitter.born.frame.value_or(ParentFrame());
  if (following.position != Taken::Never) {
    frame.origin = emitter.add_channels(
        std::string(emitter.ir.local ? "parent.position" : vm::kAnchoredChannels), frame.origin);
  }
  for (std::size_t axis = 0; axis < 3 && following.position == Taken::Always; ++axis)
    emitter.followed[frame.origin[axis]] = parent.stored.fields.at(ParticleField::Position)[axis];

  ParentFrame shared = parent.shared;
  for (const FramePart& part : kFrameParts) {
    std::map<Value, Value> channels;  // by first value, so that equal parts stay equal
    for (std::size_t i = 0; i < part.of(frame).size(); ++i) {
      Value& value = part.of(frame)[i];
      if (value.is_constant()) continue;
      if (!channels.contains(value))
        channels[value] = emitter.ir.add_channel(fmt::format("parent.{}{}", part.name, i), value);
      value = channels[value];
      if (following.*part.taken == Taken::Always) emitter.followed[value] = part.of(shared)[i];
    }
  }
  emitter.stored.frame = frame;
  if (following.links())
    emitter.link = emitter.ir.add_channel(
        kParentLink, inherit(emitter, kLink, {1}, emitter.ir.location).parts[0]);
}

// A first lowering, with nothing known of the particle, finds which parts of the frame can vary.
void store_shared_frame(EmitterLowering& emitter, const Family& family) {
  ConstantWork scratch(emitter.effect);
  ParticleState any = emitter.stored;
  ParticleEnvironment unknown(emitter, scratch.builder, any);
  emitter.shared = frame_for_followers(unknown);
  ParticleEnvironment newborn(emitter, emitter.init, emitter.born);
  ParentFrame first = frame_for_followers(newborn);

  std::map<Value, Value> channels;
  for (const FramePart& part : kFrameParts) {
    if (!any_follower(emitter, family,
                      [&](const Following& each) { return each.*part.taken != Taken::Never; })) {
      ParentFrame unused;
      part.of(emitter.shared) = part.of(unused);
    }
    for (std::size_t i = 0; i < part.of(first).size(); ++i) {
      Value& value = part.of(emitter.shared)[i];
      if (value.is_constant()) continue;
      const auto [channel, is_new] = channels.try_emplace(value, value);
      if (is_new) {
        const std::string name = fmt::format("shared.{}{}", part.name, i);
        if (value.bank != Bank::Channel)
          channel->second = emitter.ir.add_channel(name, part.of(first)[i]);
        emitter.born.attributes.emplace(name, Typed{{part.of(first)[i]}});
        emitter.stored.attributes.emplace(name, Typed{{channel->second}});
        emitter.shared_names[channel->second] = name;
      }
      value = channel->second;
    }
  }
}

}  // namespace

void take_frame(EmitterLowering& emitter, const Family& family, const Birthplace& birthplace) {
  if (!emitter.following) return;
  const Following& following = *emitter.following;
  const EmitterLowering& parent = family[following.parent];
  ParentFrame shared = parent.shared;
  ParentFrame frame;
  const bool from_origin = following.position == Taken::Never || following.from_origin;
  frame.origin = from_origin ? birthplace.origin : birthplace.position;
  for (const FramePart& part : kFrameParts) {
    if (following.*part.taken == Taken::Never) continue;
    for (Value& value : part.of(frame) = part.of(shared)) {
      if (!value.is_constant())
        value = inherit(emitter, parent.shared_names.at(value), {1}, emitter.ir.location).parts[0];
    }
  }
  frame.axes.sheared = following.rotation != Taken::Never && shared.axes.sheared;
  frame.axes.stretched =
      frame.axes.sheared || (following.scale != Taken::Never && shared.axes.stretched);
  if (following.rotation == Taken::AtBirth) freeze_turn(emitter, frame);
  emitter.born.frame = frame;
}

void place_newborn(EmitterLowering& emitter, const Birthplace& birthplace) {
  ParticleState& born = emitter.born;
  Builder& builder = emitter.init;
  ParticleEnvironment environment(emitter, builder, born);
  keep_directions(environment);
  if (emitter.has_followers) {
    const Value period = constant(vm::kLinkPeriod);
    born.attributes.emplace(
        kLink,
        Typed{{builder(Op::Add, builder(Op::Mod, input_value(vm::Input::Id), period), period)}});
  }
  if (!emitter.is_carried()) return;
  Values& velocity = born.fields.at(ParticleField::Velocity);
  emitter.is_still =
      !emitter.source.has(vm::Stage::Force) && !emitter.source.has(vm::Stage::Limit) &&
      !emitter.source.assigns(Op::Set, "velocity") && settled(builder, velocity) == filled(3, 0);
  const Placement placement = environment.placement();
  born.fields[ParticleField::Position] = set_apart(environment);
  if (emitter.following)
    velocity = placement.instance().stored_world_vector(placement.world_vector(velocity));
  if (emitter.following && emitter.following->position == Taken::Always)
    velocity = sum(builder, velocity, birthplace.parent_velocity);
  born.placed = emitter.stored.placed = true;
}

void store_frames(EmitterLowering& emitter, const Family& family) {
  if (emitter.following)
    store_own_frame(emitter, *emitter.following, family[emitter.following->parent]);
  const Values& first = emitter.born.own(ParticleField::Position);
  if (emitter.is_still && !emitter.source.assigns(Op::Set, "position") &&
      is_known(emitter.init, first))
    emitter.stored.attributes[kOwnPosition] = Typed{settled(emitter.init, first)};
  if (emitter.has_followers) store_shared_frame(emitter, family);
}

void unplace(ParticleState& state) {
  for (const ParticleField field : {ParticleField::Position, ParticleField::Velocity})
    state.fields[field] = state.own(field);
  state.placed = false;
}

Value follow_parent(ParticleEnvironment& environment, const Family& family) {
  const EmitterLowering& emitter = environment.emitter;
  std::optional<ParentFrame>& frame = environment.state.frame;
  if (!emitter.following || !emitter.following->links() || !frame) return constant(1);
  Builder& builder = environment.builder;
  builder.location = emitter.ir.location;
  const Value parent = immediate(emitter.following->parent);
  const Value links = value_of(family[parent.index].stored.attributes.at(kLink)).parts[0];
  const Value link = builder(Op::FindParent, parent, immediate(links.index), emitter.link);
  builder.code().stores.push_back({emitter.link, link});

  // The parent is at the end of the world's step, which a substep or a death may stop short of.
  const Value to_end = builder(Op::Add, input_value(vm::Input::Dt), input_value(vm::Input::After));
  const Value share = builder(Op::Select, {builder(Op::Less, environment.dt, to_end),
                                           builder(Op::Div, environment.dt, to_end), constant(1)});
  std::map<Value, Value> renewed;
  for (const auto& [channel, source] : emitter.followed) {
    renewed[channel] =
        builder(Op::ParentValue, parent, immediate(source.index), link, channel, share);
    builder.code().stores.push_back({channel, renewed[channel]});
  }
  for (Values* values : {&frame->origin, &frame->axes.turn, &frame->axes.scale, &frame->color}) {
    for (Value& value : *values) value = renewed.contains(value) ? renewed[value] : value;
  }
  return link;
}

void place_and_share(ParticleEnvironment& environment) {
  EmitterLowering& emitter = environment.emitter;
  ParticleState& state = environment.state;
  Builder& builder = environment.builder;
  keep_directions(environment);
  if (emitter.is_carried()) {
    const Values position = set_apart(environment);
    const Fields& before = emitter.stored.fields;
    builder.location = emitter.ir.location;
    builder.emit(Op::KillNonFinite, position);
    state.fields[ParticleField::Position] = position;
    state.fields[ParticleField::Velocity] =
        builder.emit(Op::Pace, join({before.at(ParticleField::Position),
                                     position,
                                     {environment.dt},
                                     before.at(ParticleField::Velocity)}));
    state.placed = true;
  }
  if (!emitter.has_followers) return;
  ParentFrame now = frame_for_followers(environment);
  for (const FramePart& part : kFrameParts) {
    for (std::size_t i = 0; i < part.of(now).size(); ++i) {
      const auto name = emitter.shared_names.find(part.of(emitter.shared)[i]);
      if (name != emitter.shared_names.end())
        state.attributes[name->second] = Typed{{part.of(now)[i]}};
    }
  }
}

}  // namespace mote::compiler
