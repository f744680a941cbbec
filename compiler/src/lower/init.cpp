// The init stream, which gives the newborn their first values.

#include <fmt/format.h>

#include <utility>

#include "compiler/src/lower/emit.hpp"
#include "compiler/src/lower/expression.hpp"
#include "compiler/src/lower/particle.hpp"
#include "compiler/src/syntax/names.hpp"

namespace mote::compiler {
namespace {

constexpr std::array kStoredFields = {
    Field::Position, Field::Velocity, Field::Age,    Field::Life, Field::Size,
    Field::Color,    Field::Rotation, Field::Spin,   Field::Key,  Field::Id,
    Field::Depth,    Field::Variant,  Field::Strand, Field::Rest};

// A particle being born. Its position is an offset from its birthplace. Its life and Attributes are
// worked out when they are first read, if that is before their turn.
class BirthEnvironment : public ParticleEnvironment {
 public:
  BirthEnvironment(EmitterLowering& owner, const Family& family, const Birthplace& birthplace)
      : ParticleEnvironment(owner, owner.init, owner.born),
        family_(family),
        birthplace_(birthplace) {
    state.time = in_bank(Bank::Input, vm::Input::Time);
    state.before_end = in_bank(Bank::Input, vm::Input::Dt);
  }

  Typed builtin(std::string_view name, Location location) override {
    if ((name == "life" || name == "t") && life_ == Progress::Started) {
      throw SourceError(location, "'life' is defined in terms of itself");
    }
    if (name == "life" || name == "t") settle_life();
    return ParticleEnvironment::builtin(name, location);
  }

  std::optional<Typed> attribute(const std::string& name, Location location) override {
    const Node* node = emitter.source.find_attribute(name);
    // An Attribute does not see itself, so one named `size` can start from the built-in.
    if (node == nullptr || (!declaring_.empty() && declaring_.back() == node)) return std::nullopt;
    if (std::ranges::count(declaring_, node) != 0)
      throw SourceError(location, fmt::format("'{}' is defined in terms of itself", name));
    if (state.attributes.contains(name)) return ParticleEnvironment::attribute(name, location);
    if (declaring_.size() > kMaxForwardReads) {
      throw SourceError(location,
                        fmt::format("this ends a chain of more than {} Attributes that are each "
                                    "read before they are declared; declare '{}' earlier",
                                    kMaxForwardReads, name));
    }
    declare(*node);
    return ParticleEnvironment::attribute(name, location);
  }

  Typed parent(const std::string& name, Location location) override {
    if (emitter.parents.empty()) {
      throw SourceError(
          location, fmt::format("no Emit names '{}', so it has no parent", emitter.source.name));
    }
    if (const std::optional<Shape> shape = parent_attribute(name, location)) {
      return inherit(emitter, name, *shape, location);
    }
    const std::string lower = lower_case(name);
    const auto position = [&] {
      return placement().own_vector(
          builder.each(Op::Sub, {birthplace_.position, birthplace_.origin}));
    };
    if (lower == "velocity") return {placement().own_vector(birthplace_.parent_velocity)};
    if (lower == "position") return {position()};
    if (lower == "hitnormal") return inherit_hit_normal(location);
    if ((lower == "from" || lower == "to") &&
        std::ranges::all_of(emitter.parents, [&](const Emission& each) {
          return family_[each.parent].source.has(Op::Beam);
        })) {
      return {builder.each(Op::Sub, {inherit(emitter, lower, {3}, location).parts, position()})};
    }
    if (const std::optional<Field> field = builtin_field(lower); field || lower == "t") {
      return inherit(emitter, lower, {field ? state.fields.at(*field).size() : 1}, location);
    }
    const std::vector<std::string> own =
        family_[emitter.parents[0].parent].source.attribute_names();
    std::vector<std::string_view> names(own.begin(), own.end());
    names.insert(names.end(), kBuiltins.begin(), std::ranges::find(kBuiltins, "time"));
    names.emplace_back("hitNormal");
    throw SourceError(location, fmt::format("the parent has no attribute '{}'{}", name,
                                            did_you_mean(name, names)));
  }

  Value curve_input(Location /*location*/) override { return time(); }
  Value random_key(bool /*each_step*/, Location /*location*/) override {
    return state.fields.at(Field::Key)[0];
  }

  void declare(const Node& node) {
    const std::string name = node.word("name");
    if (state.attributes.contains(name)) return;
    declaring_.push_back(&node);
    try {
      state.attributes.emplace(
          name, node.has("type")
                    ? first_value(node, Shape::of_keyword(node.keyword("type")))
                    : lower_value(*this, node.text("value"), *node.scope, node.identity, 1));
    } catch (const SourceError& fault) {
      effect.diagnostics.error(fault.location, fmt::format("Attribute {}: {}", name, fault.what()));
      state.attributes.emplace(name, fault);
    }
    declaring_.pop_back();
  }

