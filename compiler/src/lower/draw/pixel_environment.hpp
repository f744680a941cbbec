// What an expression in a Pixel or a Vertex sees: its particle, and a point of the surface.
#pragma once

#include "compiler/src/lower/context/particle.hpp"
#include "compiler/src/lower/draw/pixel_splitter.hpp"

namespace mote::compiler {

// The tile that a drawing op's particle shows.
struct ShownTile {
  Values tile;  // it, the next one, and the fade between them
  std::span<const Material> materials;
};

class PixelEnvironment : public ParticleEnvironment {
 public:
  PixelEnvironment(ParticleEnvironment& particle, PixelSplitter& splitter, const Node& drawer,
                   ShownTile shown)
      : ParticleEnvironment(particle.emitter, particle.builder, particle.state),
        splitter_(splitter),
        drawer_(drawer),
        shown_(std::move(shown)) {}

  Typed builtin(std::string_view name, Location location) override;
  Typed pixel_name(std::string_view name, Location location) override;
  Typed pixel_function(std::string_view name, const Values& at, Location location) override;
  Typed sample(const Node& texture, const Values& at, Location location) override;
  [[nodiscard]] bool has_pixels() const override { return true; }

  // Reads the op's own texture at `at`, and makes `color` what it is before any Pixel.
  void start(const Values& at);
  // A vector in the instance's axes and metres, as the records have it.
  Values to_records(const Values& own);

  vm::PixelStage stage = vm::PixelStage::Pixel;
  Values particle_color = PixelSplitter::input(PixelInput::Red, 4);
  Values uv = PixelSplitter::input(PixelInput::U, 2);  // these two are as they are so far
  Values color;

 private:
  // Where the instance is among the records.
  struct Surface {
    std::array<Values, 3> axes;  // each over the scale
    Values origin;
    Value size;  // the scale, without its sign
  };

  const Surface& surface();
  [[nodiscard]] Values vertex_color() const;
  Values in_tile(Value tile, const Values& at);

  PixelSplitter& splitter_;
  const Node& drawer_;
  ShownTile shown_;
  Values texel_;
  std::optional<Surface> surface_;
};

}  // namespace mote::compiler
