#include "compiler/src/import/textures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "compiler/src/import/values.hpp"

namespace mote::importer {
namespace {

constexpr std::array<std::string_view, 9> kImageExtensions = {
    ".png", ".jpg", ".jpeg", ".tga", ".dds", ".bmp", ".gif", ".tif", ".tiff"};

std::string_view builtin_like(std::string_view written) {
  const std::string name = lower_case(written.substr(written.find_last_of("/\\") + 1));
  const auto has_any = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](auto part) { return name.find(part) != name.npos; });
  };
  if (has_any({"smoke", "dust", "dirt", "cloud", "mist", "steam", "fog", "vapor", "explosion"}))
    return "builtin:smoke";
  return has_any({"spark", "star"}) ? "builtin:spark" : "builtin:soft";
}

bool is_opaque(const Image& image) {
  for (std::size_t alpha = 3; alpha < image.pixels.size(); alpha += 4) {
    if (image.pixels[alpha] != 255) return false;
  }
  return true;
}

void multiply_alpha_in(Image& image) {
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    if (i % 4 != 3)
      image.pixels[i] =
          static_cast<std::uint8_t>((image.pixels[i] * image.pixels[i | 3] + 127) / 255);
  }
}

// Stretches `frame` to the size of a tile.
void paste(const Image& frame, glm::ivec2 tile_size, glm::ivec2 tile, Image& sheet) {
  for (int y = 0; y < tile_size.y; ++y) {
    for (int x = 0; x < tile_size.x; ++x) {
      const glm::ivec2 from = glm::ivec2(x * frame.width, y * frame.height) / tile_size;
      const glm::ivec2 to = tile * tile_size + glm::ivec2(x, y);
      std::copy_n(&frame.pixels[std::size_t{4} * (from.y * frame.width + from.x)], 4,
                  &sheet.pixels[std::size_t{4} * (to.y * sheet.width + to.x)]);
    }
  }
}

}  // namespace

std::optional<std::filesystem::path> Textures::find(Draft& draft, std::string_view written,
                                                    Location where) {
  const SourceFile& from = *(where.file != nullptr ? where : draft.location).file;
  const std::optional<FileFinder::Found> found = finder_.find(written, from.path, kImageExtensions);
  if (!found) return std::nullopt;
  if (found->elsewhere) {
    const auto shown = found->path.lexically_relative(absolute_path(from.path).parent_path());
    draft.note(where, fmt::format("there is no {}; {} has the same name, and is used instead",
                                  in_quotes(written), in_quotes(to_utf8(shown))));
  }
  return found->path;
}

std::string Textures::read(const std::filesystem::path& path) {
  compiler::FileContents contents = compiler::read_file(path);
  if (!contents.bytes) throw ImageError("cannot be read: " + contents.failure);
  return std::move(*contents.bytes);
}

Texture Textures::copy(Draft& draft, const std::filesystem::path& path, TexelAlpha alpha) {
  if (const auto known = copied_.find({path, alpha}); known != copied_.end()) {
    draft.textures.push_back(known->second.second);
    return known->second.first;
  }
  Texture texture = add(draft, to_utf8(path.stem()), read(path), alpha);
  copied_.try_emplace({path, alpha}, texture, draft.textures.back());
  return texture;
}

Texture Textures::add(Draft& draft, std::string_view stem, std::string bytes, TexelAlpha alpha) {
  Image image = decode_image(bytes);
  const bool opaque = is_opaque(image);
  const bool multiplies = alpha == TexelAlpha::MultipliedIn && !opaque;
  if (multiplies) multiply_alpha_in(image);
  if (multiplies || portable_extension(bytes).empty()) bytes = encode_png(image);
  const std::string name =
      folder_.name_texture(fmt::format("{}{}", stem, multiplies ? "_premultiplied" : ""),
                           portable_extension(bytes), bytes);
  draft.textures.push_back({name, std::move(bytes)});
  return {name, static_cast<double>(image.width) / image.height, opaque};
}

Texture Textures::take(Draft& draft, std::string_view written, Location where) {
  try {
    const std::optional<std::filesystem::path> path = find(draft, written, where);
    if (!path) throw ImageError("cannot be found");
    return copy(draft, *path);
  } catch (const ImageError& fault) {
    return stand_in(draft, written, where,
                    fmt::format("texture {} {}", in_quotes(written), fault.what()));
  }
}

Texture Textures::take_frames(Draft& draft, std::span<const std::string> written, Location where) {
  const auto count = static_cast<int>(written.size());
  const auto columns = static_cast<int>(std::ceil(std::sqrt(count)));
  const int rows = (count + columns - 1) / columns;
  std::string subject;
  try {
    std::optional<Image> sheet;
    for (int i = 0; i < count; ++i) {
      subject = "frame " + in_quotes(written[i]);
      const std::optional<std::filesystem::path> path = find(draft, written[i], where);
      if (!path) throw ImageError("cannot be found");
      const Image frame = decode_image(read(*path));
      subject = "a sheet of the frames";
      if (!sheet) sheet.emplace(columns * frame.width, rows * frame.height);
      paste(frame, {sheet->width / columns, sheet->height / rows}, {i % columns, i / columns},
            *sheet);
    }
    Texture texture =
        add(draft, to_utf8(path_from_utf8(written[0]).stem()) + "_sheet", encode_png(*sheet));
    texture.sheet = {{"tiles", value_text(glm::dvec2(columns, rows))},
                     {"frames", count < columns * rows ? fmt::format("0-{}", count - 1) : ""}};
    return texture;
  } catch (const ImageError& fault) {
    draft.note(where, fmt::format("{} {}, so the texture is not animated", subject, fault.what()));
    return take(draft, written[0], where);
  }
}

Texture Textures::stand_in(Draft& draft, std::string_view written, Location where,
                           std::string_view problem) {
  Texture texture = {std::string(builtin_like(written))};
  draft.note(where, fmt::format("{}; {} is used instead", problem, texture.name));
  return texture;
}

}  // namespace mote::importer
