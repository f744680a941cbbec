// A node's drawing op while it is being written.
#pragma once

#include "importers/effekseer/appearance/appearance.hpp"

namespace mote::importer::effekseer {

// A name that a Pixel reads.
inline Expr pixel_name(const char* name, int width) {
  return Expr::named(name, width, Varies::WithAge);
}

// From `first` at an `x` of 0, through `middle` at `turn`, to `last` at 1.
Expr three_stops(const Expr& first, const Expr& middle, const Expr& last, const Expr& x,
                 const Expr& turn = 0.5);

struct Surface {
  // How Effekseer's texture coordinates lie in Mote's `uv`.
  enum class Layout : std::uint8_t {
    Plain,
    Flipped,  // v runs the other way
    Turned,   // u is across a strip, and v comes towards its head
    Other,    // `other_uv` says
  };

  [[nodiscard]] Item common() const { return node["RendererCommonValues"]; }
  [[nodiscard]] bool is_mesh() const { return op.name == "Mesh"; }
  [[nodiscard]] bool is_strip() const { return op.name == "Ribbon"; }
  // Effekseer's coordinates at Mote's, before the node's UV settings move them.
  [[nodiscard]] Expr plain_uv(const Expr& uv = pixel_name("uv", 2)) const;

  void set_color(const Expr& value) { op.add("Pixel", {{"color", value.text()}}); }
  void set_alpha(const Expr& value) { op.add("Pixel", {{"alpha", value.text()}}); }

  Scope& scope;
  Assets& assets;
  Item node;
  const Pose& pose;

  Element op;  // with no name if nothing is drawn
  // One op is written for each, with these attributes first. There is room for `most_copies`.
  std::vector<Attributes> copies = {{}};
  std::size_t most_copies = 1;

  Layout layout = Layout::Plain;
  Expr other_uv;
  Expr color = glm::dvec4(1);  // the particle's, before it fades
  Expr tint = glm::dvec4(1);   // a factor on that, which varies across the surface
  bool may_glare = false;      // a pixel may be brighter than white
};

// Each fills in the op's name and shape, and the colours.
void shape_sprite(Surface& surface);
void shape_model(Surface& surface);
void shape_ring(Surface& surface);
void shape_ribbon(Surface& surface);
void shape_track(Surface& surface);

// `item` has a `Type`, and a child for each.
Expr standard_color(Scope& scope, Item item, const glm::dvec4& fallback = glm::dvec4(1));

}  // namespace mote::importer::effekseer
