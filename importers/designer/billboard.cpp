// The texture and the blend.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compiler/src/input/utf8_path.hpp"
#include "importers/common/look.hpp"
#include "importers/designer/embedded.hpp"
#include "importers/designer/parts.hpp"

namespace mote::importer::designer {
namespace {

using Factor = BlendFactor;

std::optional<Factor> factor_numbered(double number, Engine engine) {
  for (std::size_t i = 0; engine == Engine::Creator && i < kCreatorFactors.size(); ++i) {
    if (static_cast<double>(i) == number) return kCreatorFactors.at(i);
  }
  constexpr std::array<std::pair<double, Factor>, 11> kGlNumbers = {
      {{0, Factor::Zero},
       {1, Factor::One},
       {768, Factor::SrcColor},
       {769, Factor::OneMinusSrcColor},
       {770, Factor::SrcAlpha},
       {771, Factor::OneMinusSrcAlpha},
       {772, Factor::DstAlpha},
       {773, Factor::OneMinusDstAlpha},
       {774, Factor::DstColor},
       {775, Factor::OneMinusDstColor},
       {776, Factor::SrcAlphaSaturate}}};
  for (const auto& [known, factor] : kGlNumbers) {
    if (known == number) return factor;
  }
  return std::nullopt;
}

Factor read_factor(Settings& settings, const std::string& name, Factor fallback) {
  const std::string written = settings.text(name);
  const std::optional<LeadingNumber> number = leading_number(written);
  const std::optional<Factor> factor =
      number ? factor_numbered(number->value, settings.engine) : blend_factor_named(written);
  if (!factor) {
    settings.note(name, fmt::format("{}, so that of alpha blending is used",
                                    written.empty() ? "it is missing"
                                                    : in_quotes(written) + " is no blend factor"));
    return fallback;
  }
  if (factor == Factor::Zero && settings.engine == Engine::Creator) {
    settings.note(name, "Cocos Creator takes 0 for no value, and uses that of alpha blending");
    return fallback;
  }
  if (factor != Factor::DstAlpha && factor != Factor::OneMinusDstAlpha) return *factor;
  settings.note(name, "the target is taken to be opaque, so its alpha counts as 1");
  return factor == Factor::DstAlpha ? Factor::One : Factor::Zero;
}

struct ChosenImage {
  Texture texture;
  std::optional<SpriteFrame> frame;
};

// Finds the image, and copies it with the texels that its engine blends.
class ImageChooser {
 public:
  // `blend_premultiplies` if the blend that is written multiplies each texel by its alpha.
  ImageChooser(Settings& settings, Session& session, bool blend_premultiplies)
      : settings_(settings),
        textures_(session.textures),
        blend_premultiplies_(blend_premultiplies) {}

  // A uuid comes first, then a file of the name beside the effect, then the embedded image.
  ChosenImage choose(CreatorAssets& assets) {
    const std::string name = settings_.text("textureFileName");
    const Setting* data = settings_.find("textureImageData");
    const bool embeds = data != nullptr && !trim(data->text).empty();
    if (std::optional<ChosenImage> image = by_uuid(assets)) return *image;
    const bool is_creator = settings_.engine == Engine::Creator;
    std::string subject = "texture " + in_quotes(name);
    Location where = settings_.place_of("textureFileName");
    try {
      const auto file = textures_.find(draft_, name, where);
      const bool is_beside = file && file->parent_path() == absolute_path(effect_).parent_path();
      if (file && (is_beside || !embeds))
        return copy(is_creator ? CreatorAssets::describe(*file) : ImageAsset{*file, {}, true});
      if (!embeds) throw ImageError("cannot be found");
      subject = "the embedded texture";
      where = data->location;
      const std::filesystem::path named = name.empty() ? effect_ : path_from_utf8(name);
      return {textures_.add(draft_, to_utf8(named.stem()), unpack_texture(data->text),
                            texel_alpha(!is_creator))};
    } catch (const ImageError& fault) {
      return {Textures::stand_in(
          draft_, name, where,
          name.empty() && !embeds ? "no texture file is named" : subject + ' ' + fault.what())};
    }
  }

