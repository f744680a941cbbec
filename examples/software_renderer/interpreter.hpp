// Runs a stream of a pixel program. A GPU renderer would write a shader from it instead, with one
// line for each instruction.
#pragma once

#include <cmath>
#include <functional>
#include <glm/glm.hpp>
#include <mote/pixels.hpp>
#include <optional>
#include <vector>

struct Interpreter {
  const mote::PixelProgram& program;
  std::array<float, static_cast<std::size_t>(mote::PixelInput::FrontFace) + 1> inputs{};
  std::array<float, mote::kMaxPixelValues> values{};
  std::function<glm::vec4(const mote::PixelInstruction& read, glm::vec2 at)> read_image;
  std::array<std::optional<float>, static_cast<std::size_t>(mote::PixelOutput::OffsetZ) + 1>
      outputs{};

  template <glm::length_t Width>
  void set(mote::PixelInput first, const glm::vec<Width, float>& value) {
    for (glm::length_t i = 0; i < Width; ++i)
      inputs[static_cast<std::size_t>(first) + i] = value[i];
  }

  template <glm::length_t Width>
  [[nodiscard]] glm::vec<Width, float> output_or(mote::PixelOutput first,
                                                 glm::vec<Width, float> value) const {
    for (glm::length_t i = 0; i < Width; ++i)
      value[i] = outputs[static_cast<std::size_t>(first) + i].value_or(value[i]);
    return value;
  }

  void run(std::span<const mote::PixelInstruction> stream) {
    std::vector<float> results;
    results.reserve(stream.size());
    for (const mote::PixelInstruction& each : stream) {
      // Where one of the three is no place, its value goes unused.
      const auto at = [&](std::size_t place) {
        return place < results.size() ? results[place] : 0;
      };
      results.push_back(result_of(each, at(each.a), at(each.b), at(each.c)));
    }
  }

  static float noise(glm::vec3 at) {
    const glm::vec3 t = glm::fract(at);
    const glm::vec3 eased = t * t * t * (10.0F + t * (6.0F * t - 15.0F));
    float sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const glm::vec3 side(corner & 1, corner >> 1 & 1, corner >> 2);
      const glm::uvec3 cell = glm::mod(glm::floor(at) + side, 4096.0F);
      std::uint32_t bits =
          cell.x * 0x9E3779B1 + cell.y * 0x85EBCA77 + cell.z * 0xC2B2AE3D + 0x9E3779B9;
      bits = (bits ^ bits >> 16) * 0x7FEB352D;
      bits = (bits ^ bits >> 15) * 0x846CA68B;
      const glm::vec3 share = glm::mix(1.0F - eased, eased, side);
      sum += share.x * share.y * share.z * static_cast<float>((bits ^ bits >> 16) >> 8) * 0x1p-24F;
    }
    return 2 * sum - 1;
  }

  [[nodiscard]] float curve(const mote::PixelInstruction& instruction, float at) const {
    const float* piece = &program.constants[instruction.b];
    for (int left = instruction.c - 1; left > 0 && at >= piece[5]; --left) piece += 5;
    const float past = std::max(at - piece[0], 0.0F);
    return piece[1] + past * (piece[2] + past * (piece[3] + past * piece[4]));
  }

  float result_of(const mote::PixelInstruction& instruction, float a, float b, float c) {
    using Op = mote::PixelOp;
    constexpr float kLeast = 0x1p-126F;
    switch (instruction.op) {
      case Op::Constant: return program.constants[instruction.a];
      case Op::Value: return values[instruction.a];
      case Op::Input: return inputs[instruction.part];
      case Op::Add: return a + b;
      case Op::Sub: return a - b;
      case Op::Mul: return a * b;
      case Op::Div: return a / b;
      case Op::MulAdd: return a * b + c;
      case Op::Mod: return b == 0 ? 0 : a - b * std::floor(a / b);
      case Op::Min: return a < b ? a : b;
      case Op::Max: return a > b ? a : b;
      case Op::Mix: return a + (b - a) * c;
      case Op::Neg: return -a;
      case Op::Abs: return std::abs(a);
      case Op::Sign: return glm::sign(a);
      case Op::Floor: return std::floor(a);
      case Op::Round: return std::nearbyint(a);
      case Op::Sqrt: return std::sqrt(std::max(a, 0.0F));
      case Op::Sin: return std::sin(a);
      case Op::Cos: return std::cos(a);
      case Op::Tan: return std::tan(a);
      case Op::Atan2: return std::atan2(a + 0.0F, b + 0.0F);
      case Op::Exp: return std::exp(a);
      case Op::Exp2: return std::exp2(a);
      case Op::Log: return std::log(std::max(a, kLeast));
      case Op::Log2: return std::log2(std::max(a, kLeast));
      case Op::Pow: return (a == 0 && b != 0) || (a < 0 && b != std::floor(b)) ? 0 : std::pow(a, b);
      case Op::Less: return a < b ? 1 : 0;
      case Op::LessEqual: return a <= b ? 1 : 0;
      case Op::Equal: return a == b ? 1 : 0;
      case Op::Select: return a != 0 ? b : c;
      case Op::Noise: return noise({a, b, c});
      case Op::Curve: return curve(instruction, a);
      case Op::Sample:
      case Op::Texel: return read_image(instruction, {a, b})[instruction.part];
      case Op::Output: return outputs[instruction.part].emplace(a);
    }
    return 0;
  }
};
