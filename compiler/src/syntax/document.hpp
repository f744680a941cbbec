// An effect as its files declare it: includes read, templates expanded, names put in scopes.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/src/syntax/emitter_source.hpp"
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
// A Variant's has the one that it stands in.
struct Scope {
  const Scope* parent = nullptr;
  std::map<std::string, Declared, std::less<>> names;

  // The innermost of this name, short of the effect's scope, that is not `hidden`; or null.
  [[nodiscard]] const Declared* find_local(std::string_view name,
                                           const Declared* hidden = nullptr) const;
  // The effect's.
  [[nodiscard]] const Scope& outermost() const {
    return parent != nullptr ? parent->outermost() : *this;
  }
};

struct Document {
  Node effect;
  std::deque<Scope> scopes;  // the first is the effect's
  std::vector<Node> params;
  std::vector<Node> attach_points;
  std::vector<EmitterSource> emitters;  // none in a Library

  [[nodiscard]] bool is_library() const { return effect.name == "Library"; }
};

// Nothing if the file is neither an Effect nor a Library. Otherwise what is faulty is reported and
// left out. Throws LimitError.
std::optional<Document> read_document(const std::filesystem::path& path, std::string_view bytes,
                                      Diagnostics& diagnostics);

}  // namespace mote::compiler
