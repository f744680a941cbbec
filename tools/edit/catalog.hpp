// What an element may hold, from the tables that the compiler checks it against.
#pragma once

#include "tools/edit/names.hpp"
#include "tools/edit/value.hpp"
#include "vm/src/program/op_table.hpp"

namespace mote::tools::edit {

// An attribute that an element has, or could have.
struct Field {
  enum class Kind : std::uint8_t { Number, Color, Switch, Keyword, Text };

  std::string name;
  Kind kind = Kind::Number;
  // The table's row. An argument of a template, or an unknown attribute, has an empty one.
  vm::Attribute info = {};
  std::size_t width = 0;  // numbers that one number stands for; 0 if it may be of any type
  bool is_whole = false;
  bool is_required = false;
  bool is_written = false;
  bool is_shared = false;  // it is one of those that all drawing ops have, or all nests
  // As it is written, or else its default. None if its absence means something else.
  std::optional<std::string> text = {};
};

// In the tables' order, and then any that they lack.
std::vector<Field> fields_of(const Workspace& workspace, const Address& address);
std::vector<Field> fields_for(const Workspace& workspace, std::size_t file, const Element& element);

// A keyword's spellings, or the names that are known to suit text.
std::vector<std::string> choices_for(const Workspace& workspace, const Address& address,
                                     const Field& field);

struct ElementKind {
  std::string name;
  std::string_view help = {};
  std::string_view group = {};          // a heading for it and its like
  std::optional<vm::Stage> stage = {};  // of an op
  std::string use_of = {};              // for a Use, its template
};

ElementKind kind_named(std::string_view name);
ElementKind kind_of(const Element& element);

// Whether the name is in a list such as "a|b", in any letter case.
bool is_among(std::string_view name, std::string_view list);

// Whether its name or its width says that a value of any type is a colour.
bool seems_a_color(std::string_view name, std::size_t width);

}  // namespace mote::tools::edit
