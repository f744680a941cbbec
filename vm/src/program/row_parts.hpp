// What the rows of the op table are written with.
#pragma once

#include "vm/src/program/op_table.hpp"

namespace mote::vm::rows {

using F = ParticleField;
using T = Type;

constexpr Attribute per_instance(Attribute attribute) {
  attribute.vary = Vary::Instance;
  return attribute;
}

constexpr Attribute compile_time(Attribute attribute, Vary vary = Vary::Particle) {
  attribute.use = Use::CompileTime;
  attribute.vary = vary;
  return attribute;
}

inline constexpr Attribute in_role(Role role, Attribute attribute) {
  attribute.role = role;
  return attribute;
}

constexpr Attribute keyword(std::string_view name, std::string_view fallback,
                            std::string_view keywords, std::string_view help) {
  return {name, T::Keyword, fallback, "", help, Vary::Constant, Use::Operand, keywords};
}

// For an operand that a released op has gained.
constexpr Attribute added_in(std::uint32_t version, Attribute attribute) {
  attribute.since = version;
  return attribute;
}

// The first fields of every drawing op: ten operands, which kernels/draw/paint.hpp reads. Its last
// operands are the values of its pixel program.
#define MOTE_PAINT F::Look, F::Variant, F::Tile, F::Lit, F::Color

inline constexpr Attribute kRoll = compile_time(
    {"roll", T::Float, "0", "°", "Added to the particle's `rotation`"}, Vary::Particle);

}  // namespace mote::vm::rows
