#include "importers/designer/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compiler/src/input/utf8_path.hpp"
#include "compiler/src/tooling.hpp"
#include "importers/common/limits.hpp"
#include "importers/designer/creator_assets.hpp"

namespace mote::importer::designer {

Settings::Settings(Draft& effect, const Document& document)
    : draft(effect), is_cocos(document.is_plist) {
  for (const Setting& setting : document.settings) {
    const Setting*& kept = by_name_[lower_case(setting.name)];
    if (kept != nullptr && kept->text != setting.text)
      draft.note_repeat(setting.location, setting.name);
    kept = &setting;
  }
  if (is_cocos) engine = shows_creator() ? Engine::Creator : Engine::Cocos2dx;
}

// By a uuid, by a blend factor in its own numbering, or by the .meta that it gives every file.
bool Settings::shows_creator() {
  const std::filesystem::path& effect = draft.location.file->path;
  const std::filesystem::path image = path_from_utf8(text("textureFileName")).filename();
  bool shown = CreatorAssets::includes(effect) ||
               (!image.empty() && CreatorAssets::includes(effect.parent_path() / image));
  for (const char* name : {"spriteFrameUuid", "textureUuid"}) shown |= find(name) != nullptr;
  for (const char* name : {"blendFuncSource", "blendFuncDestination"}) {
    const double factor = number_or_zero(text(name));
    shown |= factor > 1 && factor < kCreatorFactors.size();
  }
  return shown;
}

const Setting* Settings::find(const std::string& name) {
  asked_.insert(name);
  const auto found = by_name_.find(lower_case(name));
  return found != by_name_.end() ? found->second : nullptr;
}

Location Settings::place_of(const std::string& name) {
  const Setting* setting = find(name);
  return setting != nullptr ? setting->location : draft.location;
}

std::string Settings::text(const std::string& name) {
  const Setting* setting = find(name);
  return setting != nullptr ? std::string(trim(setting->text)) : "";
}

double Settings::number(const std::string& name) {
  const std::string written = text(name);
  if (written.empty()) {
    if (find(name) != nullptr) note(name, "it holds no number, and is read as 0");
    return 0;
  }
  if (same_name(written, "true") || same_name(written, "false"))
    return same_name(written, "true") ? 1 : 0;
  return draft.read_number(place_of(name), name, written).value_or(0);
}

Range Settings::varied(const std::string& name, const std::string& variance) {
  const double mean = number(name);
  return Range::around(mean, number(variance.empty() ? name + "Variance" : variance));
}

glm::dvec4 Settings::color(const std::string& name) {
  glm::dvec4 color;
  int channel = 0;
  for (const char* suffix : {"Red", "Green", "Blue", "Alpha"}) {
    const double value = color[channel++] = number(name + suffix);
    if (compiler::looks_like_bytes(std::array{static_cast<float>(value)}))
      note(name + suffix, "this looks like 0 to 255, but a channel is full at 1");
  }
  return color;
}

void Settings::note(const std::string& name, std::string_view message) {
  draft.note(place_of(name), fmt::format("{}: {}", name, message));
}

void Settings::note_unread() {
  const std::vector<std::string_view> known(asked_.begin(), asked_.end());
  for (const auto& [name, setting] : by_name_) {
    if (draft.notes.size() > kMaxNotes) return;
    if (std::ranges::count(known, name, lower_case) != 0) continue;
    draft.note(setting->location,
               fmt::format("{} is no field of the format, and is left out{}",
                           in_quotes(setting->name), did_you_mean(setting->name, known)));
  }
}

}  // namespace mote::importer::designer
