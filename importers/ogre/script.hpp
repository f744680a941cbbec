// The syntax that OGRE's particle and material scripts share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "importers/common/draft.hpp"

namespace mote::importer::ogre {

struct Word {
  std::string text;
  Location location;
};

inline bool names_a_part(std::string_view word) { return word == "emitter" || word == "affector"; }

// The words of one line, and the block that follows them if there is one.
struct Statement {
  std::vector<Word> words;    // at least one; without the parents
  std::vector<Word> parents;  // those after a colon
  bool is_block = false;
  bool lacks_last_brace = false;  // of the file, which OGRE accepts
  bool contradicts = false;       // an earlier line of its keyword, in the block as it is written
  std::vector<Statement> body;
  std::optional<Note> fault;  // why a top-level block is not whole

  [[nodiscard]] const std::string& keyword() const { return words[0].text; }
  [[nodiscard]] Location location() const { return words[0].location; }
  // Whether it is an emitter or an affector, whose second word is a type and not a name.
  [[nodiscard]] bool is_part() const { return names_a_part(keyword()); }
  [[nodiscard]] std::string type() const { return words.size() > 1 ? words[1].text : ""; }
  // The words from `first` on, with spaces between.
  [[nodiscard]] std::string text_from(std::size_t first) const;
};

// Throws SourceError if the file is past a limit.
std::vector<Statement> read_script(const SourceFile& file);

}  // namespace mote::importer::ogre
