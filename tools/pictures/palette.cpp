#include "tools/pictures/palette.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace mote::tools {
namespace {

// The colour cube is cut into cells of 4 × 4 × 4 levels.
constexpr int kCellsPerSide = 64;
constexpr std::size_t kCells = std::size_t{kCellsPerSide} * kCellsPerSide * kCellsPerSide;

std::size_t cell_of(const glm::ivec3& color) {
  const glm::ivec3 cell = color / 4;
  return (cell.r * kCellsPerSide + cell.g) * kCellsPerSide + cell.b;
}

glm::vec3 middle_of(std::size_t cell) {
  return glm::vec3(cell / kCellsPerSide / kCellsPerSide, cell / kCellsPerSide % kCellsPerSide,
                   cell % kCellsPerSide) *
             4.0F +
         1.5F;
}

struct Shade {
  glm::dvec3 color{0};
  double pixels = 0;
};

// One for each cell that is used.
std::vector<Shade> shades_of(std::span<const Image> images) {
  std::vector<Shade> shades(kCells);
  for (const Image& image : images) {
    for (std::size_t at = 0; at < image.pixels.size(); at += 4) {
      const glm::ivec3 color(image.pixels[at], image.pixels[at + 1], image.pixels[at + 2]);
      Shade& shade = shades[cell_of(color)];
      shade.color += color;
      ++shade.pixels;
    }
  }
  std::erase_if(shades, [](const Shade& shade) { return shade.pixels == 0; });
  for (Shade& shade : shades) shade.color /= shade.pixels;
  return shades;
}

struct Cluster {
  explicit Cluster(std::span<Shade> members) : shades(members) {
    double pixels = 0;
    for (const Shade& shade : shades) {
      mean += shade.color * shade.pixels;
      pixels += shade.pixels;
    }
    mean /= pixels;
    // By the root of the count, or the background would take the colours that a small flame needs.
    glm::dvec3 errors(0);
    for (const Shade& shade : shades)
      errors += (shade.color - mean) * (shade.color - mean) * std::sqrt(shade.pixels);
    axis = errors.r >= std::max(errors.g, errors.b) ? 0 : errors.g >= errors.b ? 1 : 2;
    error = shades.size() > 1 ? errors[axis] : 0;
  }

  std::span<Shade> shades;
  glm::dvec3 mean{0};
  glm::length_t axis = 0;  // along which they differ most
  double error = 0;
};

// Cuts the worst cluster in two at its mean, until there are enough.
std::vector<glm::u8vec3> choose_colors(std::vector<Shade> shades, std::size_t most) {
  std::vector<Cluster> clusters = {Cluster(shades)};
  while (clusters.size() < most) {
    Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::error);
    if (worst.error == 0) break;
    const std::span<Shade> all = worst.shades;
    const auto upper = std::partition(all.begin(), all.end(), [&](const Shade& shade) {
      return shade.color[worst.axis] < worst.mean[worst.axis];
    });
    const auto lower = std::clamp<std::size_t>(upper - all.begin(), 1, all.size() - 1);
    worst = Cluster(all.first(lower));
    clusters.emplace_back(all.subspan(lower));
  }
  std::vector<glm::u8vec3> colors(clusters.size());
  std::ranges::transform(clusters, colors.begin(),
                         [](const Cluster& cluster) { return glm::u8vec3(cluster.mean + 0.5); });
  return colors;
}

}  // namespace

Palette::Palette(std::span<const Image> images, std::size_t most)
    : colors_(choose_colors(shades_of(images), most)), nearest_(kCells) {
  for (std::size_t cell = 0; cell < kCells; ++cell) {
    const auto distance = [middle = middle_of(cell)](const glm::u8vec3& color) {
      const glm::vec3 gap = glm::vec3(color) - middle;
      return glm::dot(gap, gap);
    };
    nearest_[cell] = static_cast<std::uint8_t>(std::ranges::min_element(colors_, {}, distance) -
                                               colors_.begin());
  }
}

// Picks the nearest colour, or for the right share of thresholds the one on the far side. A colour
// that the palette has exactly is never dithered.
std::uint8_t Palette::dither(const glm::ivec3& color, float threshold) const {
  const std::uint8_t nearest = nearest_[cell_of(color)];
  const glm::ivec3 error = color - glm::ivec3(colors_[nearest]);
  for (const int reach : {1, 3, 7}) {
    const std::uint8_t beyond = nearest_[cell_of(glm::clamp(color + reach * error, 0, 255))];
    if (beyond == nearest) continue;
    const glm::vec3 gap = glm::vec3(colors_[beyond]) - glm::vec3(colors_[nearest]);
    return glm::dot(glm::vec3(error), gap) > threshold * glm::dot(gap, gap) ? beyond : nearest;
  }
  return nearest;
}

std::vector<std::uint8_t> Palette::indices(const Image& image) const {
  constexpr std::array<float, 16> kBayer = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
  std::vector<std::uint8_t> indices;
  indices.reserve(image.pixels.size() / 4);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x)
      indices.push_back(dither(image.at(x, y), (kBayer[y % 4 * 4 + x % 4] + 0.5F) / 16));
  }
  return indices;
}

}  // namespace mote::tools
