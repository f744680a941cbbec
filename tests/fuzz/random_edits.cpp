#include "tests/fuzz/random_edits.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/syntax/parser.hpp"
#include "tools/edit/value.hpp"
#include "tools/edit/xml_text.hpp"

namespace mote::test {
namespace random_edits {
namespace {

using tools::edit::Element;
using tools::edit::Literal;
using tools::edit::NewElement;
using tools::edit::Path;
using tools::edit::Span;
using tools::edit::Splices;
using tools::edit::Term;
using tools::edit::Value;
using tools::edit::XmlText;

void hold(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error(promise);
}

NewElement tree_of(const Element& element) {
  NewElement tree = {element.name};
  for (const auto& each : element.attributes) tree.attributes.emplace_back(each.name, each.value);
  for (const Element& child : element.children) tree.children.push_back(tree_of(child));
  return tree;
}

bool same_tree(const NewElement& a, const NewElement& b) {
  return a.name == b.name && a.attributes == b.attributes &&
         std::ranges::equal(a.children, b.children, same_tree);
}

// How many it has of each byte that is not white space.
std::vector<int> letters_of(const std::string& text) {
  std::vector<int> counts(256);
  for (const char* each = text.data(); each != text.data() + text.size(); ++each)
    ++counts[static_cast<unsigned char>(*each)];
  for (const char space : {' ', '\t', '\r', '\n'}) counts[space] = 0;
  return counts;
}

bool parses(const std::string& text) {
  try {
    compiler::parse_value({text});
    return true;
  } catch (const compiler::SourceError&) {
    return false;
  }
}

class RandomEditor {
 public:
  RandomEditor(const std::string& bytes, std::uint32_t seed) : xml(bytes), random_(seed) {}

  void edit() {
    NewElement model = tree_of(*xml.outline().root);
    Path path;
    NewElement* parent = nullptr;
    NewElement* node = &model;
    while (!node->children.empty() && below(5) != 0) {
      parent = node;
      node = &node->children[path.emplace_back(below(node->children.size()))];
    }
    const Element& element = *xml.outline().find(path);
    const std::size_t kind = below(8);
    const XmlText after = kind < 4 ? edit_attribute(path, element, *node, kind)
                          : kind == 4 || parent == nullptr
                              ? insert(path, element, *node)
                              : rearrange(path, element, parent->children, kind);
    hold(same_tree(tree_of(*after.outline().root), model), "the compiler reads what was meant");
    xml = after;
  }

  XmlText xml;

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  float number() { return static_cast<float>(static_cast<int>(below(41)) - 20) / 4; }

  std::string words() {
    constexpr auto kPieces =
        std::to_array<const char*>({"\"",  "'",    "<",   ">",  "&",  "&&", "lt;", "&amp;", "&#65;",
                                    "-->", "<!--", "]]>", "/>", "\n", "\r", "\t",  " ",     "é",
                                    "±",   "€",    "火",  "😀",  "\\", "1",  "0.5", " .. ",  "a"});
    std::string text;
    for (std::size_t count = below(4); count > 0; --count) text += kPieces[below(kPieces.size())];
    return text;
  }

  void expect_only(const XmlText& after, Span changed) const {
    const std::string_view text = xml.text();
    hold(after.text().starts_with(text.substr(0, changed.begin)) &&
             after.text().ends_with(text.substr(changed.end)),
         "the rest of the file stays");
  }

  // As a drag or a menu would.
  Splices reshape(const Value& value) {
    const std::size_t keys = value.keys().size();
    const std::size_t key = below(std::max<std::size_t>(keys, 1));
    const Term& term = keys != 0 ? value.keys()[key].value : value.term();
    const std::size_t kind = below(7);
    if (kind == 0) return keys != 0 ? value.from_curve() : value.to_curve();
    if (kind == 1 && keys != 0) return value.add_key(number());
    if (kind == 2 && keys != 0)
      return below(2) == 0 ? value.remove_key(key) : value.move_key(key, number());
    if (kind == 3) return value.reform(term, static_cast<Term::Form>(below(3)));
    if (term.literals.empty()) return {};
    const std::size_t which = below(term.literals.size());
    const Literal& literal = term.literals[which];
    if (literal.is_hex())
      return value.set_color(literal, glm::vec4(below(256), below(256), 17, 255) / 255.0F);
    std::vector<float> numbers = literal.numbers;
    const float fresh = number();
    numbers[below(numbers.size())] = fresh;
    const Splices splices = value.set_numbers(literal, numbers);
    const Value changed(spliced(value.text(), splices));
    hold(changed.keys().size() == keys, "a number leaves the keys");
    const Term& read = keys != 0 ? changed.keys()[key].value : changed.term();
    hold(term.form == Term::Form::Expression ||
             (read.form == term.form && read.literals.at(which).numbers == numbers),
         "a number reads back in " + changed.text());
    return splices;
  }

