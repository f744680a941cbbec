// The expression language's functions, apart from `rand` and `randStep`. Names are in lower case.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/src/lower/values/builder.hpp"
#include "compiler/src/lower/values/typed.hpp"

namespace mote::compiler {

bool is_function(std::string_view name);
std::vector<std::string_view> function_names();

// Throws SourceError.
Typed lower_function(Builder& builder, std::string_view name, const std::vector<Typed>& arguments,
                     Location location);

Value lower_dot(Builder& builder, const Values& a, const Values& b);
// `amount / divisor`, or 0 unless the divisor is positive.
Value lower_share(Builder& builder, Value amount, Value divisor);
Value lower_length(Builder& builder, const Values& vector);

}  // namespace mote::compiler
