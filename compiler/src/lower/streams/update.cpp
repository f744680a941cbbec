// The update stream: forces, Integrate, limits, Sets, collisions, Wrap, kills, then Emits and
// Events.

#include <utility>

#include "compiler/src/lower/context/particle.hpp"
#include "compiler/src/lower/draw/extent.hpp"
#include "compiler/src/lower/draw/headings.hpp"
#include "compiler/src/lower/streams/collide.hpp"
#include "compiler/src/lower/streams/emit.hpp"
#include "compiler/src/lower/streams/events.hpp"
#include "compiler/src/lower/streams/follow.hpp"
#include "compiler/src/lower/streams/motion.hpp"
#include "compiler/src/lower/streams/swept_test.hpp"
#include "compiler/src/lower/streams/timeline.hpp"
#include "compiler/src/lower/values/given.hpp"

namespace mote::compiler {
namespace {

class UpdateLowering {
 public:
  explicit UpdateLowering(EmitterLowering& emitter)
      : emitter_(emitter),
        source_(emitter.source),
        builder_(emitter.effect.module, emitter.ir[Stream::Update]),
        start_(emitter.stored),
        end_(emitter.stored),
        environment_(emitter, builder_, end_) {}

  void lower(const Family& family) {
    builder_.location = emitter_.ir.location;
    surfaces_ = lower_surfaces(emitter_, builder_);
    unplace(start_);
    unplace(end_);
    find_middle();
    const Value link = follow_parent(environment_, family);
    middle_.frame = end_.frame;
    move();
    assign();
    collide();
    wrap();
    kill();
    if (emitter_.following && emitter_.following->dies_with_parent)
      builder_.emit(Op::KillIf, {builder_(Op::Equal, link, constant(0))});
    place_and_share(environment_);
    if (end_.placed) straighten_step();
    lower_extent(emitter_, builder_, start_, end_);
    keep_headings(emitter_, builder_, end_);
    store();
    if (source_.fires)
      return with_step(false,
                       [&](const ParentStep& step) { lower_timeline(emitter_, family, step); });
    for (const Emission& emission : emitter_.children) {
      if (emission.on == vm::EmitOn::Birth) continue;
      with_step(emission.on == vm::EmitOn::Collide,
                [&](const ParentStep& step) { lower_emit(emitter_, family, emission, step); });
    }
    for (const auto& event : emitter_.events) {
      if (event.second == vm::EventOn::Birth) continue;
      with_step(event.second == vm::EventOn::Collide, [&](const ParentStep& step) {
        lower_event(emitter_, *event.first, event.second, step);
      });
    }
  }

 private:
  [[nodiscard]] Value at_start(ParticleField field) const { return start_.fields.at(field)[0]; }

  // Forces see the particle as it will be halfway through the step. That makes Integrate a leapfrog
  // step, in which orbits and springs neither gain nor lose energy.
  void find_middle() {
    // Only a child or an Event can tell that the last step ends at the moment of death.
    stops_at_death_ = emitter_.has_life && emitter_.shows_moments();
    dt_ = remaining_;
    if (stops_at_death_) stop_at_death();
    environment_.dt = dt_;
    end_.fields[ParticleField::Dt] = {dt_};
    const Value half = builder_(Op::Mul, dt_, constant(0.5F));
    middle_ = end_;
    middle_.fields[ParticleField::Position] = builder_.each(
        Op::MulAdd,
        {start_.fields[ParticleField::Velocity], {half}, start_.fields[ParticleField::Position]});
    middle_.fields[ParticleField::Age] = {builder_(Op::Add, at_start(ParticleField::Age), half)};
    middle_.before_end = builder_(Op::Sub, remaining_, half);
    start_.before_end = remaining_;
  }

  void stop_at_death() {
    const Value life = at_start(ParticleField::Life);
    const Value aged = builder_(Op::Add, at_start(ParticleField::Age), remaining_);
    const Value lives_on =
        builder_(Op::Less, aged, builder_(Op::Mul, life, constant(vm::kFullLife)));
    const Value life_left =
        builder_(Op::Max, builder_(Op::Sub, life, at_start(ParticleField::Age)), constant(0));
    dt_ = builder_(Op::Select, lives_on, remaining_, life_left);
    final_age_ = builder_(Op::Select, lives_on, aged, life);
    end_.before_end = builder_(Op::Max, builder_(Op::Sub, remaining_, dt_), constant(0));
  }

