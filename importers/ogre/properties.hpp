// The attributes of one block, converted as OGRE converts them.
#pragma once

#include <set>

#include "importers/common/values.hpp"
#include "importers/ogre/script.hpp"

namespace mote::importer::ogre {

// The last of a name counts. The names that a reader asks for are the block's, and `note_unread`
// tells of all others.
class Properties {
 public:
  Properties(Draft& effect, const Statement& statement) : draft(effect), block(statement) {}

  // Null if it is not there. Of two, the later has the greater address.
  const Statement* find(const std::string& name);
  // The block's own place, if it is not there.
  Location place_of(const std::string& name);
  std::vector<const Statement*> blocks(const std::string& keyword);

  std::string text(const std::string& name, std::string fallback = "");
  std::string choice(const std::string& name,
                     const std::vector<std::string_view>& choices);  // or the first
  bool flag(const std::string& name, bool fallback = false);
  double number(const std::string& name, double fallback);
  // `value`, which `name` gave, within these bounds. Notes it if it was not.
  double held(const std::string& name, double value, double least, double most);
  // Empty unless there are from `least` to `most` of them.
  std::vector<double> numbers(const std::string& name, std::size_t least, std::size_t most);
  glm::dvec3 vector(const std::string& name, const glm::dvec3& fallback);
  glm::dvec4 color(const std::string& name, const glm::dvec4& fallback);

  // The name of whichever is later: `both`, which sets the two ends of a range, or `end`.
  std::string later_of(const std::string& both, const std::string& end);
  // From `name`, `name_min` and `name_max`.
  Range range(const std::string& name, double fallback);

  void note(const std::string& name, std::string_view message);
  void note_unread();

  Draft& draft;
  const Statement& block;

 private:
  std::set<std::string> asked_;
  std::set<std::string> asked_as_blocks_;
};

}  // namespace mote::importer::ogre
