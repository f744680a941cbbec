#include "compiler/src/import/ogre/script.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/src/import/limits.hpp"

namespace mote::importer::ogre {
namespace {

// The colon of a block's header may touch the word before or after it.
void split_off_parents(Statement& block) {
  std::vector<Word> own;
  bool after_colon = false;
  for (Word& word : block.words) {
    const bool leads = word.text.starts_with(':') && !own.empty();
    const bool trails = word.text.ends_with(':') && word.text.size() > 1;
    if (leads) word.text.erase(0, 1);
    if (trails) word.text.pop_back();
    after_colon |= leads;
    if (!leads || !word.text.empty())
      (after_colon ? block.parents : own).push_back(std::move(word));
    after_colon |= trails;
  }
  block.words = std::move(own);
}

class ScriptParser {
 public:
  explicit ScriptParser(const SourceFile& file) : file_(file), rest_(file.text) {}

  std::vector<Statement> parse() {
    while (!rest_.empty()) step();
    abandon_open_blocks();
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