  XmlText edit_attribute(const Path& path, const Element& element, NewElement& node,
                         std::size_t kind) {
    if (node.attributes.empty() || (kind == 0 && element.find("fresh") == nullptr)) {
      XmlText after =
          xml.with_value(path, "fresh", node.attributes.emplace_back("fresh", words()).second);
      const Span added = after.outline().find(path)->find("fresh")->whole;
      hold(letters_of(after.text().substr(0, added.begin) + after.text().substr(added.end)) ==
               letters_of(xml.text()),
           "only the attribute is added");
      return after;
    }
    const std::size_t index = below(node.attributes.size());
    const auto& old = element.attributes[index];
    std::string& text = node.attributes[index].second;
    if (kind == 1 && below(3) == 0) {
      node.attributes.erase(node.attributes.begin() + static_cast<std::ptrdiff_t>(index));
      XmlText after = xml.without_value(path, old.name);
      hold(letters_of(after.text() + std::string(old.whole.of(xml.text()))) ==
               letters_of(xml.text()),
           "only the attribute goes");
      return after;
    }
    const bool is_typed = kind == 1 || !parses(text);
    const Splices splices =
        is_typed ? Splices{{{below(2) * text.size(), text.size()}, words()}} : reshape(Value(text));
    text = spliced(text, splices);
    hold(is_typed || parses(text), old.value + " still parses as " + text);
    XmlText after =
        is_typed ? xml.with_value(path, old.name, text) : xml.with_splices(path, old.name, splices);
    expect_only(after, old.written);
    return after;
  }

  XmlText insert(Path path, const Element& element, NewElement& node) {
    NewElement fresh = {"Fresh", {{"says", words()}}};
    if (below(3) == 0) fresh.children.push_back({"Inner"});
    path.push_back(below(node.children.size() + 1));
    node.children.insert(node.children.begin() + static_cast<std::ptrdiff_t>(path.back()), fresh);
    XmlText after = xml.with_element(path, fresh);
    expect_only(after, element.content.value_or(element.whole));
    return after;
  }

  XmlText rearrange(const Path& path, const Element& element, std::vector<NewElement>& siblings,
                    std::size_t kind) {
    const std::string own(element.whole.of(xml.text()));
    const auto place = siblings.begin() + static_cast<std::ptrdiff_t>(path.back());
    const NewElement node = *place;
    if (kind == 5) {
      siblings.insert(place, node);
      XmlText after = xml.with_copy(path);
      hold(letters_of(after.text()) == letters_of(xml.text() + own), "only the copy is added");
      return after;
    }
    siblings.erase(place);
    if (kind == 6 && path.size() > 1) {
      XmlText after = xml.without_element(path);
      hold(letters_of(after.text() + own) == letters_of(xml.text()), "only the element goes");
      return after;
    }
    const std::size_t to = below(siblings.size() + 1);
    siblings.insert(siblings.begin() + static_cast<std::ptrdiff_t>(to), node);
    XmlText after = xml.with_move(path, to);
    hold(after.bytes().size() == xml.bytes().size() &&
             letters_of(after.bytes()) == letters_of(xml.bytes()),
         "a move keeps every byte");
    return after;
  }

  std::mt19937 random_;
};

}  // namespace
}  // namespace random_edits

std::string edit_at_random(const std::string& bytes, std::uint32_t seed, int edits) {
  random_edits::RandomEditor editor(bytes, seed);
  for (int edit = 0; edit < edits && editor.xml.outline().root; ++edit) editor.edit();
  return editor.xml.bytes();
}

}  // namespace mote::test