  void settle_life() {
    if (life_ != Progress::NotStarted) return;
    life_ = Progress::Started;
    const std::vector<const Node*> kills = emitter.source.ops(Op::KillAge);
    Values ages;
    for (const Node* node : kills) ages.push_back(attribute_operands(*this, *node, "age")[0]);
    // Variant by variant, so that the life has a bound whenever each of them has one.
    Value& life = state.fields[Field::Life][0];
    const std::size_t variants = std::max<std::size_t>(emitter.source.variants.size(), 1);
    for (std::size_t variant = 0; variant < variants && !kills.empty(); ++variant) {
      std::optional<Value> least;
      for (std::size_t i = 0; i < kills.size(); ++i) {
        if (kills[i]->variant.value_or(variant) != variant) continue;
        least = least ? builder(Op::Min, *least, ages[i]) : ages[i];
      }
      life = from_variant_on(*this, variant,
                             positive_life(builder, least.value_or(constant(kInfinity))), life);
    }
    life_ = Progress::Done;
  }

 protected:
  Values read(Field field) override { return state.fields.at(field); }
  Values to_field(Field /*field*/, Values written) override { return written; }

 private:
  enum class Progress : std::uint8_t { NotStarted, Started, Done };

  Typed first_value(const Node& node, Shape shape) {
    if (node.has("value")) return read_attribute(*this, node, "value", shape);
    return {filled(shape.width, 0), shape.boolean, shape.color};
  }

  Typed inherit_hit_normal(Location location) {
    const auto hits = [&](const Emission& each) {
      return (each.on == vm::EmitOn::Collide || each.on == vm::EmitOn::Death) &&
             family_[each.parent].source.has(vm::Stage::Collide);
    };
    const bool checked = std::ranges::count(emitter.inherited, "@normal", &Inheritance::name) != 0;
    if (!checked && std::ranges::none_of(emitter.parents, hits)) {
      throw SourceError(location,
                        "'parent.hitNormal' needs a parent that collides, and emits on=\"collide\" "
                        "or on=\"death\"");
    }
    return inherit(emitter, "@normal", {3}, location);
  }

  // Nothing if no parent declares it.
  std::optional<Shape> parent_attribute(const std::string& name, Location location) {
    const auto known = parent_shapes_.find(name);
    return known != parent_shapes_.end() ? known->second
                                         : (parent_shapes_[name] = ask_parents(name, location));
  }

  [[nodiscard]] std::optional<Shape> ask_parents(const std::string& name, Location location) const {
    bool declared = false;
    for (const Emission& emission : emitter.parents) {
      const EmitterLowering& from = family_[emission.parent];
      const Node* node = from.source.find_attribute(name);
      if (node == nullptr) continue;
      declared = true;
      if (node->has("type")) {
        effect.spend(node->text("type"));  // every child reads it again
        return Shape::of_keyword(node->keyword("type"));
      }
      const auto known = from.born.attributes.find(name);
      if (known != from.born.attributes.end()) return value_of(known->second).shape();
    }
    if (!declared) return std::nullopt;
    throw SourceError(location,
                      fmt::format("in a cycle of emitters the type of '{}' is not yet known; "
                                  "give its Attribute a type",
                                  name));
  }

