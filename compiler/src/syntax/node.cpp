#include "compiler/src/syntax/node.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/src/input/names.hpp"
#include "compiler/src/input/other_words.hpp"

namespace mote::compiler {
namespace {

// Replaces `$name` by the template argument's text.
Text with_argument(const Text& text, const Scope& scope) {
  const std::string_view value = trim(text.value);
  if (!value.starts_with('$')) return text;
  const Declared* found = scope.find_local(value.substr(1));
  if (found == nullptr || found->kind != Declared::Kind::Argument) {
    throw SourceError(text.location,
                      fmt::format("there is no Arg named '{}' here", value.substr(1)));
  }
  return with_argument(found->value, *found->scope);
}

void add_attribute(Node& node, const XmlAttribute& written, bool takes_arguments,
                   Diagnostics& diagnostics) {
  std::vector<std::string_view> names;
  std::vector<vm::Attribute> known(node.attributes->begin(), node.attributes->end());
  known.insert(known.end(), node.shared.begin(), node.shared.end());
  for (const vm::Attribute& attribute : known) {
    names.push_back(attribute.name);
    if (!same_name(attribute.name, written.name)) continue;
    const bool is_text = attribute.type >= vm::Type::Keyword && node.name != "Arg";
    node.written[attribute.name] = written.text;
    diagnostics.attempt(node.context(attribute.name), [&] {
      if (is_text) node.written[attribute.name] = with_argument(written.text, *node.scope);
    });
    return;
  }
  if (takes_arguments) return;
  diagnostics.error(written.location,
                    fmt::format("{} has no attribute '{}'{}", node.name, written.name,
                                suggestion(WordKind::Attribute, written.name, names)));
  node.misspelt = written.location;
}

// So that SRC_ALPHA, GL_SRC_ALPHA and srcAlpha are one keyword.
std::string bare_keyword(std::string_view spelling) {
  if (spelling.ends_with(';')) spelling.remove_suffix(1);
  std::string bare = lower_case(trim(spelling));
  if (bare.starts_with("gl_")) bare.erase(0, 3);
  std::erase(bare, '_');
  return bare;
}

std::string misplaced(const XmlElement& element, const DeclarationInfo& parent) {
  if (const vm::OpInfo* op = find_op_element(element.name)) {
    return fmt::format("{} is an op, so it belongs inside an Emitter", op->name);
  }
  if (const DeclarationInfo* declaration = find_declaration(element.name)) {
    const bool is_step = declaration->name == "Pixel" || declaration->name == "Vertex";
    return fmt::format("{} does not belong inside {}{}", declaration->name, parent.name,
                       is_step ? "; put it inside a drawing op, such as Billboard" : "");
  }
  return fmt::format("unknown element '{}'{}", element.name,
                     suggestion(WordKind::Element, element.name, child_names(parent)));
}

// A misspelt element stands in as the one that it is nearest to, if that has all its attributes.
// Otherwise whatever depends on it would be reported too.
std::string_view likely_name(const XmlElement& element, const DeclarationInfo& parent,
                             const Scope& scope) {
  if (find_op_element(element.name) != nullptr || find_declaration(element.name) != nullptr)
    return {};
  const std::string_view name = nearest_name(element.name, child_names(parent));
  if (name.empty()) return {};
  const Node node = empty_node(name, element.location, scope);
  const bool fits = std::ranges::all_of(element.attributes, [&](const XmlAttribute& written) {
    const auto is_it = [&](const vm::Attribute& each) {
      return same_name(each.name, written.name);
    };
    return std::ranges::any_of(*node.attributes, is_it) || std::ranges::any_of(node.shared, is_it);
  });
  return fits ? name : std::string_view();
}

}  // namespace

const vm::Attribute& Node::attribute(std::string_view attribute_name) const {
  const auto own = std::ranges::find(*attributes, attribute_name, &vm::Attribute::name);
  return own != attributes->end()
             ? *own
             : *std::ranges::find(shared, attribute_name, &vm::Attribute::name);
}

Text Node::text(std::string_view attribute_name) const {
  if (has(attribute_name)) return written.at(attribute_name);
  const std::string_view fallback = attribute(attribute_name).fallback;
  if (fallback == vm::kRequired || fallback == vm::kUnset) {
    // After a misspelling this is no news, so it goes where it will not be reported again.
    throw SourceError(misspelt.value_or(location), "this attribute must be given");
  }
  return {std::string(fallback), location, {}};
}

std::string Node::word(std::string_view attribute_name) const {
  return std::string(trim(text(attribute_name).value));
}

std::uint32_t Node::keyword(std::string_view attribute_name) const {
  const vm::Attribute& info = attribute(attribute_name);
  const std::string value = word(attribute_name);
  const std::string bare = bare_keyword(value);
  std::uint32_t index = 0;
  for (const std::string_view keyword : split(info.keywords, '|')) {
    for (const std::string_view spelling : split(keyword, '=')) {
      if (bare_keyword(spelling) == bare) return index;
    }
    ++index;
  }
  throw SourceError(text(attribute_name).location,
                    fmt::format("unknown keyword '{}'{}", value,
                                suggestion(WordKind::Keyword, value, keyword_spellings(info))));
}

std::string Node::context(std::string_view attribute_name) const {
  return fmt::format("{} {}", name, attribute_name);
}

std::optional<Node> check_element(const XmlElement& element, const DeclarationInfo& parent,
                                  const Scope& scope, Diagnostics& diagnostics) {
  const auto is_this = [&](std::string_view each) { return same_name(each, element.name); };
  std::string_view name = element.name;
  if (std::ranges::none_of(child_names(parent), is_this)) {
    diagnostics.error(element.location, misplaced(element, parent));
    name = likely_name(element, parent, scope);
    if (name.empty()) return std::nullopt;
  }
  Node node = empty_node(name, element.location, scope);
  const DeclarationInfo* declaration = find_declaration(name);
  const vm::OpInfo* op = node.op;
  for (const XmlAttribute& attribute : element.attributes) {
    add_attribute(node, attribute, op == nullptr && declaration->takes_arguments, diagnostics);
  }
  const bool holds_elements = !(op != nullptr ? children_of(*op) : declaration->children).empty();
  if (!element.children.empty() && !holds_elements) {
    diagnostics.error(element.children.front().location,
                      fmt::format("{} holds no elements; end it with '/>'", node.name));
  }
  return node;
}

Node empty_node(std::string_view name, Location location, const Scope& scope) {
  const DeclarationInfo* declaration = find_declaration(name);
  const vm::OpInfo* op = find_op_element(name);
  return {.name = op != nullptr ? op->name : declaration->name,
          .attributes = op != nullptr ? &op->attributes : &declaration->attributes,
          .shared = op != nullptr ? further_attributes(*op) : declaration->shared,
          .op = op,
          .location = location,
          .scope = &scope};
}

}  // namespace mote::compiler
