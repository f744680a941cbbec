#include "importers/ogre/properties.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "importers/common/limits.hpp"

namespace mote::importer::ogre {

const Statement* Properties::find(const std::string& name) {
  asked_.insert(name);
  const auto last =
      std::find_if(block.body.rbegin(), block.body.rend(),
                   [&](const Statement& each) { return !each.is_block && each.keyword() == name; });
  if (last == block.body.rend()) return nullptr;
  if (last->contradicts) draft.note_repeat(last->location(), name);
  return &*last;
}

Location Properties::place_of(const std::string& name) {
  const Statement* statement = find(name);
  return (statement != nullptr ? *statement : block).location();
}

std::vector<const Statement*> Properties::blocks(const std::string& keyword) {
  if (find(keyword) != nullptr) note(keyword, "no block follows, so it is ignored");
  asked_as_blocks_.insert(keyword);
  std::vector<const Statement*> all;
  for (const Statement& each : block.body) {
    if (each.is_block && each.keyword() == keyword) all.push_back(&each);
  }
  return all;
}

void Properties::note(const std::string& name, std::string_view message) {
  draft.note(place_of(name), fmt::format("{}: {}", name, message));
}

std::string Properties::text(const std::string& name, std::string fallback) {
  const Statement* statement = find(name);
  return statement != nullptr ? statement->text_from(1) : std::move(fallback);
}

std::string Properties::choice(const std::string& name,
                               const std::vector<std::string_view>& choices) {
  std::string written = text(name, std::string(choices[0]));
  if (std::ranges::count(choices, written) != 0) return written;
  note(name, fmt::format("{} is ignored{}", in_quotes(written),
                         compiler::nearest_or_all(written, choices)));
  return std::string(choices[0]);
}

bool Properties::flag(const std::string& name, bool fallback) {
  if (find(name) == nullptr) return fallback;
  const std::string written = lower_case(text(name));
  const auto starts = [&](const char* word) { return written.starts_with(word); };
  if (starts("true") || starts("yes") || starts("on") || starts("1")) return true;
  if (starts("false") || starts("no") || starts("off") || starts("0")) return false;
  note(name, in_quotes(written) + " is neither true nor false, so it is ignored");
  return fallback;
}

std::vector<double> Properties::numbers(const std::string& name, std::size_t least,
                                        std::size_t most) {
  const Statement* statement = find(name);
  if (statement == nullptr) return {};
  const std::size_t count = statement->words.size() - 1;
  if (count < least || (count > most && most > 1)) {
    note(name, fmt::format("it needs {}{} number{}, so it is ignored", least,
                           most > least ? fmt::format(" or {}", most) : "", most > 1 ? "s" : ""));
    return {};
  }
  if (count > most) note(name, "only the first value is read");
  std::vector<double> values;
  for (const Word& word : std::span(statement->words).subspan(1, std::min(count, most))) {
    const std::optional<double> value = draft.read_number(word.location, name, word.text);
    if (!value) return {};
    values.push_back(*value);
  }
  return values;
}

double Properties::number(const std::string& name, double fallback) {
  const std::vector<double> values = numbers(name, 1, 1);
  return values.empty() ? fallback : values[0];
}

double Properties::held(const std::string& name, double value, double least, double most) {
  const double within = std::clamp(value, least, most);
  if (within != value)
    note(name, fmt::format("{} is held to {}", value_text(value), value_text(within)));
  return within;
}

glm::dvec3 Properties::vector(const std::string& name, const glm::dvec3& fallback) {
  const std::vector<double> values = numbers(name, 3, 3);
  return values.empty() ? fallback : glm::dvec3(values[0], values[1], values[2]);
}

glm::dvec4 Properties::color(const std::string& name, const glm::dvec4& fallback) {
  std::vector<double> values = numbers(name, 3, 4);
  if (values.empty()) return fallback;
  values.resize(4, 1);
  for (double& value : values) {
    if (value < 0 || value > 1) note(name, "each channel is held between 0 and 1");
    value = std::clamp(value, 0.0, 1.0);
  }
  return {values[0], values[1], values[2], values[3]};
}

std::string Properties::later_of(const std::string& both, const std::string& end) {
  return std::less()(find(both), find(end)) ? end : both;
}

Range Properties::range(const std::string& name, double fallback) {
  const double both = number(name, fallback);
  return {number(later_of(name, name + "_min"), both), number(later_of(name, name + "_max"), both)};
}

void Properties::note_unread() {
  const std::vector<std::string_view> known(asked_.begin(), asked_.end());
  for (const Statement& each : block.body) {
    if (draft.notes.size() > kMaxNotes) return;
    const std::string& name = each.keyword();
    if (!asked_.contains(name)) {
      draft.note(each.location(), fmt::format("OGRE has no attribute {} here, and ignores it{}",
                                              in_quotes(name), did_you_mean(name, known)));
    } else if (each.is_block && !asked_as_blocks_.contains(name)) {
      draft.note(each.location(), name + ": a block follows, so both are ignored");
    }
  }
}

}  // namespace mote::importer::ogre
