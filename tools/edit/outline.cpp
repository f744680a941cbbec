#include "tools/edit/outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compiler/src/input/limits.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/syntax/xml.hpp"

namespace mote::tools::edit {
namespace {

// The end of the comment, instruction or CDATA that starts at `at`, or else 0.
std::size_t end_of_aside(std::string_view text, std::size_t at) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kBrackets = {
      {{"<!--", "-->"}, {"<?", "?>"}, {"<![CDATA[", "]]>"}}};
  for (const auto& [open, close] : kBrackets) {
    if (text.substr(at).starts_with(open))
      return std::min(text.find(close, at + open.size()), text.size()) + close.size();
  }
  return 0;
}

// The compiler keeps the places of names and values. The ends of tags are found from those, in text
// that it has found to be well formed.
Element measured(std::string_view text, const compiler::XmlElement& read) {
  Element element = {.name = read.name};
  for (const compiler::XmlAttribute& each : read.attributes) {
    const compiler::Location value = each.text.location;
    const std::size_t end = value.offset + value.length;
    element.attributes.push_back({each.name,
                                  each.text.value,
                                  {each.location.offset, end + 1},
                                  {value.offset, end},
                                  each.text.offsets});
  }
  for (const compiler::XmlElement& child : read.children)
    element.children.push_back(measured(text, child));

  std::size_t at = text.find_first_of("\"'>", read.location.offset);
  while (text.at(at) != '>') at = text.find_first_of("\"'>", text.find(text[at], at + 1) + 1);
  if (text[at - 1] != '/') {
    const std::size_t begin = at + 1;
    at = text.find('<', element.children.empty() ? begin : element.children.back().whole.end);
    while (const std::size_t end = end_of_aside(text, at)) at = text.find('<', end);
    element.content = {begin, at};
    at = text.find('>', at);
  }
  element.whole = {read.location.offset - 1, at + 1};
  return element;
}

}  // namespace

bool Element::is(std::string_view kind) const { return compiler::same_name(name, kind); }

const Attribute* Element::find(std::string_view attribute) const {
  const auto found = std::ranges::find_if(
      attributes, [&](const Attribute& each) { return compiler::same_name(each.name, attribute); });
  return found != attributes.end() ? &*found : nullptr;
}

std::string Element::word(std::string_view attribute) const {
  const Attribute* found = find(attribute);
  return found != nullptr ? std::string(compiler::trim(found->value)) : "";
}

const Element* Outline::find(const Path& path) const {
  const Element* element = root ? &*root : nullptr;
  for (const std::size_t index : path) {
    if (element == nullptr || index >= element->children.size()) return nullptr;
    element = &element->children[index];
  }
  return element;
}

Outline read_outline(std::string_view bytes) {
  if (bytes.size() > compiler::kMaxXmlBytes)
    return {.fault = fmt::format("a file has at most {} MiB", compiler::kMaxXmlBytes >> 20)};
  compiler::Diagnostics diagnostics;
  const compiler::SourceFile& file = diagnostics.add_file({}, bytes);
  try {
    const std::optional<compiler::XmlElement> root = compiler::read_xml(file, diagnostics);
    if (root && !diagnostics.has_errors()) return {measured(file.text, *root)};
    return {.fault = diagnostics.in_source_order().at(0).message};
  } catch (const compiler::LimitError& fault) {
    return {.fault = fault.what()};
  }
}

std::vector<Span> comments_in(std::string_view text, Span gap) {
  std::vector<Span> comments;
  for (std::size_t at = text.find('<', gap.begin); at < gap.end;) {
    const std::size_t end = std::max(end_of_aside(text, at), at + 1);
    if (text.substr(at).starts_with("<!--")) comments.push_back({at, end});
    at = text.find('<', end);
  }
  return comments;
}

}  // namespace mote::tools::edit
