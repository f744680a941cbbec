// Makes a particle's Paint. paint-inl.hpp is the same in SIMD.
#pragma once

#include "vm/src/kernels/simd/scalar_reader.hpp"

namespace mote::vm {

inline constexpr std::size_t kPaintOperands = 10;
inline constexpr float kLargestHalf = 65504;

class PaintReader {
 public:
  // Takes the look, variant, tile, lit and color operands.
  PaintReader(const Machine& machine, OperandCursor& cursor)
      : last_variant_(machine.binding.program->looks[cursor.immediate()].materials.size() - 1),
        variants_(cursor.real()),
        tiles_(cursor.vector()),
        lit_(cursor.real()),
        colors_(cursor.vector<4>()),
        material_(machine.drawing.target->material),
        materials_(machine.drawing.target->materials) {}

  Paint operator[](std::size_t lane) const {
    const glm::vec3 tile = tiles_[lane];
    const auto variant = whole(variants_[lane], static_cast<float>(last_variant_));
    return {halves(colors_[lane]),
            static_cast<std::uint16_t>((materials_ != nullptr ? materials_[lane] : material_) +
                                       variant),
            static_cast<std::uint8_t>(whole(lit_[lane] * 255, 255)),
            static_cast<std::uint8_t>(whole(tile.z * 255, 255)),
            whole(tile.x, 65535),
            whole(tile.y, 65535)};
  }

 private:
  static std::array<std::uint16_t, 4> halves(const glm::vec4& color) {
    return {half(color.r, kLargestHalf), half(color.g, kLargestHalf), half(color.b, kLargestHalf),
            half(color.a, 1)};
  }

  // Adding 2^23 leaves the rounded value in the low bits.
  static std::uint16_t whole(float value, float most) {
    return static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(held(value, 0, most) + 0x1p23F));
  }

  // Rounds off 13 bits of the mantissa, and takes 127 − 15 from the exponent's bias. Values that
  // would be denormal are 0.
  static std::uint16_t half(float value, float most) {
    const auto bits = std::bit_cast<std::uint32_t>(held(value, 0, most));
    return value >= 0x1p-14F ? static_cast<std::uint16_t>(((bits + 0x1000) >> 13) - (112 << 10))
                             : 0;
  }

  std::size_t last_variant_;
  Lanes variants_;
  VectorLanes<3> tiles_;
  Lanes lit_;
  VectorLanes<4> colors_;
  std::uint16_t material_;
  const std::uint32_t* materials_;
};

}  // namespace mote::vm
