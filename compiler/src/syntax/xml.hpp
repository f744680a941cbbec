// XML as a tree in which every name and value knows where it was written.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/src/input/diagnostics.hpp"

namespace mote::compiler {

struct XmlAttribute {
  std::string name;
  Location location;  // of the name
  Text text;
};

struct XmlElement {
  std::string name;
  Location location;                     // of the name
  std::vector<XmlAttribute> attributes;  // without those of XML itself, such as xmlns
  std::vector<XmlElement> children;
};

// The root element, or nothing if the file is not well formed. Throws LimitError.
std::optional<XmlElement> read_xml(const SourceFile& file, Diagnostics& diagnostics);

}  // namespace mote::compiler
