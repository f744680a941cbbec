// An element whose name and attributes have been checked against the tables.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "compiler/src/syntax/declarations.hpp"
#include "compiler/src/syntax/scope.hpp"
#include "compiler/src/syntax/xml.hpp"

namespace mote::compiler {

struct Node {
  std::string_view name;  // as the tables spell it, as are the keys of `written`
  const vm::Attributes* attributes = nullptr;
  std::span<const vm::Attribute> shared;  // further attributes
  const vm::OpInfo* op = nullptr;         // null for a declaration
  Location location;
  const Scope* scope = nullptr;  // where the names in its values are looked up
  // Tells it from every other node, for its random draws. Adding an op of another kind leaves it
  // as it is, so an edit reshuffles little.
  std::string identity;
  std::map<std::string_view, Text> written;
  std::optional<Location> misspelt;    // an unknown attribute, which has been reported
  std::optional<std::size_t> variant;  // the one that it is inside
  std::vector<Node> steps;             // a drawing op's Pixel and Vertex elements, in written order
  std::optional<Location> used_at;     // the Use, if it comes from a built-in template

  [[nodiscard]] bool is(vm::Op which) const { return op != nullptr && op->op == which; }
  [[nodiscard]] bool in_stage(vm::Stage stage) const { return op != nullptr && op->stage == stage; }
  // Its place in Document::nests.
  [[nodiscard]] std::size_t nest() const { return scope->outermost().nest; }
  [[nodiscard]] bool has(std::string_view attribute) const { return written.contains(attribute); }
  [[nodiscard]] const vm::Attribute& attribute(std::string_view attribute_name) const;

  // As written, or else the default, placed at the element. Throws SourceError if it has neither.
  [[nodiscard]] Text text(std::string_view attribute_name) const;
  // The same, without the space around it.
  [[nodiscard]] std::string word(std::string_view attribute_name) const;
  // Its index among the attribute's keywords. Throws SourceError.
  [[nodiscard]] std::uint32_t keyword(std::string_view attribute_name) const;

  // "Spawn rate", to start a message about an attribute.
  [[nodiscard]] std::string context(std::string_view attribute_name) const;
};

// Checks `element`, a child of `parent`. Unknown attributes are reported and left out; an element
// that is unknown or misplaced is reported, and gives nothing unless it is plain what was meant.
std::optional<Node> check_element(const XmlElement& element, const DeclarationInfo& parent,
                                  const Scope& scope, Diagnostics& diagnostics);

// With no attribute written. `name` must be an op's or a declaration's.
Node empty_node(std::string_view name, Location location, const Scope& scope);

}  // namespace mote::compiler