  void move() {
    const Forces forces = lower_forces(emitter_, builder_, middle_, dt_);
    Fields& fields = end_.fields;
    fields.insert({{ParticleField::Force, forces.sum},
                   {ParticleField::Drag, {forces.drag}},
                   {ParticleField::StartPosition, fields[ParticleField::Position]}});
    builder_.location = emitter_.ir.location;
    // So that one which only a Set moves need not store its own position.
    if (emitter_.is_still)
      fields[ParticleField::Position] = emitter_.stored.fields.at(ParticleField::Position);
    apply_op(builder_, Op::Integrate, fields);
    if (emitter_.is_still) fields[ParticleField::Position] = start_.fields[ParticleField::Position];
    if (!source_.has(vm::Stage::Force) && !source_.has(vm::Stage::Collide))
      fields[ParticleField::Velocity] = start_.fields[ParticleField::Velocity];
    if (stops_at_death_) fields[ParticleField::Age] = {final_age_};
    integrated_ = fields;
    follow_flow(emitter_, builder_, start_, middle_, end_, dt_);
    for (const Node* node : source_.in_stage(vm::Stage::Limit))
      apply_op(environment_, *node, fields, stored_vectors(environment_, *node));
  }

  void assign() {
    Fields& fields = end_.fields;
    if (source_.assigns(Op::Set, "spin") || source_.assigns(Op::Init, "spin") ||
        std::ranges::any_of(source_.ops(Op::InitRotation),
                            [](const Node* each) { return each->has("spin"); })) {
      fields[ParticleField::Rotation] = {builder_(
          Op::MulAdd, {at_start(ParticleField::Spin), dt_, at_start(ParticleField::Rotation)})};
    }
    for (const Node* node : source_.in_stage(vm::Stage::Set)) {
      node->is(Op::Set)
          ? environment_.assign(*node)
          : apply_op(environment_, *node, fields, stored_vectors(environment_, *node));
    }
  }

  void collide() {
    if (!source_.has(vm::Stage::Collide)) return;
    Values causes = integrated_.at(ParticleField::Force);
    for (const ParticleField field : {ParticleField::Position, ParticleField::Velocity}) {
      if (end_.fields.at(field) != integrated_.at(field))
        causes =
            join({causes, builder_.each(Op::Sub, {end_.fields.at(field), integrated_.at(field)})});
    }
    hit_ = lower_collide(environment_, start_.fields, surfaces_, causes);
  }

  void wrap() {
    for (const Node* node : source_.in_stage(vm::Stage::Wrap)) {
      if (source_.has(Op::Trail) || source_.has(Op::Ribbon)) {
        emitter_.effect.diagnostics.error(
            node->location, "Wrap would stretch a Trail or Ribbon across its box; use a Streak");
      }
      if (emitter_.ir.local && environment_.placement().nest().is_turned()) {
        emitter_.effect.diagnostics.error(
            node->location,
            "Wrap: a local emitter's box cannot be turned by a Play; turn the instance");
      }
      apply_op(environment_, *node, end_.fields);
    }
  }

  // Trails, children and events see a carried particle go straight to where it has ended up.
  void straighten_step() {
    start_.placed = true;
    start_.fields[ParticleField::Position] = emitter_.stored.fields.at(ParticleField::Position);
    start_.fields[ParticleField::Velocity] = end_.fields.at(ParticleField::Velocity);
    integrated_ = end_.fields;
    integrated_[ParticleField::Force] = filled(3, 0);
    integrated_[ParticleField::Drag] = filled(1, 0);
  }

  // For a hit, and for the death that one causes, the step ends at the hit.
  template <class Lower>
  void with_step(bool on_hit, Lower lower_op) {
    if (!hit_) return lower_op({builder_, start_, middle_, integrated_, end_, remaining_, dt_});
    const Value cut_short =
        on_hit ? builder_(Op::LessEqual, constant(0), hit_->time) : hit_->killed;
    const auto at_hit = [&](const Values& value, const Values& otherwise) {
      return on_hit ? value : builder_.each(Op::Select, {{cut_short}, value, otherwise});
    };
    const Value dt = at_hit({hit_->time}, {dt_})[0];
    ParticleState end = end_;
    end.fields[ParticleField::Position] =
        at_hit(hit_->point, end.fields.at(ParticleField::Position));
    end.fields[ParticleField::Velocity] =
        at_hit(hit_->velocity, end.fields.at(ParticleField::Velocity));
    end.fields[ParticleField::Age] = at_hit({builder_(Op::Add, at_start(ParticleField::Age), dt)},
                                            end.fields.at(ParticleField::Age));
    end.before_end = builder_(Op::Max, builder_(Op::Sub, remaining_, dt), constant(0));
    lower_op({builder_, start_, middle_, integrated_, end, remaining_, dt,
              at_hit(hit_->normal, filled(3, 0)),
              on_hit ? std::optional(cut_short) : std::nullopt});
  }

