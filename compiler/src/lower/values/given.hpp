// What an effect reads of its game: the quality tier, and the firings of triggers.
#pragma once

#include "compiler/src/lower/values/lowering.hpp"

namespace mote::compiler {

// Lists the triggers and shapes that the document declares. Throws SourceError.
void list_signals(Lowering& effect);

// The Trigger or Shape of this name that `scope` sees. Throws SourceError.
const Node& find_signal(const Lowering& effect, const Scope& scope, Declared::Kind kind,
                        std::string_view name, Location location);
// Its place in Module::triggers. Throws SourceError.
std::size_t find_trigger(Lowering& effect, const Scope& scope, std::string_view name,
                         Location location);

// For a KillIf whose test is true until a trigger fires, though it reads as the opposite.
void warn_of_early_kill(Lowering& effect, const Node& kill);

// These throw LimitError.
Value lower_quality(Lowering& effect, Location location);
// At `before` seconds before the end of the step. `age` is that of a particle, if there is one.
Value lower_since(Lowering& effect, Builder& builder, std::size_t trigger, Value before,
                  std::optional<Value> age);

}  // namespace mote::compiler
