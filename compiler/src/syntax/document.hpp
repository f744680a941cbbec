// An effect as its files declare it: includes read, templates expanded, names put in scopes.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/src/syntax/node.hpp"
#include "vm/src/curve.hpp"

namespace mote::compiler {

struct Declared {
  enum class Kind : std::uint8_t { Param, AttachPoint, Let, Argument, Curve };

  Kind kind = Kind::Let;
  Text value;
  const Scope* scope = nullptr;  // where the names in `value` are looked up
  std::string identity;          // as a Node's
  vm::Interpolation interpolation = vm::Interpolation::Linear;
  std::size_t param = 0;  // its index in Document::params, or in Document::attach_points
};

// The effect's scope has no parent. An emitter's, and that of each use of a template, has it.
struct Scope {
  const Scope* parent = nullptr;
  std::map<std::string, Declared, std::less<>> names;
};

struct EmitterSource {
  Node node;
  std::string name;
  std::vector<Node> items;  // ops and Attributes, in written order
  std::vector<Node> variants;

  [[nodiscard]] std::vector<const Node*> in_stage(vm::Stage stage) const;
  [[nodiscard]] std::vector<const Node*> ops(vm::Op op) const;
  // Whether an Init or a Set, as `op` says, assigns to the built-in `target` or part of it.
  [[nodiscard]] bool assigns(vm::Op op, std::string_view target) const;
  [[nodiscard]] bool assigns(const Node& assignment, std::string_view target) const;
  [[nodiscard]] const Node* find_attribute(std::string_view attribute_name) const;  // or null
  [[nodiscard]] std::vector<std::string> attribute_names() const;
};

struct Document {
  Node effect;
  std::deque<Scope> scopes;  // the first is the effect's
  std::vector<Node> params;
  std::vector<Node> attach_points;
  std::vector<EmitterSource> emitters;
};

// Nothing if the file is not an effect at all. Otherwise what is faulty is reported and left out.
std::optional<Document> read_document(const SourceFile& file, Diagnostics& diagnostics);

}  // namespace mote::compiler
