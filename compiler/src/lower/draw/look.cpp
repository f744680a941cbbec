#include "compiler/src/lower/draw/look.hpp"

#include <fmt/format.h>

#include "compiler/src/input/names.hpp"
#include "compiler/src/input/other_words.hpp"
#include "compiler/src/input/utf8_path.hpp"
#include "compiler/src/ir/pools.hpp"
#include "compiler/src/lower/draw/flipbook.hpp"
#include "compiler/src/lower/draw/pixels.hpp"
#include "compiler/src/lower/values/expression.hpp"
#include "compiler/src/syntax/lists.hpp"

namespace mote::compiler {
namespace {

using Factor = BlendFactor;

Blend read_preset(Lowering& effect, const Node& node, BlendFunction& function) {
  constexpr std::array kPresets = {Blend::Alpha,       Blend::Additive, Blend::Premultiplied,
                                   Blend::Subtractive, Blend::Multiply, Blend::Opaque,
                                   Blend::Distort,     Blend::Additive};
  const std::uint32_t keyword = keyword_attribute(effect, node, "blend");
  const Blend blend = kPresets[keyword];
  function.subtracts = keyword + 1 == kPresets.size();
  if (blend == Blend::Opaque) function = {Factor::One, Factor::Zero};
  if (blend == Blend::Subtractive) function = {Factor::Zero, Factor::OneMinusSrcColor};
  if (blend == Blend::Multiply) function = {Factor::DstColor, Factor::Zero};
  return blend;
}

Blend read_blend(Lowering& effect, const Node& node, BlendFunction& function) {
  if (!node.has("srcBlend") && !node.has("dstBlend")) return read_preset(effect, node, function);
  const auto fail = [&](std::string_view name, std::string_view cause) {
    effect.diagnostics.error(node.has(name) ? node.text(name).location : node.location,
                             fmt::format("{}: {}", node.context(name), cause));
  };
  if (node.has("blend")) fail("blend", "give this, or srcBlend and dstBlend");
  const auto source = static_cast<Factor>(keyword_attribute(effect, node, "srcBlend"));
  const auto destination = static_cast<Factor>(keyword_attribute(effect, node, "dstBlend"));
  if (destination == Factor::SrcAlphaSaturate)
    fail("dstBlend", "SRC_ALPHA_SATURATE is a source factor only");
  // These two can share draw calls with the presets that they equal.
  if (source == Factor::SrcAlpha && destination == Factor::OneMinusSrcAlpha) return Blend::Alpha;
  if (source == Factor::SrcAlpha && destination == Factor::One) return Blend::Additive;
  function = {source, destination};
  std::ranges::copy(constant_floats(effect, node, "blendColor"), function.constant.begin());
  return Blend::Custom;
}

void read_depth(Lowering& effect, const Node& node, Blend blend, BlendFunction& function) {
  const bool tests = constant_attribute(effect, node, "depthTest") != 0.0F;
  const bool writes = constant_attribute(effect, node, "depthWrite") == 1.0F;
  const auto fail = [&](std::string_view name, std::string_view cause) {
    effect.diagnostics.error(node.text(name).location,
                             fmt::format("{}: {}", node.context(name), cause));
  };
  if (node.is(Op::Decal) && (writes || !tests)) {
    fail(writes ? "depthWrite" : "depthTest", "a Decal lies on the scene, and has its depth");
  } else if (!tests && (writes || blend == Blend::Opaque)) {
    fail("depthTest", "what writes depth must test it too");
  } else if (blend == Blend::Opaque && !writes && node.has("depthWrite")) {
    fail("depthWrite", "what is opaque always writes depth");
  }
  function.tests_depth = tests;
  function.writes_depth = writes && blend != Blend::Opaque;
}

vm::Order read_order(Lowering& effect, const Node& node, bool order_shows) {
  using vm::Order;
  if (!node.has("order") && !order_shows) return Order::Any;
  // By depth, two decals would change places as the camera moves.
  const std::uint32_t fallback = node.is(Op::Decal) ? 1 : 0;
  const std::uint32_t written =
      node.has("order") ? keyword_attribute(effect, node, "order") : fallback;
  const bool reverse = constant_attribute(effect, node, "reverse") == 1.0F;
  if (written == 0) return reverse ? Order::NearestFirst : Order::FarthestFirst;
  return (written == 1) != reverse ? Order::OldestFirst : Order::NewestFirst;
}

std::int16_t read_layer(Lowering& effect, const Node& node) {
  const float layer = constant_attribute(effect, node, "layer").value_or(0);
  if (std::abs(layer) <= vm::kMaxLayer && layer == std::floor(layer))
    return static_cast<std::int16_t>(layer);
  effect.diagnostics.error(node.text("layer").location,
                           fmt::format("{0}: give a whole number from -{1} to {1}",
                                       node.context("layer"), vm::kMaxLayer));
  return 0;
}

std::array<float, 8> read_corners(const Text& text) {
  const std::vector<float> uv = parse_numbers(text);
  if (uv.size() == 4) return {uv[0], uv[1], uv[0], uv[3], uv[2], uv[3], uv[2], uv[1]};
  if (uv.size() != 8) {
    throw SourceError(
        text.location,
        fmt::format("expected 4 numbers for a rectangle or 8 for its corners, not {}", uv.size()));
  }
  return {uv[0], uv[1], uv[2], uv[3], uv[4], uv[5], uv[6], uv[7]};
}

Material read_material(Lowering& effect, const Style& style, std::string_view texture,
                       Blend blend) {
  Material material = {.blend = blend};
  const Node& uv = style.source("uv");
  effect.diagnostics.attempt(uv.context("uv"), [&] {
    material.region.corners = read_corners(effect.spend(uv.text("uv")));
  });

  const Node& divided = style.source("tiles");
  const std::vector<float> tiles = constant_floats(effect, divided, "tiles");
  const auto is_count = [](float number) {
    return number >= 1 && number < vm::kMaxTiles && number == std::floor(number);
  };
  if (!divided.has("tiles") && !uv.has("uv")) {
    const auto [columns, rows] = builtin_tiles(texture);
    material.region.columns = columns;
    material.region.rows = rows;
  } else if (std::ranges::all_of(tiles, is_count) && tiles[0] * tiles[1] <= vm::kMaxTiles) {
    material.region.columns = static_cast<std::uint16_t>(tiles[0]);
    material.region.rows = static_cast<std::uint16_t>(tiles[1]);
  } else if (divided.has("tiles")) {
    effect.diagnostics.error(
        divided.text("tiles").location,
        fmt::format("{}: give whole numbers of columns and rows, as in '4 2', for 1 to {} tiles, "
                    "with at most {} on a side",
                    divided.context("tiles"), vm::kMaxTiles, vm::kMaxTiles - 1));
  }

  for (const MaterialSetting& setting : kMaterialSettings) {
    const Node& node = style.source(setting.name);
    const float value = material.*setting.member = constant_floats(effect, node, setting.name)[0];
    if (value >= setting.least && value <= setting.most) continue;
    effect.diagnostics.error(node.text(setting.name).location,
                             fmt::format("{}: it must be at {} {}", node.context(setting.name),
                                         value < setting.least ? "least" : "most",
                                         value < setting.least ? setting.least : setting.most));
  }
  return material;
}

// A bool is already 0 or 1.
Value read_lit(ParticleEnvironment& environment, const Node& node) {
  Value lit = constant(0);
  environment.effect.diagnostics.attempt(node.context("lit"), [&] {
    const Text text = node.text("lit");
    Typed value = lower_value(environment, text, *node.scope, node.identity + ".lit", 1);
    value.boolean = false;
    lit = convert(value, {}, text.location).parts[0];
  });
  return lit;
}

}  // namespace

std::string image_name(Lowering& effect, const Node& node, std::string_view attribute) {
  const Text text = node.text(attribute);
  const std::string written(trim(text.value));
  if (written.empty()) throw SourceError(text.location, "the value is empty");
  if (lower_case(written).starts_with("builtin:")) {
    const std::vector<std::string_view> names(kBuiltinTextures.begin(), kBuiltinTextures.end());
    if (std::ranges::count(names, lower_case(written)) != 0) return lower_case(written);
    throw SourceError(text.location, fmt::format("there is no '{}'{}", written,
                                                 suggestion(WordKind::Keyword, written, names)));
  }
  const std::filesystem::path path = resolve_path(text);
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) {
    effect.diagnostics.warning(
        text.location,
        fmt::format("{}: there is no file '{}'; the game must supply a texture of this name",
                    node.context(attribute), path.string()));
  }
  const std::filesystem::path folder =
      effect.module.location.file->path.parent_path().lexically_normal();
  const bool absolute = std::filesystem::path(written).is_absolute();
  std::string name = to_utf8(absolute ? path : path.lexically_proximate(folder));
  effect.module.texture_files.try_emplace(name, text);
  return name;
}

