#include "compiler/src/lower/streams/birth.hpp"

#include <fmt/format.h>

#include "compiler/src/input/names.hpp"
#include "compiler/src/lower/values/expression.hpp"

namespace mote::compiler {

BirthEnvironment::BirthEnvironment(EmitterLowering& owner, const Family& family,
                                   const Birthplace& birthplace)
    : ParticleEnvironment(owner, owner.init, owner.born), family_(family), birthplace_(birthplace) {
  state.time = input_value(vm::Input::Time);
  state.before_end = input_value(vm::Input::Dt);
}

Typed BirthEnvironment::builtin(std::string_view name, Location location) {
  if ((name == "life" || name == "t") && life_ == Progress::Started) {
    throw SourceError(location, "'life' is defined in terms of itself");
  }
  if (name == "life" || name == "t") settle_life();
  return ParticleEnvironment::builtin(name, location);
}

std::optional<Typed> BirthEnvironment::attribute(const std::string& name, Location location) {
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

Typed BirthEnvironment::parent(const std::string& name, Location location) {
  const bool game_gives_it =
      emitter.takes_places && (same_name(name, "position") || same_name(name, "velocity"));
  if (emitter.parents.empty() && !game_gives_it) {
    throw SourceError(location,
                      fmt::format("no Emit names '{}', so it has no parent", emitter.source.name));
  }
  if (const std::optional<ValueType> shape = parent_attribute(name, location)) {
    return inherit(emitter, name, *shape, location);
  }
  const std::string lower = lower_case(name);
  const auto position = [&] {
    return placement().instance().own_vector(
        builder.each(Op::Sub, {birthplace_.position, birthplace_.origin}));
  };
  if (lower == "velocity" && state.frame)
    return {
        placement().turned_back(placement().instance().world_vector(birthplace_.parent_velocity))};
  if (lower == "velocity") return {placement().own_vector(birthplace_.parent_velocity)};
  if (lower == "position") return {position()};
  if (lower == "hitnormal") return inherit_hit_normal(location);
  if ((lower == "from" || lower == "to") &&
      std::ranges::all_of(emitter.parents, [&](const Emission& each) {
        return family_[each.parent].source.has(Op::Beam);
      })) {
    return {builder.each(Op::Sub, {inherit(emitter, lower, {3}, location).parts, position()})};
  }
  if (const std::optional<ParticleField> field = builtin_field(lower);
      field || lower == "t" || lower == "sibling") {
    return inherit(emitter, lower, {field ? state.fields.at(*field).size() : 1}, location);
  }
  const std::vector<std::string> own = family_[emitter.parents[0].parent].source.attribute_names();
  std::vector<std::string_view> names(own.begin(), own.end());
  names.insert(names.end(), kBuiltins.begin(), std::ranges::find(kBuiltins, "time"));
  names.emplace_back("hitNormal");
  throw SourceError(
      location, fmt::format("the parent has no attribute '{}'{}", name, did_you_mean(name, names)));
}

Values BirthEnvironment::stored_position() {
  if (state.frame) return state.fields.at(ParticleField::Position);
  return builder.each(Op::Add, {placement().stored_vector(state.fields.at(ParticleField::Position)),
                                birthplace_.position});
}

void BirthEnvironment::declare(const Node& node) {
  const std::string name = node.word("name");
  if (state.attributes.contains(name)) return;
  declaring_.push_back(&node);
  try {
    Typed first = node.has("type")
                      ? first_value(node, ValueType::of_keyword(node.keyword("type")))
                      : lower_value(*this, node.text("value"), *node.scope, node.identity, 1);
    if (emitter.source.has(Op::Receive))
      first = receive_attribute(emitter, name, first, node.location);
    state.attributes.emplace(name, first);
  } catch (const SourceError& fault) {
    effect.diagnostics.error(fault.location, fmt::format("Attribute {}: {}", name, fault.what()));
    state.attributes.emplace(name, fault);
  }
  declaring_.pop_back();
}

void BirthEnvironment::settle_life() {
  if (life_ != Progress::NotStarted) return;
  life_ = Progress::Started;
  const std::vector<const Node*> kills = emitter.source.ops(Op::KillAge);
  Values ages;
  for (const Node* node : kills) ages.push_back(attribute_operands(*this, *node, "age")[0]);
  // Variant by variant, so that the life has a bound whenever each of them has one.
  Value& life = state.fields[ParticleField::Life][0];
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

Typed BirthEnvironment::first_value(const Node& node, ValueType shape) {
  if (node.has("value")) return read_attribute(*this, node, "value", shape);
  return {filled(shape.width, 0), shape.boolean, shape.color};
}

Typed BirthEnvironment::inherit_hit_normal(Location location) {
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

std::optional<ValueType> BirthEnvironment::parent_attribute(const std::string& name,
                                                            Location location) {
  const auto known = parent_shapes_.find(name);
  return known != parent_shapes_.end() ? known->second
                                       : (parent_shapes_[name] = ask_parents(name, location));
}

std::optional<ValueType> BirthEnvironment::ask_parents(const std::string& name,
                                                       Location location) const {
  bool declared = false;
  for (const Emission& emission : emitter.parents) {
    const EmitterLowering& from = family_[emission.parent];
    const Node* node = from.source.find_attribute(name);
    if (node == nullptr) continue;
    declared = true;
    if (node->has("type")) {
      effect.spend(node->text("type"));  // every child reads it again
      return ValueType::of_keyword(node->keyword("type"));
    }
    const auto known = from.born.attributes.find(name);
    if (known != from.born.attributes.end()) return value_of(known->second).type();
  }
  if (!declared) return std::nullopt;
  throw SourceError(location,
                    fmt::format("in a cycle of emitters the type of '{}' is not yet known; "
                                "give its Attribute a type",
                                name));
}

}  // namespace mote::compiler
