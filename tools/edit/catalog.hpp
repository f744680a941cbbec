// What an element may hold, from the tables that the compiler checks it against.
#pragma once

#include "tools/edit/value.hpp"
#include "tools/edit/workspace.hpp"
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

// A keyword's spellings, or the names that are known to suit text.
std::vector<std::string> choices_for(const Workspace& workspace, const Address& address,
                                     const Field& field);

// Something to start from, for a field with no text.
std::string starter_for(const Workspace& workspace, const Address& address, const Field& field);

struct ElementKind {
  std::string name;
  std::string_view help = {};
  std::string_view group = {};          // a heading for it and its like
  std::optional<vm::Stage> stage = {};  // of an op
  std::string use_of = {};              // for a Use, its template
};

ElementKind kind_of(const Element& element);

bool holds_elements(const Element& element);

// By group, with a Use of each template that suits the holder.
std::vector<ElementKind> kinds_inside(const Workspace& workspace, const Address& holder);

// Adds one with what it needs to compile, after others of its stage or of an earlier one. Throws
// Refusal.
Address add_element(Workspace& workspace, const Address& holder, const ElementKind& kind);
// The copy gets a name of its own, if it declares one. Throws Refusal.
Address duplicate_element(Workspace& workspace, const Address& address);

// The first file that includes this one, by any path, or else itself.
std::size_t root_of(const Workspace& workspace, std::size_t file);
// The top-level elements of that kind, in the files that a name in `file` can reach.
std::vector<Address> declared(const Workspace& workspace, std::size_t file, std::string_view kind);
std::optional<Address> find_declared(const Workspace& workspace, std::size_t file,
                                     std::string_view kind, std::string_view name);

// Whether its name or its width says that a value of any type is a colour.
bool seems_a_color(std::string_view name, std::size_t width);

}  // namespace mote::tools::edit
