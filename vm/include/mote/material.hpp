// How a surface is textured and blended.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>

namespace mote {

// The textures that an effect may name without a file. A renderer supplies them.
inline constexpr auto kBuiltinTextures = std::to_array<std::string_view>(
    {"builtin:soft", "builtin:square", "builtin:disc", "builtin:spark", "builtin:smoke",
     "builtin:ring", "builtin:flare", "builtin:swirl", "builtin:spray", "builtin:flame",
     "builtin:fireball", "builtin:cloud", "builtin:noise", "builtin:cells", "builtin:hexes",
     "builtin:flow", "builtin:bumps"});

// The columns and rows of a built-in flipbook, and 1 by 1 for any other texture.
constexpr std::array<std::uint16_t, 2> builtin_tiles(std::string_view name) {
  if (name == "builtin:flame") return {8, 4};
  if (name == "builtin:fireball" || name == "builtin:cloud") return {4, 4};
  return {1, 1};
}

// What a fragment outputs, given the particle's colour c and a texel t, both with straight alpha.
// The first three share one BlendFunction, so one draw call can mix them.
enum class Blend : std::uint8_t {
  Alpha,          // rgb = c.rgb t.rgb × a, where a = c.a t.a
  Additive,       // the same rgb, with a = 0
  Premultiplied,  // rgb = c.rgb t.rgb t.a, and a = c.a t.a
  Subtractive,    // rgb = c.rgb t.rgb t.a
  Multiply,       // rgb = mix(1, c.rgb t.rgb, t.a)
  Custom,         // c × t
  Opaque,         // nothing where c.a t.a is under ½, and else rgb = c.rgb t.rgb, with a = 1
  Distort,        // as Alpha, with rgb multiplied by the scene where PixelOutput::DistortX says
};

// What an image shows past its edges.
enum class Wrap : std::uint8_t {
  Clamp,
  Repeat,  // filtering joins each edge to the opposite one, if the tile is the whole image
  Mirror,
  Restart,  // as Repeat, but it never does
};
enum class Filter : std::uint8_t { Linear, Nearest };

// OpenGL's, by the same names.
// clang-format off
enum class BlendFactor : std::uint8_t {
  Zero, One,
  SrcColor, OneMinusSrcColor, DstColor, OneMinusDstColor,
  SrcAlpha, OneMinusSrcAlpha, DstAlpha, OneMinusDstAlpha,
  ConstantColor, OneMinusConstantColor, ConstantAlpha, OneMinusConstantAlpha,
  SrcAlphaSaturate,  // never a destination
};
// clang-format on

// How a fragment meets the target: result = fragment × source + target × destination.
struct BlendFunction {
  BlendFactor source = BlendFactor::One;
  BlendFactor destination = BlendFactor::OneMinusSrcAlpha;
  std::array<float, 4> constant{};
  bool subtracts = false;     // the fragment's colour is taken away instead
  bool tests_depth = true;    // if not, it writes none either
  bool writes_depth = false;  // where its alpha is above 0, though it is blended
  friend bool operator==(const BlendFunction&, const BlendFunction&) = default;
};

// A four-sided part of a texture, divided bilinearly into tiles. They count from 0, along rows
// from the top left.
struct TextureRegion {
  // u and v of the top left, bottom left, bottom right and top right. The image's top is v = 0.
  std::array<float, 8> corners = {0, 0, 0, 1, 1, 1, 1, 0};
  std::uint16_t columns = 1;
  std::uint16_t rows = 1;
  friend bool operator==(const TextureRegion&, const TextureRegion&) = default;
};

struct Material {
  TextureRegion region;
  float softness = 0;         // world units over which it fades as it nears opaque geometry
  std::uint16_t texture = 0;  // in the frame's list
  Blend blend = Blend::Alpha;
  Wrap wrap_u = Wrap::Clamp;  // of the tile; no other tile ever shows
  Wrap wrap_v = Wrap::Clamp;
  Wrap wrap_image = Wrap::Repeat;  // where the region reaches past the image
  Filter filter = Filter::Linear;
  // Its instance's, which no file holds. The sRGB multiplies the colour, after any pixel program.
  // The last fades the fragment towards having no effect, whatever the blend.
  std::array<float, 4> tint = {1, 1, 1, 1};
  friend bool operator==(const Material&, const Material&) = default;
};

// A number of a Material that is an attribute of every drawing op and Variant. The compiler, the
// file, the verifier, the disassembler, the C API and the GL renderer all go by this list.
struct MaterialSetting {
  std::string_view name;  // in XML, and after `setting_` in the renderer's shaders
  float Material::*member;
  std::string_view fallback;  // the member's default, as a file would write it
  std::string_view unit;      // "m" is turned into the world's units
  std::string_view help;
  float least = 0;
  float most = std::numeric_limits<float>::infinity();  // it is finite in any case
  std::uint32_t since = 1;                              // the first `.mote` version that has it
};

// clang-format off
inline constexpr auto kMaterialSettings = std::to_array<MaterialSetting>({
  {"softness", &Material::softness, "0", "m", "Fades out this near to opaque geometry"},
});
// clang-format on

}  // namespace mote
