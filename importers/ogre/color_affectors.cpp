// ColourFader, ColourFader2, ColourInterpolator and ColourImage.

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>

#include "importers/ogre/affectors.hpp"

namespace mote::importer::ogre {
namespace {

glm::dvec4 read_rates(Properties& properties, const std::string& suffix) {
  return {properties.number("red" + suffix, 0), properties.number("green" + suffix, 0),
          properties.number("blue" + suffix, 0), properties.number("alpha" + suffix, 0)};
}

void set_gradient(const std::vector<ColorKey>& keys, std::string text, Affectors& affectors) {
  affectors.gradient = std::move(text);
  affectors.changes_alpha =
      std::ranges::any_of(keys, [](const ColorKey& key) { return key.color.a != 1; });
}

// Starts with the two ends, and adds the pixel that is furthest from the gradient so far.
std::vector<ColorKey> fit_gradient(const std::vector<ColorKey>& pixels, double& error) {
  constexpr std::size_t kMostKeys = 32;
  constexpr double kTolerance = 2.0 / 255;
  std::vector<std::size_t> kept = {0, pixels.size() - 1};
  for (;;) {
    error = 0;
    std::size_t worst = 0;
    for (std::size_t key = 1; key < kept.size(); ++key) {
      const ColorKey& from = pixels[kept[key - 1]];
      const ColorKey& to = pixels[kept[key]];
      for (std::size_t i = kept[key - 1] + 1; i < kept[key]; ++i) {
        const glm::dvec4 fitted =
            glm::mix(from.color, to.color, (pixels[i].at - from.at) / (to.at - from.at));
        const glm::dvec4 miss = glm::abs(fitted - pixels[i].color);
        const double most = std::max({miss.r, miss.g, miss.b, miss.a});
        if (most > error) worst = i;
        error = std::max(error, most);
      }
    }
    if (error <= kTolerance || kept.size() == kMostKeys) break;
    kept.insert(std::ranges::lower_bound(kept, worst), worst);
  }
  std::vector<ColorKey> keys;
  for (const std::size_t i : kept) keys.push_back(pixels[i]);
  return keys;
}

std::vector<ColorKey> top_row(const Image& image) {
  std::vector<ColorKey> pixels;
  for (int x = 0; x < image.width; ++x) {
    const std::uint8_t* pixel = &image.pixels[std::size_t{4} * x];
    pixels.push_back({x / std::max(image.width - 1.0, 1.0),
                      glm::dvec4(pixel[0], pixel[1], pixel[2], pixel[3]) / 255.0});
  }
  return pixels;
}

std::string hex_gradient_text(const std::vector<ColorKey>& keys) {
  std::vector<Key> written;
  for (const auto& [at, color] : keys) {
    const glm::ivec4 bytes = glm::round(color * 255.0);
    written.push_back({std::round(at * 1e4) / 1e4, fmt::format("#{:02x}{:02x}{:02x}{:02x}", bytes.r,
                                                               bytes.g, bytes.b, bytes.a)});
  }
  return curve_text(written);
}

}  // namespace

void read_fader(const AffectorContext& /*context*/, Properties& properties, Affectors& affectors) {
  const glm::dvec4 rates = read_rates(properties, "");
  const glm::dvec3 rgb = rates;
  if (std::max({rgb.r, rgb.g, rgb.b}) > 0) {
    // ColorRate would go on above 1.
    affectors.fading.add("Set",
                         {{"name", "color.rgb"},
                          {"value", fmt::format("saturate(color.rgb + {} * dt)", term_text(rgb))}});
  } else if (rgb != glm::dvec3(0)) {
    affectors.fading.add("ColorRate", {{"rate", value_text(rgb)}});
  }
  if (rates.a != 0) affectors.fading.add("AlphaRate", {{"rate", value_text(rates.a)}});
  affectors.changes_alpha |= rates.a != 0;
}

void read_two_faders(const AffectorContext& /*context*/, Properties& properties,
                     Affectors& affectors) {
  const glm::dvec4 first = read_rates(properties, "1");
  const glm::dvec4 second = read_rates(properties, "2");
  const std::string rate =
      fmt::format("life - age > {} ? {} : {}", value_text(properties.number("state_change", 1)),
                  term_text(first), term_text(second));
  affectors.fading.add(
      "Set", {{"name", "color"}, {"value", fmt::format("saturate(color + ({}) * dt)", rate)}});
  affectors.changes_alpha |= first.a != 0 || second.a != 0;
}

// A stage that is not set still counts, as transparent grey at the end of the life.
void read_interpolator(const AffectorContext& /*context*/, Properties& properties,
                       Affectors& affectors) {
  constexpr int kStages = 6;
  std::vector<ColorKey> keys;
  for (int stage = 0; stage < kStages; ++stage) {
    const std::string time = fmt::format("time{}", stage);
    ColorKey key = {properties.number(time, 1),
                    properties.color(fmt::format("colour{}", stage), {0.5, 0.5, 0.5, 0})};
    if (!keys.empty() && keys.back().at >= 1) continue;
    if (!keys.empty() && key.at < keys.back().at) {
      properties.note(time, "it is earlier than the stage before, and is raised to that");
      key.at = keys.back().at;
    }
    keys.push_back(key);
  }
  set_gradient(keys, gradient_text(keys), affectors);
}

void read_color_image(const AffectorContext& context, Properties& properties,
                      Affectors& affectors) {
  const std::string name = properties.text("image");
  try {
    const auto path =
        context.session.textures.find(context.draft, name, properties.place_of("image"));
    if (!path) throw ImageError("cannot be found");
    double error = 0;
    const std::vector<ColorKey> keys =
        fit_gradient(top_row(context.session.textures.load(context.draft, *path)), error);
    set_gradient(keys, hex_gradient_text(keys), affectors);
    if (error > 0.5 / 255) {
      properties.note(
          "image", fmt::format("its top row becomes {} keys, within {:.0f} of 255 in each channel",
                               keys.size(), std::ceil(error * 255)));
    }
  } catch (const ImageError& fault) {
    properties.note(
        "image", fmt::format("{} {}, so this affector is left out", in_quotes(name), fault.what()));
  }
}

}  // namespace mote::importer::ogre