  const Family& family_;
  const Birthplace& birthplace_;
  std::vector<const Node*> declaring_;
  std::map<std::string, std::optional<Shape>> parent_shapes_;
  Progress life_ = Progress::NotStarted;
};

bool is_aimed(const Node& node) {
  return node.has("speed") || node.has("direction") || node.has("spread");
}

void lower_velocity(BirthEnvironment& environment, const Node& node) {
  Fields& fields = environment.state.fields;
  if (is_aimed(node) && node.has("velocity")) {
    environment.effect.diagnostics.error(node.text("velocity").location,
                                         "InitVelocity velocity: give this, or speed, direction "
                                         "and spread; two InitVelocity ops add up");
  }
  Given given;
  // Local particles have the instance's motion already.
  const bool inherits = node.has("inherit") && !environment.emitter.ir.local;
  given["carried"] = inherits
                         ? environment.placement().turned_back(step_vector(
                               environment.effect, environment.builder, vm::StepValue::VelocityX))
                         : filled(3, 0);
  if (!node.has("speed")) given["speed"] = {constant(is_aimed(node) ? 1 : 0)};
  if (!node.has("direction")) {
    given["direction"] = is_aimed(node) ? fields.at(Field::Direction) : environment.effect.up();
  }
  apply_op(environment, node, fields, given);
}

void lower_shape(BirthEnvironment& environment, const Node& node) {
  Given given;
  if (node.is(Op::InitOBB) && environment.effect.z_up) {
    given["size"] = attribute_operands(environment, node, "size");
    std::swap(given["size"][1], given["size"][2]);
  }
  apply_op(environment, node, environment.state.fields, given);
}

// The number of running totals of the weights that a random share of their sum reaches.
Value pick_variant(BirthEnvironment& environment) {
  Builder& builder = environment.builder;
  const EmitterSource& source = environment.emitter.source;
  Values totals;
  for (const Node& variant : source.variants) {
    const Value weight = attribute_operands(environment, variant, "weight")[0];
    if (builder.known(weight).value_or(0) < 0) {
      environment.effect.diagnostics.error(variant.text("weight").location,
                                           "Variant weight: it must be at least 0");
    }
    totals.push_back(builder(Op::Add, totals.empty() ? constant(0) : totals.back(),
                             builder(Op::Max, weight, constant(0))));
  }
  Value variant = constant(0);
  if (totals.empty()) return variant;
  if (builder.known(totals.back()) == 0.0F) {
    environment.effect.diagnostics.error(source.variants[0].location,
                                         "Variant weight: at least one must be above 0");
  }
  const Value pick =
      builder(Op::Random, constant(0), totals.back(), environment.state.fields.at(Field::Key)[0],
              environment.effect.salt(source.name + "/variant"));
  totals.pop_back();
  for (const Value total : totals)
    variant = builder(Op::Add, variant, builder(Op::LessEqual, total, pick));
  return variant;
}

void lower_items(BirthEnvironment& environment) {
  const std::vector<Node>& items = environment.emitter.source.items();
  const std::vector<const Node*> shapes = environment.emitter.source.in_stage(vm::Stage::Shape);
  std::vector<const Node*> waiting;  // for a shape to give them their direction
  for (const Node& node : items) {
    if (node.op == nullptr) {
      environment.declare(node);
    } else if (node.is(Op::Init)) {
      environment.assign(node);
    } else if (node.is(Op::InitVelocity)) {
      const bool early =
          !shapes.empty() && &node < shapes[0] && is_aimed(node) && !node.has("direction");
      early ? waiting.push_back(&node) : lower_velocity(environment, node);
    } else if (node.in_stage(vm::Stage::Shape)) {
      lower_shape(environment, node);
      for (const Node* velocity : std::exchange(waiting, {}))
        lower_velocity(environment, *velocity);
    } else if (node.in_stage(vm::Stage::Init)) {
      apply_op(environment, node, environment.state.fields);
    }
  }
  environment.settle_life();
}

}  // namespace

void lower_init(EmitterLowering& emitter, const Family& family) {
  Builder& builder = emitter.init;
  builder.location = emitter.ir.location;
  const Birthplace birthplace = lower_birthplace(emitter);
  const Value key = builder(Op::Hash, in_bank(Bank::Input, vm::Input::Source),
                            in_bank(Bank::Input, vm::Input::Ordinal));
  Fields& fields = emitter.born.fields;
  fields = {{Field::Position, filled(3, 0)},
            {Field::Velocity, filled(3, 0)},
            {Field::Direction, emitter.effect.up()},
            {Field::Size, {constant(0.1F)}},
            {Field::Color, filled(4, 1)},
            {Field::Rotation, {constant(0)}},
            {Field::Spin, {constant(0)}},
            {Field::Age, {constant(0)}},
            {Field::Life, {constant(kInfinity)}},
            {Field::Key, {key}},
            {Field::Id, {in_bank(Bank::Input, vm::Input::Id)}},
            {Field::Depth, {birthplace.depth}},
            {Field::Variant, {constant(0)}},
            {Field::Birthplace, birthplace.position},
            {Field::Strand, {emitter.ir.local ? constant(0) : step_value(vm::StepValue::Strand)}},
            {Field::Rest, {constant(0)}}};
  BirthEnvironment environment(emitter, family, birthplace);
  fields[Field::Variant] = {pick_variant(environment)};
  lower_items(environment);
  builder.location = emitter.ir.location;
  for (const Field field : {Field::Position, Field::Velocity})
    fields[field] = environment.placement().stored_vector(fields[field]);
  if (birthplace.inherit != constant(0)) {
    fields[Field::Velocity] = builder.each(
        Op::MulAdd, {birthplace.parent_velocity, {birthplace.inherit}, fields[Field::Velocity]});
  }
  apply_op(builder, Op::FinalizeInit, fields);

  for (const Field field : kStoredFields) {
    emitter.stored.fields[field] =
        emitter.add_channels(std::string(vm::field_info(field).name), fields[field]);
  }
  emitter.stored.attributes = emitter.born.attributes;
  for (auto& [name, outcome] : emitter.stored.attributes) {
    if (auto* value = std::get_if<Typed>(&outcome))
      value->parts = emitter.add_channels(name, value->parts);
  }
}

}  // namespace mote::compiler
