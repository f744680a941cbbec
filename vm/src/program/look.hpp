// All that is constant about how a drawing op's particles are shown.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "mote/pixels.hpp"

namespace mote::vm {

// The numbers are part of the file format.
enum class Order : std::uint8_t {
  Any,  // its blend gives the same picture in any order
  FarthestFirst,
  NearestFirst,
  OldestFirst,
  NewestFirst,
};

struct LookSettings {
  BlendFunction function;
  Order order = Order::Any;
  bool casts_shadow = false;
  bool two_sided = true;
  std::optional<Wrap> wrap;  // unless it is set, the kind of record decides
  Filter filter = Filter::Linear;
  std::int16_t layer = 0;
  // The kernel of a strip writes the metres from its head in place of the program's first value.
  bool measures_along = false;
  friend bool operator==(const LookSettings&, const LookSettings&) = default;
};

inline constexpr std::uint32_t kMaxPackedSide = 16384;  // pixels

// What the compiler found under a texture's name. It is all 0 if there was no file.
struct Image {
  std::uint32_t digest = 0;  // the CRC-32 of its pixels if it is packed, and else of its file
  std::uint16_t width = 0;   // these are 0 unless it is packed
  std::uint16_t height = 0;
  std::span<const std::uint8_t> pixels;
};

struct NamedImage {
  std::string_view name;
  Image image;
  bool unweighted = false;  // as in FrameTexture
};

struct Look : LookSettings {
  std::span<NamedImage> images;  // its own texture, and then those of its program
  // One for each variant. Their texture, wrapping and filter are set when a frame lists them.
  std::span<const Material> materials;
  PixelProgram program;  // empty if it has none

  [[nodiscard]] Blend blend() const { return materials[0].blend; }
};

// Whether fragments of this blend give the same picture in any order: they all add, or all
// multiply, or the depth test decides.
constexpr bool commutes(Blend blend, const BlendFunction& function) {
  using F = BlendFactor;
  if (blend == Blend::Opaque ? !function.tests_depth : function.writes_depth) return false;
  if (blend != Blend::Custom)
    return blend != Blend::Alpha && blend != Blend::Premultiplied && blend != Blend::Distort;
  const auto reads_target = [](F factor) {
    return factor == F::DstColor || factor == F::OneMinusDstColor || factor == F::DstAlpha ||
           factor == F::OneMinusDstAlpha || factor == F::SrcAlphaSaturate;
  };
  return (function.destination == F::One && !reads_target(function.source)) ||
         (function.source == F::Zero && !reads_target(function.destination)) ||
         (function.source == F::DstColor && function.destination == F::Zero);
}

}  // namespace mote::vm
