// Picks the particle and emitter datablocks out of a script, and skips the rest.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "importers/common/draft.hpp"
#include "importers/torque/expression.hpp"

namespace mote::importer::torque {

struct Assignment {
  std::string field;
  int index = 0;
  Value value;
  Location location;         // of the field's name
  bool contradicts = false;  // an earlier one to the same field, between the same braces
};

enum class BlockClass : std::uint8_t { Particle, Emitter };

struct Datablock {
  BlockClass of = BlockClass::Particle;
  std::string name;
  std::string parent;
  Location location;  // of its name; with no file for one of the engine's own
  std::vector<Assignment> assignments;
  std::optional<Note> fault;  // what stopped it from being read
};

// `Name.field = value;` where no datablock of that name is above it in the file.
struct DistantChange {
  std::string name;
  Location location;
};

struct Script {
  std::vector<Datablock> datablocks;
  std::vector<Note> skipped;  // emitters, and changes to datablocks, that cannot be imported
  std::vector<DistantChange> distant_changes;
};

std::string_view class_name(BlockClass of);

// Leaves the globals that the file sets in `variables`. Throws SourceError if it is past a limit.
Script read_script(const SourceFile& file, Variables& variables);

}  // namespace mote::importer::torque
