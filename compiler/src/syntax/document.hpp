// An effect as its files declare it: includes read, templates expanded, names put in scopes.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/src/syntax/emitter_source.hpp"
#include "compiler/src/syntax/scope.hpp"

namespace mote::compiler {

// An Effect element that a document is made of. The emitters of a Library count as those of the
// Effect that includes it.
struct Part {
  Node effect;
  std::size_t includer = 0;  // an earlier part, unless this is the first
};

struct Document {
  Node effect;
  std::vector<Part> parts;  // `effect`, and then those that it includes
  std::map<const SourceFile*, std::size_t> part_of_file;
  std::deque<Scope> scopes;  // the first is the effect's
  std::vector<Node> params;
  std::vector<Node> attach_points;
  std::vector<Node> textures;
  std::vector<Node> triggers;  // but for `stop`
  std::vector<Node> shapes;
  std::vector<Node> fields;
  std::vector<EmitterSource> emitters;  // none in a Library

  [[nodiscard]] bool is_library() const { return effect.name == "Library"; }
};

// Nothing if the file is neither an Effect nor a Library. Otherwise what is faulty is reported and
// left out. Throws LimitError.
std::optional<Document> read_document(const std::filesystem::path& path, std::string_view bytes,
                                      Diagnostics& diagnostics);

}  // namespace mote::compiler
