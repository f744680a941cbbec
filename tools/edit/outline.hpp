// The elements of an XML file as the compiler reads them, with the text that each takes up.
#pragma once

#include <cstdint>
#include <optional>

#include "tools/edit/splice.hpp"

namespace mote::tools::edit {

struct Attribute {
  std::string name;
  std::string value;                   // with its entities decoded, and '\n' for any line end
  Span whole;                          // from its name to its last quote
  Span written;                        // between the quotes
  std::vector<std::uint32_t> offsets;  // as in compiler::Text

  // Where a byte of the value was written.
  [[nodiscard]] std::size_t in_file(std::size_t byte) const {
    return offsets.empty() ? written.begin + byte : offsets[byte];
  }
};

// Names match in any letter case.
struct Element {
  std::string name;
  std::vector<Attribute> attributes;
  std::vector<Element> children;
  Span whole;
  std::optional<Span> content;  // between its tags, if it has two

  [[nodiscard]] bool is(std::string_view kind) const;
  [[nodiscard]] const Attribute* find(std::string_view attribute) const;
  // The value without the space around it; empty if it is not written.
  [[nodiscard]] std::string word(std::string_view attribute) const;
};

// The number of each child on the way from the root to an element.
using Path = std::vector<std::size_t>;

struct Outline {
  std::optional<Element> root;  // none if the XML itself has a fault
  std::string fault;

  [[nodiscard]] const Element* find(const Path& path) const;
};

Outline read_outline(std::string_view bytes);

// Those in text that lies between elements.
std::vector<Span> comments_in(std::string_view text, Span gap);

}  // namespace mote::tools::edit
