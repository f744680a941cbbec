#include "compiler/src/lower/values/lowering.hpp"

#include <fmt/format.h>

#include "vm/src/base/random.hpp"

namespace mote::compiler {

Value Lowering::salt(const std::string& identity) {
  if (!salts.contains(identity)) {
    if (salts.size() == kMaxRandomDraws)
      throw LimitError(module.location,
                       fmt::format("an effect has at most {} random draws", kMaxRandomDraws));
    std::uint32_t hash = vm::derive_key(0, identity);
    while (!taken_salts.insert(static_cast<std::uint16_t>(hash)).second)
      hash = vm::derive_key(hash, 0);
    salts[identity] = static_cast<std::uint16_t>(hash);
  }
  return immediate(salts[identity]);
}

Values Lowering::from_world_axes(Builder& builder, const Values& vector) const {
  return module.z_up ? Values{vector[0], builder(Op::Neg, vector[2]), vector[1]} : vector;
}

Values Lowering::to_world_axes(Builder& builder, const Values& vector) const {
  Values turned = vector;
  for (std::size_t x = 0; module.z_up && x < vector.size(); x += 3) {
    turned[x + 1] = vector[x + 2];
    turned[x + 2] = builder(Op::Neg, vector[x + 1]);
  }
  return turned;
}

Values Lowering::up() const {
  return {constant(0), constant(module.z_up ? 0 : 1), constant(module.z_up ? 1 : 0)};
}

Values step_vector(const Lowering& effect, Builder& builder, vm::StepValue x, std::size_t offset) {
  return effect.from_world_axes(builder,
                                {in_bank(Bank::Step, x, offset), in_bank(Bank::Step, x, offset + 1),
                                 in_bank(Bank::Step, x, offset + 2)});
}

Values Environment::attach_point(std::size_t /*index*/, Location location) {
  throw SourceError(location, "this must be constant, so it cannot read an AttachPoint");
}

Typed Environment::argument(std::size_t /*param*/, Location location) {
  throw SourceError(location, "this must be constant, so it cannot read a Param whose Arg varies");
}

Value Environment::since(std::size_t /*trigger*/, Location location) {
  return Environment::builtin("since", location).parts[0];
}

Typed Environment::builtin(std::string_view name, Location location) {
  throw SourceError(location, fmt::format("this must be constant, so it cannot read '{}'", name));
}

Typed Environment::pixel_name(std::string_view name, Location location) {
  throw SourceError(location, fmt::format("only a Pixel or a Vertex can read '{}'", name));
}

Typed Environment::pixel_function(std::string_view name, const Values& /*at*/, Location location) {
  return Environment::pixel_name(name, location);
}

Typed Environment::sample(const Node& texture, const Values& /*at*/, Location location) {
  return Environment::pixel_name(texture.word("name"), location);
}

std::optional<Typed> Environment::attribute(const std::string& /*name*/, Location /*location*/) {
  return std::nullopt;
}

Typed Environment::parent(const std::string& /*name*/, Location location) {
  throw SourceError(location,
                    "'parent' is known only at birth; keep what you need in an Attribute");
}

Value Environment::curve_input(Location location) {
  throw SourceError(location, "this must be constant, so it cannot be a curve");
}

Value Environment::random_key(Redraw /*redraw*/, Location location) {
  throw SourceError(location, "this must be constant, so it cannot be random");
}

}  // namespace mote::compiler
