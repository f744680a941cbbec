#include "importers/common/draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "importers/common/limits.hpp"
#include "importers/common/values.hpp"

namespace mote::importer {

void Draft::note(Location where, std::string message) {
  if (notes.size() > kMaxNotes) return;
  if (where.file == nullptr) where = location;
  const auto is_same = [&](const Note& other) {
    return other.location.file == where.file && other.location.offset == where.offset &&
           other.message == message;
  };
  if (std::ranges::any_of(notes, is_same)) return;
  if (notes.size() == kMaxNotes)
    message =
        fmt::format("this effect has more than {} warnings; the rest are left out", kMaxNotes);
  notes.push_back({where, std::move(message)});
}

void Draft::note_repeat(Location where, std::string_view field) {
  note(where, in_quotes(field) + " is given again; this one is used");
}

std::optional<double> Draft::read_number(Location where, std::string_view field,
                                         std::string_view text) {
  const std::optional<LeadingNumber> number = leading_number(text);
  if (!number) {
    note(where,
         fmt::format("{}: {} is not a usable number, so it is ignored", field, in_quotes(text)));
    return std::nullopt;
  }
  if (!number->whole) {
    const bool has_comma = text.find(',') != std::string_view::npos;
    note(where,
         fmt::format("{}: {} is read as {}{}", field, in_quotes(text), value_text(number->value),
                     has_comma ? "; a comma is no decimal point" : ""));
  }
  return number->value;
}

}  // namespace mote::importer
