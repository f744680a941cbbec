// Noise for the built-in textures. It is worked out when it is first read and then looked up, which
// keeps painting quick, and it repeats, which lets a flipbook loop.
#pragma once

#include <glm/vec2.hpp>
#include <vector>

namespace mote::textures {

// From 0 up to 1, and the same for the same arguments.
float random_fraction(int a, int b, int salt);

// Smooth hills, from about −1 to 1. `point` is from 0 up to `cells`, a power of two, where it
// repeats.
float gradient_noise(glm::vec2 point, int cells);

// Repeats every 1 each way.
class TilingNoise {
 public:
  // Smooth hills, from about −1 to 1, with four to a repeat and finer ones on them.
  static TilingNoise hills();
  // Round lumps with creases between them, as on a cauliflower, from about −1 to 1.
  static TilingNoise billows();

  [[nodiscard]] float operator()(glm::vec2 point) const;
  // Two unrelated values, to push a point about with.
  [[nodiscard]] glm::vec2 vector(glm::vec2 point) const {
    return {(*this)(point), (*this)(point + glm::vec2(0.37F, 0.61F))};
  }

 private:
  using Octave = float (*)(glm::vec2 point, int cells);
  TilingNoise(Octave octave, int octaves, float falloff)
      : octave_(octave), octaves_(octaves), falloff_(falloff) {}
  void work_out() const;

  static constexpr int kSide = 128;
  Octave octave_;
  int octaves_;
  float falloff_;
  mutable std::vector<float> values_;
};

}  // namespace mote::textures
