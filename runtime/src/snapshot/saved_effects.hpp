// Matches a snapshot's effects to a world's by their contents, whatever the order of loading.
#pragma once

#include "runtime/src/snapshot/layout.hpp"
#include "runtime/src/snapshot/reader.hpp"

namespace mote::snapshot {

// Reads the list, and sets each loaded effect's `saved_slot`. One that had no instances may be
// missing. In earnest it restores their counts too.
void read_effects(Reader& in, WorldState& world, bool in_earnest);

// The index of the loaded effect that has that `saved_slot`.
std::optional<std::uint32_t> loaded_index(const Effects& effects, std::uint32_t saved_slot);

// One that was playing.
struct ResumingEffect {
  std::uint32_t slot = 0;
  std::optional<std::uint32_t> loaded;  // the index of the same file, or else of one of its name
  bool unchanged = false;
  std::string_view name;
  Layout layout;
  std::uint32_t instances = 0;
};

// Reads the list, and changes nothing. Version 1 does not say whether its world `interpolated`.
std::span<ResumingEffect> match_for_resume(Reader& in, const Effects& effects, bool interpolated,
                                           vm::Region& memory);
// Reads it again for the counts, in which no particle is left alive.
void resume_counts(Reader& in, Effects& effects, bool in_earnest);

}  // namespace mote::snapshot
