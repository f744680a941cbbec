// An XSD of the language, for editors to complete and explain names. It knows each name in one
// letter case, and leaves the checking of values to the compiler.

#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "compiler/src/syntax/declarations.hpp"
#include "mote/compiler.hpp"

namespace mote {
namespace {

using Settings = std::initializer_list<std::pair<const char*, std::string_view>>;

pugi::xml_node add(pugi::xml_node parent, const char* name, Settings settings = {}) {
  pugi::xml_node node = parent.append_child(name);
  for (const auto& [setting, value] : settings)
    node.append_attribute(setting) = std::string(value).c_str();
  return node;
}

void document(pugi::xml_node node, std::string_view help) {
  add(add(node, "xs:annotation"), "xs:documentation").text() = std::string(help).c_str();
}

void add_keywords(pugi::xml_node declaration, const vm::Attribute& attribute) {
  const pugi::xml_node either = add(add(declaration, "xs:simpleType"), "xs:union");
  const auto restriction = [&] {
    return add(add(either, "xs:simpleType"), "xs:restriction", {{"base", "xs:token"}});
  };
  const pugi::xml_node keywords = restriction();
  for (const std::string_view spelling : compiler::keyword_spellings(attribute)) {
    add(keywords, "xs:enumeration", {{"value", spelling}});
  }
  add(restriction(), "xs:pattern", {{"value", "[$].+"}});  // a template's argument
}

void add_attributes(pugi::xml_node type, std::span<const vm::Attribute> attributes) {
  for (const vm::Attribute& attribute : attributes) {
    pugi::xml_node declaration = add(type, "xs:attribute", {{"name", attribute.name}});
    std::string help(attribute.help);
    if (!attribute.unit.empty()) help += fmt::format(" ({})", attribute.unit);
    if (attribute.fallback == vm::kRequired) {
      declaration.append_attribute("use") = "required";
    } else if (attribute.fallback != vm::kUnset) {
      help += fmt::format(". Default: {}", attribute.fallback);
    }
    document(declaration, help);
    if (attribute.type == vm::Type::Keyword) {
      add_keywords(declaration, attribute);
    } else {
      declaration.append_attribute("type") = "xs:string";
    }
  }
}

void add_children(pugi::xml_node type, const compiler::DeclarationInfo& holder) {
  const pugi::xml_node choice =
      add(type, "xs:choice", {{"minOccurs", "0"}, {"maxOccurs", "unbounded"}});
  for (const std::string_view child : child_names(holder))
    add(choice, "xs:element", {{"ref", child}});
}

pugi::xml_node add_element(pugi::xml_node root, std::string_view name, std::string_view help) {
  const pugi::xml_node element = add(root, "xs:element", {{"name", name}});
  document(element, help);
  return add(element, "xs:complexType");
}

}  // namespace

std::string schema() {
  pugi::xml_document xsd;
  const pugi::xml_node root =
      add(xsd, "xs:schema", {{"xmlns:xs", "http://www.w3.org/2001/XMLSchema"}});
  for (const compiler::DeclarationInfo& declaration : compiler::declaration_table()) {
    const pugi::xml_node type = add_element(root, declaration.name, declaration.help);
    if (!declaration.children.empty()) add_children(type, declaration);
    add_attributes(type, declaration.attributes);
    add_attributes(type, declaration.shared);
    if (declaration.takes_arguments) add(type, "xs:anyAttribute", {{"processContents", "skip"}});
  }
  for (const vm::OpInfo& op : vm::op_table()) {
    if (!compiler::is_element(op)) continue;
    const pugi::xml_node type = add_element(root, op.name, op.help);
    if (const std::string_view children = compiler::children_of(op); !children.empty())
      add_children(type, {.children = children});
    add_attributes(type, op.attributes);
    add_attributes(type, compiler::further_attributes(op));
  }
  std::ostringstream text;
  xsd.save(text, "  ");
  return text.str();
}

}  // namespace mote
