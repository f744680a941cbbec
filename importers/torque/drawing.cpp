// How an emitter's particles are drawn.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/src/input/utf8_path.hpp"
#include "importers/common/look.hpp"
#include "importers/torque/emitter.hpp"

namespace mote::importer::torque {
namespace {

std::optional<BlendPair> read_factors(Fields& fields) {
  const auto source = blend_factor_named(fields.text("srcBlendFactor"));
  const auto destination = blend_factor_named(fields.text("dstBlendFactor"));
  return source && destination ? std::optional(BlendPair{*source, *destination}) : std::nullopt;
}

std::optional<BlendPair> read_blend_style(Fields& fields) {
  const std::string style = fields.text("blendStyle");
  if (same_name(style, "USER")) {
    if (const std::optional<BlendPair> factors = read_factors(fields)) return factors;
    fields.note("blendStyle",
                "USER needs one of OpenGL's factors in both srcBlendFactor and dstBlendFactor, so "
                "useInvAlpha decides");
    return std::nullopt;
  }
  if (same_name(style, "NORMAL")) return kAlphaBlend;
  if (same_name(style, "ADDITIVE")) return kAdditiveBlend;
  if (same_name(style, "SUBTRACTIVE")) return kSubtractiveBlend;
  if (same_name(style, "PREMULTALPHA")) return kPremultipliedBlend;
  if (!style.empty()) {
    fields.note("blendStyle",
                fmt::format("Torque does not know {}, so useInvAlpha decides{}", in_quotes(style),
                            did_you_mean(style, {"NORMAL", "ADDITIVE", "SUBTRACTIVE",
                                                 "PREMULTALPHA", "USER"})));
  }
  return std::nullopt;
}

// Older editors wrote the factors of whichever style was chosen.
BlendPair read_blend(Fields& fields, bool inverse_alpha) {
  const BlendPair blend =
      read_blend_style(fields).value_or(inverse_alpha ? kAlphaBlend : kAdditiveBlend);
  for (const char* factor : {"srcBlendFactor", "dstBlendFactor"}) {
    if (!fields.text(factor).empty() && read_factors(fields) != blend &&
        !same_name(fields.text("blendStyle"), "USER"))
      fields.note(factor, "it counts only where blendStyle is USER");
  }
  return blend;
}

// Each segment has the whole image, with its right edge at the newer particle. So u is the count of
// periods to a particle's birth, less a whole number that keeps it small.
Element ribbon_op(Fields& fields, const Texture& texture) {
  Element ribbon = {"Ribbon"};
  if (texture.is_builtin()) return ribbon;
  const std::string rate = value_text(1000 / period_ms(fields));
  ribbon.set(
      {{"repeat", "0"}, {"scroll", fmt::format("fract({0} * time) - {0} * age - 0.5", rate)}});
  ribbon.comment = "The image runs once from each particle to the next.";
  return ribbon;
}

Element shape_op(Fields& fields, const Texture& texture) {
  const glm::dvec3 normal = fields.vector("alignDirection", {0, 1, 0, 0});
  const bool aligned = fields.flag("alignParticles");
  const bool along_heading = lies_along_heading(fields);
  if (is_ribbon(fields)) return ribbon_op(fields, texture);
  if (is_oriented(fields)) return {"Sprite", {{"up", along_heading ? "heading" : "velocity"}}};
  if (!aligned) return {"Billboard"};
  fields.note("alignParticles",
              "the direction turns with the instance; Torque's is fixed in the world");
  Element sprite = {"Sprite"};
  sprite.set({{"normal", unless("0 0 1", value_text(normal))}});
  return sprite;
}

void note_what_the_game_decides(Fields& fields) {
  for (const char* field : {"useEmitterSizes", "useEmitterColors"}) {
    if (fields.flag(field))
      fields.note(field,
                  "in Torque the owning object gives these keys; the particle's own are used");
  }
  for (const auto& [field, usual] :
       {std::pair("highResOnly", true), {"renderReflection", true}, {"glow", false}}) {
    if (fields.flag(field, usual) != usual)
      fields.note(field, "the game chooses render passes, so this is left out");
  }
  for (const char* field :
       {"useEmitterTransform", "poolData", "poolIndex", "poolDepthFade", "poolRadialFade"}) {
    const std::string value = fields.text(field);
    if (!value.empty() && value != "0")
      fields.note(field, "this belongs to AFX's hosting, and is left out");
  }
}

}  // namespace

Texture choose_texture(Fields& fields, Textures& textures, std::span<const ParticleKind> kinds) {
  Draft& draft = fields.draft;
  TextureName chosen = read_texture_name(fields, {"textureName", "textureAsset"});
  const bool packs_frames = chosen.path.empty() && !kinds[0].images.empty();
  const auto stem = [](const TextureName& name) {
    return lower_case(to_utf8(path_from_utf8(name.path).replace_extension()));
  };
  for (const ParticleKind& kind : chosen.path.empty() ? kinds : kinds.first(0)) {
    if (chosen.path.empty()) chosen = kind.texture;
    if (kind.texture.path.empty() || stem(kind.texture) == stem(chosen)) continue;
    draft.note(kind.texture.location,
               fmt::format("an emitter has one texture, so {} stands for this one too; Torque "
                           "flickers between them",
                           in_quotes(chosen.path)));
  }
  if (chosen.path.empty()) return Textures::stand_in(draft, "", {}, "no texture is named");
  if (packs_frames) return textures.take_frames(draft, kinds[0].images, chosen.location);
  return textures.take(draft, chosen.path, chosen.location);
}

void fade_ribbon_ends(Fields& fields, Element& emitter) {
  const std::string fade =
      fmt::format("saturate(min(age, life - age) / {})", value_text(period_ms(fields) / 1000));
  emitter.add("AlphaAge", {{"alpha", fade}}).comment = "Each end of the ribbon fades out.";
}

bool is_ribbon(Fields& fields) { return fields.flag("ribbonParticles"); }

bool is_oriented(Fields& fields) { return fields.flag("orientParticles") && !is_ribbon(fields); }

bool lies_along_heading(Fields& fields) {
  const bool oriented = is_oriented(fields);
  return !fields.flag("orientOnVelocity", true) && oriented;
}

Element drawing_op(Fields& fields, double scale, const ParticleKind& first,
                   const Texture& texture) {
  const bool sorted = fields.flag("sortParticles");
  const bool reversed = fields.flag("reverseOrder");
  const DrawOrder by_depth = reversed ? DrawOrder::NearestFirst : DrawOrder::FarthestFirst;
  const DrawOrder by_age = reversed ? DrawOrder::OldestFirst : DrawOrder::NewestFirst;
  const bool ribbon = is_ribbon(fields);
  const DrawOrder order = sorted ? by_depth : by_age;
  const Look look = {.texture = texture,
                     .blend = read_blend(fields, first.inverse_alpha),
                     .blend_location = fields.place_of("blendStyle"),
                     .order = ribbon ? DrawOrder::FarthestFirst : order,
                     .order_is_stated = (sorted || reversed) && !ribbon};
  const double lit = fields.number("ambientFactor", 0, {0, 1});
  if (lit != 0) fields.note("ambientFactor", "a lit particle takes the sun and point lights too");
  const double softness =
      fields.number("softnessDistance", first.before_torque3d ? 0 : 1, {.least = 0}) * scale;
  note_what_the_game_decides(fields);

  Element op = shape_op(fields, texture);
  op.set(look_attributes(fields.draft, look));
  op.set({{"lit", unless("0", value_text(lit))}, {"softness", unless("0", value_text(softness))}});
  return op;
}

}  // namespace mote::importer::torque
