// Dynamic equations: small scripts that change a value by what the game gives.
#pragma once

#include "importers/effekseer/values/scope.hpp"

namespace mote::importer::effekseer {

// One of the four numbers that the game gives, as a Param.
Expr dynamic_input(Scope& scope, int number);

// `reference` holds the equation's number. With none, or one that cannot be read, the result is
// `value`. The inputs that it reads are declared as Params.
Expr apply_equation(Scope& scope, Item reference, const Expr& value);

}  // namespace mote::importer::effekseer
