#include "importers/torque/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "importers/common/limits.hpp"

namespace mote::importer::torque {
namespace {

struct StockColor {
  std::string_view name;
  glm::dvec3 bytes;
};

// The commonest of the engine's names, which are the web's.
constexpr std::array<StockColor, 16> kStockColors = {{{"white", {255, 255, 255}},
                                                      {"black", {0, 0, 0}},
                                                      {"red", {255, 0, 0}},
                                                      {"green", {0, 128, 0}},
                                                      {"lime", {0, 255, 0}},
                                                      {"blue", {0, 0, 255}},
                                                      {"yellow", {255, 255, 0}},
                                                      {"cyan", {0, 255, 255}},
                                                      {"magenta", {255, 0, 255}},
                                                      {"orange", {255, 165, 0}},
                                                      {"purple", {128, 0, 128}},
                                                      {"gray", {128, 128, 128}},
                                                      {"brown", {165, 42, 42}},
                                                      {"silver", {192, 192, 192}},
                                                      {"gold", {255, 215, 0}},
                                                      {"pink", {255, 192, 203}}}};

// These file and label an object, and say nothing of its particles.
bool is_bookkeeping(std::string_view lower_name) {
  constexpr std::array<std::string_view, 12> kNames = {
      "class",  "classname",    "superclass",   "cansave",  "cansavedynamicfields", "hidden",
      "locked", "internalname", "persistentid", "category", "originalname",         "uiname"};
  return std::ranges::count(kNames, lower_name) != 0;
}

}  // namespace

Fields::Fields(Session& session, Draft& effect, const Datablocks& datablocks,
               const Datablock& block)
    : draft(effect), block_(block) {
  std::size_t order = 0;
  session.spend(block.location, kWorkOfDatablock);
  for (const Datablock* each : datablocks.lineage(block)) {
    session.spend(block.location, kWorkOfDatablock + each->assignments.size() * sizeof(Assignment));
    signs += VersionSigns(*each);
    for (const Assignment& assignment : each->assignments)
      entries_[{lower_case(assignment.field), assignment.index}] = {&assignment, order++};
  }
}

const Assignment* Fields::find(Slot slot) {
  known_.insert(slot.field);
  const auto found = entries_.find(key_of(slot));
  if (found == entries_.end()) return nullptr;
  found->second.read = true;
  const Assignment* assignment = found->second.assignment;
  if (assignment->contradicts) draft.note_repeat(assignment->location, assignment->field);
  return assignment;
}

const Assignment* Fields::find_last(std::initializer_list<Slot> names) {
  const Entry* last = nullptr;
  for (const Slot slot : names) {
    if (find(slot) == nullptr) continue;
    const Entry& entry = entries_.at(key_of(slot));
    if (last == nullptr || entry.order > last->order) last = &entry;
  }
  return last != nullptr ? last->assignment : nullptr;
}

Location Fields::place_of(Slot slot) {
  const Assignment* assignment = find(slot);
  return assignment != nullptr ? assignment->location : block_.location;
}

void Fields::note(Slot slot, std::string_view message) {
  draft.note(place_of(slot), fmt::format("{}: {}", slot.field, message));
}

const std::string* Fields::usable_text(Slot slot) {
  const Assignment* assignment = find(slot);
  if (assignment == nullptr) return nullptr;
  const Value& value = assignment->value;
  if (value.trust == Value::Trust::Unknown) {
    note(slot, value.doubt + ", so the default is used");
    return nullptr;
  }
  if (value.trust == Value::Trust::Guessed)
    note(slot, fmt::format("{}; {} is used", value.doubt, in_quotes(value.text)));
  return &value.text;
}

double Fields::number(Slot slot, double fallback, Limits limits) {
  const std::string* written = usable_text(slot);
  std::optional<double> value;
  if (written != nullptr)
    value = trim(*written).empty() ? 0 : draft.read_number(place_of(slot), slot.field, *written);
  const double held = std::clamp(value.value_or(fallback), limits.least, limits.most);
  if (value && held != *value)
    note(slot, fmt::format("Torque holds {} to {}", value_text(*value), value_text(held)));
  return held;
}

double Fields::whole_number(Slot slot, double fallback, Limits limits) {
  return std::trunc(number(slot, fallback, limits));
}

bool Fields::flag(Slot slot, bool fallback) {
  const std::string* written = usable_text(slot);
  if (written == nullptr) return fallback;
  const bool is_false = trim(*written).empty() || same_name(trim(*written), "false");
  if (!is_true(*written) && !is_false && !leading_number(*written))
    note(slot, fmt::format("Torque reads {} as false", in_quotes(*written)));
  return is_true(*written);
}

std::string Fields::text(Slot slot) {
  const std::string* written = usable_text(slot);
  return written != nullptr ? std::string(trim(*written)) : "";
}

glm::dvec4 Fields::vector(Slot slot, const glm::dvec4& fallback) {
  const std::string written = text(slot);
  const std::vector<std::string_view> words = words_of(written);
  if (words.empty()) return fallback;
  if (words.size() > 4) note(slot, "the numbers after the fourth are ignored");
  glm::dvec4 result(0, 0, 0, 1);
  for (int i = 0; i < std::min(static_cast<int>(words.size()), 4); ++i) {
    const std::optional<double> value = draft.read_number(place_of(slot), slot.field, words[i]);
    if (!value) return fallback;
    result[i] = *value;
  }
  return result;
}

glm::dvec4 Fields::color(Slot slot) {
  const auto stock = std::ranges::find(kStockColors, lower_case(text(slot)), &StockColor::name);
  if (stock != kStockColors.end()) return {stock->bytes / 255.0, 1};
  glm::dvec4 result = vector(slot, glm::dvec4(1));
  for (int i = 0; i < 4; ++i) {
    if (result[i] < 0 || result[i] > 1) note(slot, "Torque holds each channel between 0 and 1");
    result[i] = std::clamp(result[i], 0.0, 1.0);
  }
  return result;
}

void Fields::note_unread() {
  const std::vector<std::string_view> names(known_.begin(), known_.end());
  for (const auto& [key, entry] : entries_) {
    if (entry.read || is_bookkeeping(key.first) || draft.notes.size() > kMaxNotes) continue;
    const Assignment& assignment = *entry.assignment;
    if (key.first == "softparticles") {  // no misspelling of sortParticles
      draft.note(assignment.location,
                 "softParticles has given way to softnessDistance, and Torque ignores it");
      continue;
    }
    const bool is_field = std::ranges::count(names, key.first, lower_case) != 0;
    draft.note(
        assignment.location,
        is_field ? fmt::format("{} has no element {}, so Torque ignores this", assignment.field,
                               assignment.index)
                 : fmt::format("{} has no field {}, so Torque ignores it{}", class_name(block_.of),
                               in_quotes(assignment.field), did_you_mean(assignment.field, names)));
  }
}

}  // namespace mote::importer::torque
