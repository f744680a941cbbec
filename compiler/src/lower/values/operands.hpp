// Lowers an element to an instruction, by what the op table says of it.
#pragma once

#include <map>
#include <string_view>

#include "compiler/src/lower/values/lowering.hpp"

namespace mote::compiler {

using vm::ParticleField;
using Fields = std::map<ParticleField, Values>;

// Operands that the caller has worked out, by the name of their attribute or field.
using Given = std::map<std::string_view, Values>;

// A numeric attribute, converted to `shape`. Throws SourceError.
Typed read_attribute(Environment& environment, const Node& node, std::string_view name,
                     ValueType shape);

// An attribute's operands; infinity if it is unset. A fault is reported, and zeros stand in.
Values attribute_operands(Environment& environment, const Node& node, std::string_view name);

// An attribute that must be constant and one float wide. A fault is reported, and gives nothing.
std::optional<float> constant_attribute(Lowering& effect, const Node& node, std::string_view name);

// Reports a written constant attribute that is not a whole number from `least` to `most`.
void check_whole_number(Lowering& effect, const Node& node, std::string_view name,
                        std::uint32_t most, std::uint32_t least = 1);

// Whether it is a Ribbon that measures its length in segments, which no scale changes.
bool counts_joints(Lowering& effect, const Node& node);

// A keyword's index. A fault is reported, and gives 0.
std::uint32_t keyword_attribute(Lowering& effect, const Node& node, std::string_view name);

// A constant attribute's floats. A fault is reported, and zeros stand in.
std::vector<float> constant_floats(Lowering& effect, const Node& node, std::string_view name);

// `result` for the particles that `node` acts on, and `otherwise` for those of other variants.
Values where_it_acts(Environment& environment, const Node& node, const Values& result,
                     const Values& otherwise);

// Emits the op. It reads its fields from `fields`, and its outputs replace those that it writes.
void apply_op(Environment& environment, const Node& node, Fields& fields, const Given& given = {});

// The same, for an op that no element stands for.
void apply_op(Builder& builder, Op op, Fields& fields, const Given& given = {});

}  // namespace mote::compiler
