// An effect as its files declare it: includes read, templates expanded, names put in scopes.
#pragma once

#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/src/syntax/emitter_source.hpp"
#include "compiler/src/syntax/scope.hpp"

namespace mote::compiler {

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
