// The part of an image that a node shows: fixed, scrolling, on curves, or a flipbook's cell.
#pragma once

#include "importers/effekseer/appearance/surface.hpp"

namespace mote::importer::effekseer {

// In each, `settings` has `UV` and its siblings, and measures in the pixels of an image of `size`.

// Where each pixel of the surface reads the image.
Expr image_uv(Surface& surface, Item settings, const glm::dvec2& size);

// The same as attributes of the op, which need no pixel program; or nothing where none will do.
std::optional<Attributes> image_attributes(Surface& surface, Item settings, const glm::dvec2& size);

// The `wrap` and `filter` that the settings have.
std::string wrap_name(Item wrap);
std::string filter_name(Item filter);

}  // namespace mote::importer::effekseer
