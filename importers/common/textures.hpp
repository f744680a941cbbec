// Finds an effect's texture and gives it a name in the output, or picks a built-in one instead.
#pragma once

#include <glm/vec2.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "importers/common/draft.hpp"
#include "importers/common/file_finder.hpp"
#include "importers/common/image.hpp"
#include "importers/common/output_folder.hpp"

namespace mote::importer {

struct Texture {
  std::string name = "builtin:soft";  // or a file beside the effect
  double aspect = 1;                  // width / height
  bool opaque = false;
  Attributes sheet;    // `tiles` and `frames`, if several images were packed into it
  glm::ivec2 size{0};  // in pixels; 0 for a built-in one

  [[nodiscard]] bool is_builtin() const { return name.starts_with("builtin:"); }
};

// Some engines multiply an image's colours by its alpha as they load it.
enum class TexelAlpha : bool { AsStored, MultipliedIn };

class Textures {
 public:
  Textures(FileFinder& finder, OutputFolder& folder) : finder_(finder), folder_(folder) {}

  // The image that `written` names from the file of `where`. Notes one that is not where it says.
  std::optional<std::filesystem::path> find(Draft& draft, std::string_view written, Location where);

  // The same from another file, with no note.
  std::optional<FileFinder::Found> find_from(const std::filesystem::path& file,
                                             std::string_view written);

  // Both add the image to the draft, and throw ImageError.
  Texture copy(Draft& draft, const std::filesystem::path& path, TexelAlpha alpha = {});
  Texture add(Draft& draft, std::string_view stem, std::string bytes, TexelAlpha alpha = {});

  // `find` and `copy`, or else `stand_in`.
  Texture take(Draft& draft, std::string_view written, Location where);

  // The same for the frames of an animation, which are packed into one sheet. If any cannot be had,
  // it is the first alone.
  Texture take_frames(Draft& draft, std::span<const std::string> written, Location where);

  // The built-in texture that best suits the name. Notes `problem`, which is why it is needed.
  static Texture stand_in(Draft& draft, std::string_view written, Location where,
                          std::string_view problem);

  // For its pixels alone; nothing is added to the draft. Throws ImageError.
  Image load(const Draft& draft, const std::filesystem::path& path);

 private:
  using Path = std::filesystem::path;

  struct Picture {
    Image image;
    std::string bytes;  // of its file; empty if it has none yet
  };

  void spend(const Draft& draft, std::size_t pixels);

  // All of these throw ImageError.
  void require_allowance(const Draft& draft);
  Picture decode(const Draft& draft, std::string bytes);
  Picture read(const Draft& draft, const Path& path);
  Texture keep(std::string_view stem, Picture picture, TexelAlpha alpha = {});
  Texture pack(const Draft& draft, std::span<const std::string> written,
               std::span<const Path> paths);

  FileFinder& finder_;
  OutputFolder& folder_;
  std::map<const SourceFile*, std::size_t> pixels_spent_;
  // Many effects may name the same images, so what came of them is kept.
  std::map<std::pair<Path, TexelAlpha>, Texture> copies_;
  std::map<std::vector<Path>, Texture> sheets_;
  std::map<Path, std::string> faults_;
};

}  // namespace mote::importer
