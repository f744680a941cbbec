// The datablocks of all the files given, and the engine's own two.
#pragma once

#include <deque>
#include <map>

#include "importers/torque/version.hpp"

namespace mote::importer::torque {

class Datablocks {
 public:
  Datablocks();

  const Datablock& add(Datablock block);

  [[nodiscard]] bool has(std::string_view name) const;

  // Several games' files may be given at once, so a name means the last one before `user` in its
  // own file, or else the one in the nearest file. Null if there is none.
  [[nodiscard]] const Datablock* find(BlockClass of, std::string_view name,
                                      const Datablock& user) const;

  // The block and its parents, the most remote first. Throws SourceError.
  [[nodiscard]] std::vector<const Datablock*> lineage(const Datablock& block) const;

  // Of all the datablocks in the file that holds this one.
  [[nodiscard]] const VersionSigns& signs_around(const Datablock& block) const {
    return signs_.at(block.location.file);
  }

 private:
  struct Entry {
    Datablock block;
    std::filesystem::path file;  // absolute
  };

  std::deque<Entry> entries_;
  std::map<std::pair<BlockClass, std::string>, std::vector<const Entry*>> by_name_;
  std::map<const SourceFile*, VersionSigns> signs_;
};

}  // namespace mote::importer::torque
