#include "importers/ogre/library.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "importers/common/limits.hpp"

namespace mote::importer::ogre {
namespace {

// Before OGRE 1.6, a system's header was its name alone.
bool has_old_header(const Statement& block) {
  if (block.keyword() == "particle_system" || block.keyword() == "abstract") return false;
  const bool lists_parts = std::ranges::any_of(block.body, [](const Statement& each) {
    return each.is_part() || each.keyword() == "quota";
  });
  return lists_parts || (block.words.size() == 1 && !block.parents.empty());
}

Definition definition_of(const Statement& block) {
  if (has_old_header(block)) return {"particle_system", block.text_from(0), false, &block};
  const bool is_abstract = block.keyword() == "abstract" && block.words.size() > 1;
  return {block.words[is_abstract ? 1 : 0].text, block.text_from(is_abstract ? 2 : 1), is_abstract,
          &block};
}

Script parse(const SourceFile& file) {
  Script script = {&file, read_script(file)};
  for (const Statement& statement : script.statements) {
    if (!statement.is_block) continue;
    const Definition& added = script.definitions.emplace_back(definition_of(statement));
    script.by_kind_and_name.insert({{added.kind, added.name}, &statement});
  }
  return script;
}

const Statement* find_in(const Script& script, const std::string& kind, const std::string& name,
                         const Statement* unwanted) {
  for (auto [each, end] = script.by_kind_and_name.equal_range({kind, name}); each != end; ++each) {
    if (each->second != unwanted) return each->second;
  }
  return nullptr;
}

std::size_t bytes_in(const std::vector<Word>& words) {
  std::size_t bytes = 0;
  for (const Word& word : words) bytes += sizeof(Word) + word.text.size();
  return bytes;
}

bool is_named(const Statement& block) { return block.words.size() > 1 && !block.is_part(); }

}  // namespace

const Script& Library::add(const SourceFile& file) {
  const Script& script = scripts_.emplace_back(parse(file));
  by_path_[absolute_path(file.path)] = &script;
  given_.push_back(&script);
  return script;
}

// A file that was not asked for is no concern of the user's if it cannot be read.
const Script* Library::load(const std::filesystem::path& path) {
  const auto [known, is_new] = by_path_.try_emplace(path, nullptr);
  if (!is_new) return known->second;
  session_.folder.spare(path);
  const std::optional<std::string> bytes = compiler::read_file(path).bytes;
  if (!bytes || bytes->size() > kMaxInputBytes) return nullptr;
  try {
    return known->second =
               &scripts_.emplace_back(parse(session_.keep(decode_source(path, *bytes))));
  } catch (const SourceError&) {
    return nullptr;
  }
}

// In order: the file itself, what it imports, and then the nearest.
const std::vector<const Script*>& Library::neighbours(const SourceFile& from,
                                                      const std::string& kind) {
  const bool of_systems = kind == "particle_system" || names_a_part(kind);
  const std::string extension = of_systems ? ".particle" : ".material";
  const auto [known, is_new] = neighbours_.try_emplace({&from, extension});
  std::vector<const Script*>& scripts = known->second;
  if (!is_new) return scripts;
  const std::filesystem::path home = absolute_path(from.path);
  scripts.push_back(by_path_.at(home));
  for (const Statement& each : scripts[0]->statements) {
    if (each.keyword() != "import" || scripts.size() > kMaxNesting) continue;
    if (const auto found = session_.finder.find(each.words.back().text, home, {}))
      scripts.push_back(load(found->path));
  }
  std::erase(scripts, nullptr);
  const auto stated = std::ssize(scripts);
  scripts.insert(scripts.end(), given_.begin(), given_.end());
  for (const std::filesystem::path& path : session_.finder.find_all(extension, home)) {
    if (const Script* script = load(path)) scripts.push_back(script);
  }
  std::ranges::stable_sort(
      scripts.begin() + stated, scripts.end(), std::greater(),
      [&](const Script* script) { return nearness(absolute_path(script->file->path), home); });
  return scripts;
}

const Statement* Library::find(const std::string& kind, const std::string& name,
                               const SourceFile& from, const Statement* unwanted) {
  // The file's own needs no search of the folders around it.
  if (const Statement* own = find_in(*by_path_.at(absolute_path(from.path)), kind, name, unwanted))
    return own;
  for (const Script* script : neighbours(from, kind)) {
    if (const Statement* found = find_in(*script, kind, name, unwanted)) return found;
  }
  return nullptr;
}

Statement Library::resolve(const Statement& block, const std::string& kind) {
  inheriting_.clear();
  Statement whole = inherit(block, kind);
  const Script& script = *by_path_.at(absolute_path(block.location().file->path));
  session_.spend(block.location(), script.statements.size());
  Variables variables;
  gather_variables(script.statements, variables);
  substitute(whole, std::move(variables));
  return whole;
}

Statement Library::inherit(const Statement& block, const std::string& kind) {
  if (block.fault) throw SourceError(block.fault->location, block.fault->message);
  if (std::ranges::count(inheriting_, &block) != 0)
    throw SourceError(block.location(), "this block inherits from itself");
  if (inheriting_.size() > kMaxNesting)
    throw SourceError(block.location(),
                      fmt::format("blocks and parents are nested more than {} deep", kMaxNesting));
  session_.spend(block.location(), kWorkOfWordByte * (sizeof(Statement) + bytes_in(block.words)));
  inheriting_.push_back(&block);
  Statement whole = {
      .words = block.words, .is_block = block.is_block, .contradicts = block.contradicts};
  for (const Word& name : block.parents) {
    const Statement* parent = find(kind, name.text, *name.location.file, &block);
    if (parent == nullptr && block.text_from(1) == name.text) parent = &block;
    if (parent == nullptr) {
      throw SourceError(name.location, fmt::format("there is no {} named {} to inherit from", kind,
                                                   in_quotes(name.text)));
    }
    overlay(whole, inherit(*parent, kind));
  }
  Statement own;
  for (const Statement& each : block.body) own.body.push_back(inherit(each, each.keyword()));
  overlay(whole, std::move(own));
  inheriting_.pop_back();
  return whole;
}

// Attributes go after the base's, and so override them. A block pairs with the base's of the same
// name, or else with the next of its kind.
void Library::overlay(Statement& base, Statement changes) {
  session_.spend(base.location(), kWorkOfPairing * base.body.size());
  std::vector<std::size_t> unpaired;
  for (std::size_t i = 0; i < base.body.size(); ++i) {
    if (base.body[i].is_block) unpaired.push_back(i);
  }
  for (Statement& change : changes.body) {
    session_.spend(change.location(), kWorkOfPairing * unpaired.size());
    const auto pairs = [&](std::size_t index) {
      const Statement& old = base.body[index];
      return change.is_block && old.keyword() == change.keyword() &&
             (!is_named(change) ||
              (is_named(old) ? old.words[1].text == change.words[1].text
                             : leading_number(change.words[1].text).has_value()));
    };
    const auto partner = std::ranges::find_if(unpaired, pairs);
    if (partner == unpaired.end()) {
      base.body.push_back(std::move(change));
      continue;
    }
    Statement& old = base.body[*partner];
    unpaired.erase(partner);
    if (change.words.size() > 1) old.words = change.words;
    overlay(old, std::move(change));
  }
}

void Library::gather_variables(const std::vector<Statement>& statements, Variables& variables) {
  for (const Statement& each : statements) {
    if (each.keyword() != "set" || each.words.size() < 3) continue;
    std::vector<Word> value;
    const std::string text = each.text_from(2);
    for (const std::string_view word : words_of(text))
      value.push_back({std::string(word), each.words[2].location});
    session_.spend(each.location(), kWorkOfWordByte * (bytes_in(each.words) + bytes_in(value)));
    variables[each.words[1].text] = std::move(value);
  }
}

// A variable that is not set stays as it is written, to be reported where its value is read.
void Library::substitute(Statement& block, Variables variables) {
  gather_variables(block.body, variables);
  std::size_t scope_bytes = 0;
  for (const auto& [name, value] : variables) scope_bytes += name.size() + bytes_in(value);
  std::erase_if(block.body, [](const Statement& each) { return each.keyword() == "set"; });
  for (Statement& each : block.body) {
    std::vector<Word> words = {each.words[0]};
    for (const Word& word : std::span(each.words).subspan(1)) {
      const auto found = variables.find(word.text);
      const std::vector<Word> value = found == variables.end() ? std::vector{word} : found->second;
      session_.spend(word.location, kWorkOfWordByte * bytes_in(value));
      words.insert(words.end(), value.begin(), value.end());
    }
    each.words = std::move(words);
    if (!each.is_block) continue;
    session_.spend(each.location(), scope_bytes);
    substitute(each, variables);
  }
}

}  // namespace mote::importer::ogre
