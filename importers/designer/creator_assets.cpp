#include "importers/designer/creator_assets.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "compiler/src/input/utf8_path.hpp"
#include "importers/common/limits.hpp"
#include "importers/common/text.hpp"

namespace mote::importer::designer {
namespace {

using Json = nlohmann::json;

std::filesystem::path meta_of(std::filesystem::path file) { return file += ".meta"; }

// 0 if it is missing, or too large to be read.
std::size_t size_of_meta(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(meta_of(file), error);
  return error || size > kMaxInputBytes ? 0 : size;
}

// No object, unless the file has a .meta that is JSON.
Json read_meta(const std::filesystem::path& file) {
  if (size_of_meta(file) == 0) return {};
  const std::string bytes = compiler::read_file(meta_of(file)).bytes.value_or("");
  return Json::parse(decode_source(file, bytes).text, nullptr, false);
}

// Creator 3 keeps in `userData` what the earlier versions keep at the top. Null if it is missing.
const Json& member(const Json& meta, const char* name) {
  static const Json missing;
  if (const auto found = meta.find(name); found != meta.end()) return *found;
  const auto data = meta.find("userData");
  return data != meta.end() && data->contains(name) ? (*data)[name] : missing;
}

std::string uuid_in(const Json& meta, const char* name) {
  const Json& value = member(meta, name);
  return value.is_string() ? lower_case(value.get_ref<const std::string&>()) : "";
}

std::optional<SpriteFrame> frame_in(const Json& meta) {
  std::array<double, 4> numbers{};
  std::size_t count = 0;
  for (const char* name : {"trimX", "trimY", "width", "height"}) {
    const Json& value = member(meta, name);
    if (!value.is_number()) return std::nullopt;
    numbers.at(count++) = value.get<double>();
  }
  return SpriteFrame{
      {numbers[0], numbers[1]}, {numbers[2], numbers[3]}, member(meta, "rotated") == true};
}

bool has_extension(const std::filesystem::path& file,
                   std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, lower_case(to_utf8(file.extension()))) != 0;
}

}  // namespace

bool CreatorAssets::includes(const Path& file) { return !uuid_in(read_meta(file), "uuid").empty(); }

ImageAsset CreatorAssets::describe(const Path& image) {
  const Json meta = read_meta(image);
  ImageAsset asset = {image, std::nullopt, member(meta, "premultiplyAlpha") == true};
  for (const Json& part : member(meta, "subMetas")) {
    if (!asset.frame) asset.frame = frame_in(part);
  }
  return asset;
}

void CreatorAssets::add_entries(const Path& file, Index& index) {
  const Json meta = read_meta(file);
  const bool is_atlas = has_extension(file, {".plist"});
  const bool premultiplies = member(meta, "premultiplyAlpha") == true;
  if (!is_atlas)
    index.try_emplace(uuid_in(meta, "uuid"), Entry{{file, std::nullopt, premultiplies}, "", true});
  for (const Json& part : member(meta, "subMetas")) {
    std::string sheet = uuid_in(part, "rawTextureUuid");
    if (sheet.empty()) sheet = uuid_in(part, "imageUuidOrDatabaseUri");
    index.try_emplace(uuid_in(part, "uuid"),
                      Entry{{file, frame_in(part), premultiplies}, is_atlas ? sheet : ""});
  }
  index.erase("");
}

// Each folder inside a project's `assets` has a .meta too, which leads up to it.
const CreatorAssets::Index& CreatorAssets::index_around(const Path& from) {
  Path top = absolute_path(from).parent_path();
  while (top.has_relative_path() && includes(top)) top = top.parent_path();
  const auto [known, is_new] = indexes_.try_emplace(top);
  if (!is_new) return known->second;
  std::size_t bytes = 0;
  for (Path file : finder_.find_all(".meta", top / from.filename())) {
    file.replace_extension();
    if (!has_extension(file, {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".gif", ".tif", ".tiff",
                              ".webp", ".plist"}))
      continue;
    bytes += size_of_meta(file);
    if (bytes > kMaxMetaBytesInProject) break;
    add_entries(file, known->second);
  }
  return known->second;
}

std::optional<ImageAsset> CreatorAssets::find(std::string_view uuid, bool as_frame,
                                              const Path& from) {
  const Index& index = index_around(from);
  // Creator 3 names a part of an asset by the asset's uuid, an @ and the part's id.
  const auto entry_of = [&](const std::string& name) -> const Entry* {
    auto found = index.find(name);
    if (found == index.end()) found = index.find(name.substr(0, name.find('@')));
    return found != index.end() ? &found->second : nullptr;
  };
  const Entry* entry = entry_of(lower_case(uuid));
  if (entry == nullptr) return std::nullopt;
  if (entry->is_whole_file && as_frame) return describe(entry->asset.path);
  if (entry->sheet.empty()) return entry->asset;
  const Entry* sheet = entry_of(entry->sheet);
  if (sheet == nullptr) return std::nullopt;
  return ImageAsset{sheet->asset.path, entry->asset.frame, sheet->asset.premultiplies};
}

}  // namespace mote::importer::designer
