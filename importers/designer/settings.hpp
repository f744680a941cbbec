// The fields of a .pex or .plist, under the property list's names.
#pragma once

#include <glm/vec4.hpp>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "importers/common/draft.hpp"
#include "importers/common/values.hpp"

namespace mote::importer::designer {

struct Setting {
  std::string name;  // a .pex file's <gravity x> is `gravityx`
  std::string text;
  Location location;
};

struct Document {
  bool is_plist = false;
  std::vector<Setting> settings;
};

// Both throw SourceError.
Document read_xml_document(const SourceFile& file);
// Every setting is given `location`, since such a file has no lines.
Document read_binary_plist(std::string_view bytes, Location location);

// A file is imported as the engine that it was made for plays it.
enum class Engine : std::uint8_t { Starling, Cocos2dx, Creator };

// Names match in any letter case, as writers disagree on it. A missing number is 0.
class Settings {
 public:
  Settings(Draft& effect, const Document& document);

  const Setting* find(const std::string& name);
  Location place_of(const std::string& name);
  std::string text(const std::string& name);
  double number(const std::string& name);
  // `name` ± `variance`, which is by default `name` and "Variance".
  Range varied(const std::string& name, const std::string& variance = "");
  glm::dvec4 color(const std::string& name);

  void note(const std::string& name, std::string_view message);
  void note_unread();

  Draft& draft;
  const bool is_cocos;  // of either kind
  Engine engine = Engine::Starling;

 private:
  bool shows_creator();

  std::map<std::string, const Setting*> by_name_;
  std::set<std::string> asked_;
};

}  // namespace mote::importer::designer
