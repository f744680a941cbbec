// The images of a Cocos Creator project, as the .meta file beside each describes it.
#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <map>
#include <optional>
#include <string>

#include "importers/common/file_finder.hpp"
#include "mote/material.hpp"

namespace mote::importer::designer {

// Creator 3's numbers for the blend factors. The earlier versions use OpenGL's.
inline constexpr std::array kCreatorFactors = {BlendFactor::Zero,
                                               BlendFactor::One,
                                               BlendFactor::SrcAlpha,
                                               BlendFactor::DstAlpha,
                                               BlendFactor::OneMinusSrcAlpha,
                                               BlendFactor::OneMinusDstAlpha,
                                               BlendFactor::SrcColor,
                                               BlendFactor::DstColor,
                                               BlendFactor::OneMinusSrcColor,
                                               BlendFactor::OneMinusDstColor,
                                               BlendFactor::SrcAlphaSaturate,
                                               BlendFactor::ConstantColor,
                                               BlendFactor::OneMinusConstantColor,
                                               BlendFactor::ConstantAlpha,
                                               BlendFactor::OneMinusConstantAlpha};

// The part of an image that a sprite frame shows, in pixels from the top left.
struct SpriteFrame {
  glm::dvec2 corner{0};
  glm::dvec2 size{0};    // as it is shown
  bool rotated = false;  // it is stored a quarter turn clockwise
};

struct ImageAsset {
  std::filesystem::path path;
  std::optional<SpriteFrame> frame;
  bool premultiplies = false;  // Creator multiplies its alpha in as it loads it
};

class CreatorAssets {
 public:
  using Path = std::filesystem::path;

  explicit CreatorAssets(FileFinder& finder) : finder_(finder) {}

  // `from` is the file that holds the uuid. `as_frame` takes the image's sprite frame where the
  // uuid is the image's own.
  std::optional<ImageAsset> find(std::string_view uuid, bool as_frame, const Path& from);

  // The image with its sprite frame, or whole if it has no .meta.
  static ImageAsset describe(const Path& image);

  // Whether the file has a .meta of Creator's.
  static bool includes(const Path& file);

 private:
  struct Entry {
    ImageAsset asset;
    std::string sheet;  // for a frame of an atlas, the uuid of its image
    bool is_whole_file = false;
  };
  using Index = std::map<std::string, Entry>;  // by uuid, in lower case

  static void add_entries(const Path& file, Index& index);
  const Index& index_around(const Path& from);

  FileFinder& finder_;
  std::map<Path, Index> indexes_;  // by the top folder of the assets
};

}  // namespace mote::importer::designer
