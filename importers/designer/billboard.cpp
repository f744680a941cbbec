// The texture and the blend.

#include <fmt/format.h>

#include <array>

#include "compiler/src/input/utf8_path.hpp"
#include "importers/common/look.hpp"
#include "importers/designer/embedded.hpp"
#include "importers/designer/parts.hpp"

namespace mote::importer::designer {
namespace {

using Factor = BlendFactor;

std::optional<Factor> factor_numbered(double number) {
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
      number ? factor_numbered(number->value) : blend_factor_named(written);
  if (!factor) {
    settings.note(name, fmt::format("{}, so that of alpha blending is used",
                                    written.empty() ? "it is missing"
                                                    : in_quotes(written) + " is no blend factor"));
    return fallback;
  }
  if (factor != Factor::DstAlpha && factor != Factor::OneMinusDstAlpha) return *factor;
  settings.note(name, "the target is taken to be opaque, so its alpha counts as 1");
  return factor == Factor::DstAlpha ? Factor::One : Factor::Zero;
}

// A file of that name beside the effect comes first, as in Cocos.
Texture read_texture(Settings& settings, Session& session, TexelAlpha alpha) {
  Draft& draft = settings.draft;
  const std::string name = settings.text("textureFileName");
  const Setting* data = settings.find("textureImageData");
  const bool embeds = data != nullptr && !trim(data->text).empty();
  const std::filesystem::path& effect = draft.location.file->path;
  std::string subject = "texture " + in_quotes(name);
  Location where = settings.place_of("textureFileName");
  try {
    const auto file = session.textures.find(draft, name, where);
    const bool is_beside = file && file->parent_path() == absolute_path(effect).parent_path();
    if (file && (is_beside || !embeds)) return session.textures.copy(draft, *file, alpha);
    if (!embeds) throw ImageError("cannot be found");
    subject = "the embedded texture";
    where = data->location;
    const std::filesystem::path named = name.empty() ? effect : path_from_utf8(name);
    return session.textures.add(draft, to_utf8(named.stem()), unpack_texture(data->text), alpha);
  } catch (const ImageError& fault) {
    return Textures::stand_in(
        draft, name, where,
        name.empty() && !embeds ? "no texture is named" : subject + ' ' + fault.what());
  }
}

}  // namespace

void add_billboard(Settings& settings, Session& session, Element& emitter) {
  BlendPair blend = {read_factor(settings, "blendFuncSource", kAlphaBlend.source),
                     read_factor(settings, "blendFuncDestination", kAlphaBlend.destination)};
  // With this pair Cocos multiplies the particle's colour by its alpha too.
  if (settings.is_cocos && blend == kPremultipliedBlend) blend = kAlphaBlend;
  // Both engines multiply a texture's alpha in as they load it. These blends do that themselves.
  const bool needs_it = blend.source != Factor::SrcAlpha && blend != kPremultipliedBlend &&
                        blend != kSubtractiveBlend && blend != kMultiplyBlend;
  const Look look = {
      .texture = read_texture(settings, session,
                              needs_it ? TexelAlpha::MultipliedIn : TexelAlpha::AsStored),
      .blend = blend,
      .blend_location = settings.place_of("blendFuncSource"),
      .engine_premultiplies = true};
  Element& billboard = emitter.add("Billboard", look_attributes(settings.draft, look));
  if (!settings.is_cocos) billboard.set({{"aspect", unless("1", value_text(look.texture.aspect))}});
}

}  // namespace mote::importer::designer
