// A datablock's fields after inheritance, converted as the engine converts them.
#pragma once

#include <map>
#include <set>

#include "importers/common/session.hpp"
#include "importers/common/values.hpp"
#include "importers/torque/datablocks.hpp"

namespace mote::importer::torque {

// A field, or one element of an array.
struct Slot {
  Slot(const char* field_name, int element = 0) : field(field_name), index(element) {}
  std::string_view field;
  int index;
};

// What the engine holds a number to.
struct Limits {
  double least = -1e9;
  double most = 1e9;
};

// The fields that a reader asks for are the class's; `note_unread` tells of all the others.
class Fields {
 public:
  // Throws SourceError.
  Fields(Session& session, Draft& effect, const Datablocks& datablocks, const Datablock& block);

  // Null if it was never set.
  const Assignment* find(Slot slot);
  // Of several names for one field, the one that was set last.
  const Assignment* find_last(std::initializer_list<Slot> names);
  // The block's own place, if it was never set.
  Location place_of(Slot slot);

  double number(Slot slot, double fallback, Limits limits = {});
  double whole_number(Slot slot, double fallback, Limits limits = {});
  bool flag(Slot slot, bool fallback = false);
  std::string text(Slot slot);
  // Numbers that are not written are 0, except the fourth, which is 1.
  glm::dvec4 vector(Slot slot, const glm::dvec4& fallback);
  glm::dvec4 color(Slot slot);

  void note(Slot slot, std::string_view message);
  void note_unread();

  Draft& draft;
  VersionSigns signs;  // of the block and its parents

 private:
  using Key = std::pair<std::string, int>;
  struct Entry {
    const Assignment* assignment;
    std::size_t order;
    bool read = false;
  };

  // Null if it is not set, or cannot be worked out.
  const std::string* usable_text(Slot slot);
  static Key key_of(Slot slot) { return {lower_case(slot.field), slot.index}; }

  const Datablock& block_;
  std::map<Key, Entry> entries_;
  std::set<std::string_view> known_;
};

}  // namespace mote::importer::torque
