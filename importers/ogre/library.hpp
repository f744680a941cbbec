// The scripts given and those around them, in which parents and materials are found by name.
#pragma once

#include <deque>
#include <map>

#include "importers/common/session.hpp"
#include "importers/ogre/script.hpp"

namespace mote::importer::ogre {

// What a top-level block defines.
struct Definition {
  std::string kind;  // such as "material"
  std::string name;
  bool is_abstract = false;
  const Statement* block = nullptr;
};

struct Script {
  const SourceFile* file = nullptr;
  std::vector<Statement> statements;
  std::vector<Definition> definitions;
  std::multimap<std::pair<std::string, std::string>, const Statement*> by_kind_and_name;
};

class Library {
 public:
  explicit Library(Session& session) : session_(session) {}

  // Throws SourceError.
  const Script& add(const SourceFile& file);

  // The nearest to `from`, other than `unwanted`. Null if there is none.
  const Statement* find(const std::string& kind, const std::string& name, const SourceFile& from,
                        const Statement* unwanted = nullptr);

  // A top-level block with all that it inherits, and values for its variables. Throws SourceError.
  Statement resolve(const Statement& block, const std::string& kind);

 private:
  using Variables = std::map<std::string, std::vector<Word>>;

  const Script* load(const std::filesystem::path& path);
  const std::vector<const Script*>& neighbours(const SourceFile& from, const std::string& kind);
  Statement inherit(const Statement& block, const std::string& kind);
  void overlay(Statement& base, Statement changes);
  void gather_variables(const std::vector<Statement>& statements, Variables& variables);
  void substitute(Statement& block, Variables variables);

  Session& session_;
  std::deque<Script> scripts_;
  std::vector<const Script*> given_;
  std::map<std::filesystem::path, const Script*> by_path_;  // null for one that cannot be read
  std::map<std::pair<const SourceFile*, std::string>, std::vector<const Script*>> neighbours_;
  std::vector<const Statement*> inheriting_;
};

}  // namespace mote::importer::ogre
