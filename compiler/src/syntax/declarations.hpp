// The elements that are not ops, described in the op table's terms so that the same code checks
// them and writes their schema and reference.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "vm/src/program/look_attributes.hpp"

namespace mote::compiler {

struct DeclarationInfo {
  std::string_view name;
  std::string_view help;
  vm::Attributes attributes = {};
  std::string_view children = {};  // "A|B"
  bool holds_ops = false;
  bool takes_arguments = false;                // any other attribute is a template's argument
  std::span<const vm::Attribute> shared = {};  // attributes that it has in common with ops
};

std::span<const DeclarationInfo> declaration_table();

// These match in any letter case, and give null for an unknown name.
const DeclarationInfo* find_declaration(std::string_view name);
const vm::OpInfo* find_op_element(std::string_view name);

// What every drawing op may hold.
inline constexpr std::string_view kDrawingChildren = "Pixel|Vertex|Texture|Let|Curve|Use";

// What a Play and an Emit may.
inline constexpr std::string_view kNestChildren = "Arg";

// Those that an op has besides its own row's: a drawing op's look, or a Play's for an Emit.
std::span<const vm::Attribute> further_attributes(const vm::OpInfo& op);
// As DeclarationInfo::children.
std::string_view children_of(const vm::OpInfo& op);

// Whether a file can write the op.
constexpr bool is_element(const vm::OpInfo& op) { return op.stage < vm::Stage::Inserted; }

std::vector<std::string_view> child_names(const DeclarationInfo& parent);

// Every spelling of every keyword.
std::vector<std::string_view> keyword_spellings(const vm::Attribute& attribute);

}  // namespace mote::compiler