  // An additive particle fades by going dark too.
  Values faintness(ParticleEnvironment& environment) {
    const Values color = environment.with_factors().at(ParticleField::Color);
    const auto adds = [&](const Node* node) {
      return keyword_attribute(emitter_.effect, *node, "blend") ==
             static_cast<std::uint32_t>(Blend::Additive);
    };
    if (!is_additive_) is_additive_ = std::ranges::all_of(source_.in_stage(vm::Stage::Draw), adds);
    if (!*is_additive_) return {color[3]};
    return {builder_(Op::Mul, color[3],
                     builder_(Op::Max, builder_(Op::Max, color[0], color[1]), color[2]))};
  }

  // KillFaint takes only a particle that is fading. Under a curve or a Set one that holds steady
  // may be waiting to fade in; with neither it never will, and counts as fading.
  Given faint_operands() {
    ParticleEnvironment at_start(emitter_, builder_, start_);
    Value before = faintness(at_start)[0];
    const Value now = faintness(environment_)[0];
    if (!source_.has(Op::AlphaAge) && !source_.has(Op::ColorAge) &&
        !source_.assigns(Op::Set, "color")) {
      before = builder_(Op::Select, builder_(Op::Equal, now, before), constant(kInfinity), before);
    }
    return {{"faintBefore", {before}}, {"faint", {now}}};
  }

  void kill() {
    Fields& fields = end_.fields;
    const Fields shown = environment_.with_factors();
    builder_.location = emitter_.ir.location;
    apply_op(builder_, Op::KillNonFinite, fields,
             {{"values", join({fields[ParticleField::Position], fields[ParticleField::Velocity],
                               shown.at(ParticleField::Size), shown.at(ParticleField::Color)})}});
    bool aged = false;
    for (const Node* node : source_.in_stage(vm::Stage::Kill)) {
      Given given;
      if (node->is(Op::KillAge)) {
        if (std::exchange(aged, true)) continue;  // `life` is the least of them all
        given["age"] = fields[ParticleField::Life];
      } else if (node->is(Op::KillFaint)) {
        given = faint_operands();
      } else if (node->is(Op::KillIf)) {
        given["test"] = {swept_test(environment_, *node, start_).holds};
        warn_of_early_kill(emitter_.effect, *node);
      }
      apply_op(environment_, *node, fields, given);
    }
  }

  void store(const Values& channels, const Values& values) {
    for (std::size_t i = 0; i < channels.size(); ++i) {
      if (values[i] != channels[i] && builder_.code().stored_in(channels[i]) == nullptr)
        builder_.code().stores.push_back({channels[i], values[i]});
    }
  }

  void store() {
    for (const auto& [field, channels] : emitter_.stored.fields)
      store(channels, end_.fields.at(field));
    for (const auto& [name, outcome] : emitter_.stored.attributes) {
      const auto* channels = std::get_if<Typed>(&outcome);
      if (channels != nullptr) store(channels->parts, value_of(end_.attributes.at(name)).parts);
    }
  }

  EmitterLowering& emitter_;
  const EmitterSource& source_;
  Builder builder_;
  ParticleState start_;
  ParticleState middle_;
  Fields integrated_;
  ParticleState end_;
  ParticleEnvironment environment_;  // of `end_`
  const Value remaining_ = input_value(vm::Input::Dt);
  Value dt_;
  Value final_age_;  // if it stops at death
  bool stops_at_death_ = false;
  Values surfaces_;
  std::optional<Hit> hit_;
  std::optional<bool> is_additive_;  // once it is asked
};

}  // namespace

void lower_update(EmitterLowering& emitter, const Family& family) {
  ParticleState& born = emitter.born;
  const ParentStep birth = {emitter.init, born, born, born.fields, born, input_value(vm::Input::Dt),
                            constant(0)};
  for (const Emission& emission : emitter.children) {
    if (emission.on == vm::EmitOn::Birth) lower_emit(emitter, family, emission, birth);
  }
  for (const Node* event : emitter.source.ops(Op::Event)) {
    const std::optional<vm::EventOn> on = event_moment(emitter, *event);
    if (on) emitter.events.emplace_back(event, *on);
    if (on == vm::EventOn::Birth) lower_event(emitter, *event, *on, birth);
  }
  UpdateLowering(emitter).lower(family);
}

}  // namespace mote::compiler
