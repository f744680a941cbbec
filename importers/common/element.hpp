// The XML that the importers write.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace mote::importer {

struct Attribute {
  std::string name;
  std::string value;
  friend bool operator==(const Attribute&, const Attribute&) = default;
};
using Attributes = std::vector<Attribute>;

struct Element {
  std::string name;
  Attributes attributes;
  std::vector<Element> children;
  std::string comment;  // goes on the line before

  // Both leave out an attribute whose value is empty. The child is valid until the next is added.
  Element& add(std::string child_name, const Attributes& child_attributes = {});
  void set(const Attributes& more);

  void append(const std::vector<Element>& more);

  // InitSize alone for a constant, and with SizeAge for what changes with age; the same for colour.
  void add_size(const std::string& size, bool changes);
  void add_color(const std::string& color, bool changes);

  friend bool operator==(const Element&, const Element&) = default;
};

// The comments come first inside the root. Any text may be given: what XML cannot hold is replaced.
std::string xml_text(const Element& root, std::span<const std::string> comments);

}  // namespace mote::importer