bool has_builtin_texture(const Node& drawer) {
  return lower_case(drawer.word("texture")).starts_with("builtin:");
}

Given paint_operands(ParticleEnvironment& environment, const Node& drawer) {
  Lowering& effect = environment.effect;
  const EmitterSource& emitter = environment.emitter.source;
  LookIr look;
  effect.diagnostics.attempt(drawer.context("texture"), [&] {
    look.images[0] = drawer.is(Op::Mesh) && !drawer.has("texture")
                         ? "builtin:square"
                         : image_name(effect, drawer, "texture");
  });
  const Blend blend = read_blend(effect, drawer, look.settings.function);
  read_depth(effect, drawer, blend, look.settings.function);
  look.settings.order = read_order(effect, drawer, !vm::commutes(blend, look.settings.function));
  look.settings.casts_shadow = constant_attribute(effect, drawer, "shadow") == 1.0F;
  look.settings.two_sided =
      !drawer.is(Op::Mesh) || constant_attribute(effect, drawer, "twoSided") == 1.0F;
  if (drawer.has("wrap"))
    look.settings.wrap = static_cast<Wrap>(keyword_attribute(effect, drawer, "wrap"));
  look.settings.filter = static_cast<Filter>(keyword_attribute(effect, drawer, "filter"));
  look.settings.layer = read_layer(effect, drawer);

  std::vector<Style> styles;
  if (&drawer == emitter.in_stage(vm::Stage::Draw)[0]) {
    for (const Node& variant : emitter.variants) styles.push_back({drawer, variant});
  }
  if (styles.empty()) styles.push_back({drawer, drawer});
  Values chosen(4);  // tile and lit
  for (std::size_t variant = 0; variant < styles.size(); ++variant) {
    const Style& style = styles[variant];
    const TextureRegion& region =
        look.materials.emplace_back(read_material(effect, style, look.images[0], blend)).region;
    const Values own =
        join({lower_flipbook(environment, style, std::uint32_t{region.columns} * region.rows),
              {read_lit(environment, style.source("lit"))}});
    for (std::size_t i = 0; i < own.size(); ++i)
      chosen[i] = from_variant_on(environment, variant, own[i], chosen[i]);
  }
  const Values tile = {chosen[0], chosen[1], chosen[2]};
  Values values = lower_pixels(environment, drawer, tile, look);
  // Variants that differ only in their ops need no more than one material.
  const bool alike =
      std::ranges::count(look.materials, look.materials[0]) == std::ssize(look.materials);
  if (alike) look.materials.resize(1);
  return {{"look", {immediate(intern(effect.module.looks, std::move(look)))}},
          {"variant", alike ? filled(1, 0) : environment.state.fields.at(ParticleField::Variant)},
          {"tile", tile},
          {"lit", {chosen[3]}},
          {"values", std::move(values)}};
}

}  // namespace mote::compiler
