// New elements and attributes, with values to start from.
#pragma once

#include "tools/edit/catalog.hpp"

namespace mote::tools::edit {

// Something to start from, for a field with no text.
std::string starter_for(const Workspace& workspace, const Address& address, const Field& field);

bool holds_elements(const Element& element);

// By group, with a Use of each template that suits the holder.
std::vector<ElementKind> kinds_inside(const Workspace& workspace, const Address& holder);

// Adds one with what it needs to compile, after others of its stage or of an earlier one. Throws
// Refusal.
Address add_element(Workspace& workspace, const Address& holder, const ElementKind& kind);
// The copy gets a name of its own, if it declares one. Throws Refusal.
Address duplicate_element(Workspace& workspace, const Address& address);

}  // namespace mote::tools::edit
