#include "importers/ogre/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "importers/common/limits.hpp"

namespace mote::importer::ogre {
namespace {

// The colon of a block's header may touch the words on either side. One in quotes is part of a
// name, and so are two together.
void split_off_parents(Statement& block) {
  std::vector<Word> own;
  std::vector<Word>* side = &own;
  for (const Word& word : block.words) {
    const std::size_t colon = word.text.find(':');
    const bool in_quotation = word.location.length != word.text.size();
    if (colon == std::string::npos || in_quotation || word.text.find("::") == colon ||
        (own.empty() && colon == 0)) {
      side->push_back(word);
      continue;
    }
    if (colon > 0) side->push_back({word.text.substr(0, colon), word.location});
    side = &block.parents;
    if (colon + 1 < word.text.size()) side->push_back({word.text.substr(colon + 1), word.location});
  }
  block.words = std::move(own);
}

void mark_contradictions(std::vector<Statement>& statements) {
  std::map<std::string_view, const Statement*> latest;
  for (Statement& each : statements) {
    if (each.is_block) {
      mark_contradictions(each.body);
      continue;
    }
    const Statement*& earlier = latest[each.keyword()];
    each.contradicts =
        earlier != nullptr && (earlier->contradicts || earlier->text_from(1) != each.text_from(1));
    earlier = &each;
  }
}

class ScriptParser {
 public:
  explicit ScriptParser(const SourceFile& file) : file_(file), rest_(file.text) {}

  std::vector<Statement> parse() {
    while (!rest_.empty()) step();
    if (open_.size() == 1) open_[0]->lacks_last_brace = true;
    if (open_.size() > 1) abandon_open_blocks();
    mark_contradictions(top_);
    return std::move(top_);
  }

 private:
  [[nodiscard]] Location here(std::size_t length) const {
    return {&file_, static_cast<std::uint32_t>(file_.text.size() - rest_.size()),
            static_cast<std::uint32_t>(length)};
  }
  std::vector<Statement>& siblings() { return open_.empty() ? top_ : open_.back()->body; }

  void step() {
    const char first = rest_[0];
    std::size_t length = std::max<std::size_t>(comment_length(rest_), 1);
    if (first == '{') {
      open_block();
    } else if (first == '}') {
      if (!open_.empty()) open_.pop_back();
    } else if (!is_space(first) && comment_length(rest_) == 0) {
      return read_word();
    }
    if (rest_.substr(0, length).find_first_of("\r\n{}") != std::string_view::npos) new_line_ = true;
    rest_.remove_prefix(length);
  }

  void read_word() {
    const bool in_quotation = rest_[0] == '"';
    const std::string_view near = rest_.substr(0, kMaxTextBytes + 1);
    std::size_t end =
        std::min(near.find_first_of(in_quotation ? "\"\r\n" : " \t\r\n{}", 1), near.size());
    if (!in_quotation) end = std::min(end, near.substr(0, end).find("//"));
    if (end > kMaxTextBytes)
      throw SourceError(here(1), fmt::format("this word is longer than {} bytes", kMaxTextBytes));
    const std::size_t length = end + (in_quotation && near.substr(end).starts_with('"') ? 1 : 0);
    add({std::string(near.substr(0, end).substr(in_quotation ? 1 : 0)), here(length)});
    rest_.remove_prefix(length);
  }

  void add(Word word) {
    if (++words_ > kMaxItemsInFile)
      throw SourceError(word.location, fmt::format("a script may hold {} words", kMaxItemsInFile));
    if (new_line_ && word.text == "particle_system") abandon_open_blocks();
    if (new_line_) siblings().emplace_back();
    new_line_ = false;
    siblings().back().words.push_back(std::move(word));
  }

  void open_block() {
    if (open_.size() == kMaxNesting)
      throw SourceError(here(1), fmt::format("blocks are nested more than {} deep", kMaxNesting));
    if (siblings().empty() || siblings().back().is_block) add({"{", here(1)});
    Statement& block = siblings().back();
    block.is_block = true;
    split_off_parents(block);
    open_.push_back(&block);
  }

  void abandon_open_blocks() {
    if (!open_.empty())
      open_[0]->fault = {open_.back()->location(), "a '}' is missing in this block"};
    open_.clear();
  }

  const SourceFile& file_;
  std::string_view rest_;
  std::vector<Statement> top_;
  std::vector<Statement*> open_;  // only the innermost one grows, so these stay valid
  std::size_t words_ = 0;
  bool new_line_ = true;
};

}  // namespace

std::string Statement::text_from(std::size_t first) const {
  std::string text;
  for (std::size_t i = first; i < words.size(); ++i)
    text += (i == first ? "" : " ") + words[i].text;
  return text;
}

std::vector<Statement> read_script(const SourceFile& file) { return ScriptParser(file).parse(); }

}  // namespace mote::importer::ogre