 private:
  [[nodiscard]] TexelAlpha texel_alpha(bool engine_premultiplies) const {
    return engine_premultiplies && !blend_premultiplies_ ? TexelAlpha::MultipliedIn
                                                         : TexelAlpha::AsStored;
  }

  ChosenImage copy(const ImageAsset& asset) {
    return {textures_.copy(draft_, asset.path, texel_alpha(asset.premultiplies)), asset.frame};
  }

  std::optional<ChosenImage> by_uuid(CreatorAssets& assets) {
    if (settings_.engine != Engine::Creator) return std::nullopt;
    for (const auto& [field, as_frame] :
         {std::pair("spriteFrameUuid", true), {"textureUuid", false}}) {
      const std::string uuid = settings_.text(field);
      if (uuid.empty()) continue;
      const std::optional<ImageAsset> asset = assets.find(uuid, as_frame, effect_);
      try {
        if (asset) return copy(*asset);
        settings_.note(field, fmt::format("no image's .meta file has {}; name the project's assets "
                                          "folder with --assets",
                                          in_quotes(uuid)));
      } catch (const ImageError& fault) {
        settings_.note(
            field,
            fmt::format("texture {} {}", in_quotes(to_utf8(asset->path.filename())), fault.what()));
      }
    }
    return std::nullopt;
  }

  Settings& settings_;
  Draft& draft_ = settings_.draft;
  const std::filesystem::path& effect_ = draft_.location.file->path;
  Textures& textures_;
  bool blend_premultiplies_;
};

// The `uv` of the image's frame. Nothing if it has none, or one that does not fit.
std::optional<std::string> frame_uv(Draft& draft, const ChosenImage& image) {
  if (!image.frame) return std::nullopt;
  const auto& [corner, size, rotated] = *image.frame;
  const glm::dvec2 whole = image.texture.size;
  const glm::dvec2 low = corner / whole;
  const glm::dvec2 high = (corner + (rotated ? glm::dvec2(size.y, size.x) : size)) / whole;
  if (std::min(size.x, size.y) < 1 || std::min(low.x, low.y) < 0 || std::max(high.x, high.y) > 1) {
    draft.note({}, fmt::format("the sprite frame does not fit {}, so the image is drawn whole",
                               in_quotes(image.texture.name)));
    return std::nullopt;
  }
  if (!rotated) return unless("0 0 1 1", value_text(glm::dvec4(low, high)));
  return value_text(glm::dvec4(high.x, low.y, low)) + ' ' +
         value_text(glm::dvec4(low.x, high.y, high));
}

}  // namespace

Quad read_quad(Settings& settings, Session& session, CreatorAssets& assets) {
  BlendPair blend = {read_factor(settings, "blendFuncSource", kAlphaBlend.source),
                     read_factor(settings, "blendFuncDestination", kAlphaBlend.destination)};
  // The others multiply a texture's alpha in as they load it, whatever the factors. So a source
  // factor of SRC_ALPHA multiplies by it a second time.
  const bool is_creator = settings.engine == Engine::Creator;
  const bool is_named = blend == kSubtractiveBlend || blend == kMultiplyBlend;
  const bool blend_premultiplies = blend == kPremultipliedBlend || (is_named && !is_creator);
  // With this pair the engines multiply the particle's colour by its alpha too.
  if (blend == kPremultipliedBlend) blend = kAlphaBlend;
  const ChosenImage image = ImageChooser(settings, session, blend_premultiplies).choose(assets);
  const Look look = {.texture = image.texture,
                     .blend = blend,
                     .blend_location = settings.place_of("blendFuncSource"),
                     .engine_premultiplies = !is_creator};
  Quad quad = {{"Billboard"}};
  quad.op.set(look_attributes(settings.draft, look));
  if (settings.engine == Engine::Cocos2dx) return quad;
  const std::optional<std::string> uv = frame_uv(settings.draft, image);
  const double aspect = uv ? image.frame->size.x / image.frame->size.y : image.texture.aspect;
  quad.op.set({{"uv", uv.value_or("")}, {"aspect", unless("1", value_text(aspect))}});
  // Starling's size is the width, and Creator's the longer side.
  if (is_creator) quad.width = std::min(aspect, 1.0);
  return quad;
}

}  // namespace mote::importer::designer
