#include "importers/ogre/affectors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "vm/src/base/limits.hpp"

namespace mote::importer::ogre {
namespace {

void read_scaler(const AffectorContext& context, Properties& properties, Affectors& affectors) {
  affectors.growth += properties.number("rate", 0) * context.measures.scale;
  const std::vector<double> scale = properties.numbers("scale_range", 2, 2);
  if (!scale.empty()) affectors.birth_scale = {scale[0], scale[1]};
}

// Each Rotator draws the angle and speed anew, and each turns the particle at the last one's speed.
void read_rotator(const AffectorContext& /*context*/, Properties& properties,
                  Affectors& affectors) {
  if (!affectors.spin.is_zero() || !affectors.rotation.is_zero())
    properties.draft.note(properties.block.location(), "this Rotator replaces the one before");
  affectors.rotation = {properties.number("rotation_range_start", 0),
                        properties.number("rotation_range_end", 0)};
  affectors.spin = {properties.number("rotation_speed_range_start", 0),
                    properties.number("rotation_speed_range_end", 0)};
}

void read_animator(const AffectorContext& /*context*/, Properties& properties,
                   Affectors& affectors) {
  if (affectors.flipbook)
    properties.draft.note(properties.block.location(),
                          "this TextureAnimator replaces the one before");
  const auto cells = [&](const char* name, double least) {
    return static_cast<int>(
        properties.held(name, properties.number(name, least), least, vm::kMaxTiles));
  };
  affectors.flipbook = {cells("texcoord_start", 0), cells("texcoord_count", 1),
                        properties.number("duration", 0), properties.flag("random_offset")};
}

struct AffectorType {
  std::string_view name;
  void (*read)(const AffectorContext&, Properties&, Affectors&);
};

constexpr std::array<AffectorType, 10> kAffectorTypes = {{{"LinearForce", read_linear_force},
                                                          {"DirectionRandomiser", read_randomiser},
                                                          {"DeflectorPlane", read_deflector},
                                                          {"ColourFader", read_fader},
                                                          {"ColourFader2", read_two_faders},
                                                          {"ColourInterpolator", read_interpolator},
                                                          {"ColourImage", read_color_image},
                                                          {"Scaler", read_scaler},
                                                          {"Rotator", read_rotator},
                                                          {"TextureAnimator", read_animator}}};

}  // namespace

Affectors read_affectors(const AffectorContext& context, std::span<const Statement* const> blocks) {
  Affectors affectors;
  std::vector<Location> colorers;
  std::size_t deciding = 0;  // of them, the last to replace the colour
  for (const Statement* block : blocks) {
    const std::string name = block->type();
    const auto type = std::ranges::find(kAffectorTypes, name, &AffectorType::name);
    if (type == kAffectorTypes.end()) {
      std::vector<std::string_view> names;
      for (const AffectorType& each : kAffectorTypes) names.push_back(each.name);
      context.draft.note(block->location(),
                         fmt::format("affector {} is not one of OGRE's own, and is left out{}",
                                     in_quotes(name), did_you_mean(name, names)));
      continue;
    }
    const std::string gradient = affectors.gradient;
    Properties properties(context.draft, *block);
    type->read(context, properties, affectors);
    properties.note_unread();
    if (affectors.gradient != gradient) deciding = colorers.size();
    if (name.starts_with("Colour")) colorers.push_back(block->location());
  }
  if (affectors.gradient.empty()) return affectors;
  affectors.fading.children.clear();
  colorers.erase(colorers.begin() + static_cast<std::ptrdiff_t>(deciding));
  for (const Location location : colorers)
    context.draft.note(location,
                       "this is left out, since another affector replaces the colour every frame");
  return affectors;
}

}  // namespace mote::importer::ogre
