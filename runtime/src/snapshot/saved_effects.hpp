// Matches a snapshot's effects to a world's by their contents, whatever the order of loading.
#pragma once

#include "runtime/src/snapshot/reader.hpp"

namespace mote::snapshot {

// Reads the list, and sets each loaded effect's `saved_slot`. One that had no instances may be
// missing. In earnest it restores their counts too.
void read_effects(Reader& in, WorldState& world, bool in_earnest);

// The index of the loaded effect that has that `saved_slot`.
std::optional<std::uint32_t> loaded_index(const Effects& effects, std::uint32_t saved_slot);

}  // namespace mote::snapshot
