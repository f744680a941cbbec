// Size, colour and rotation, each of which runs from a start to a finish over the life.

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>

#include "importers/designer/parts.hpp"

namespace mote::importer::designer {
namespace {

// A value that is drawn at birth.
struct Drawn {
  std::string text;
  bool fixed = true;
};

// The attribute's text, and whether it changes with age.
std::pair<std::string, bool> over_life(const Drawn& start, const Drawn& finish) {
  if (start.fixed && start.text == finish.text) return {start.text, false};
  return {fmt::format("0: {}; 1: {}", start.text, finish.text), true};
}

Drawn read_size(Settings& settings, const std::string& name, double width) {
  const double least = settings.is_cocos ? 0 : 0.1 * width;
  const Range size = settings.varied(name) * width;
  if (size.most() <= least) return {value_text(least)};
  if (size.least() >= least) return {spread_text(size), size.fixed()};
  return {fmt::format("max({}, {})", term_text(size), value_text(least)), false};
}

void add_size(Settings& settings, double width, Element& emitter) {
  const Drawn start = read_size(settings, "startParticleSize", width);
  const Drawn finish = read_size(settings, "finishParticleSize", width);
  if (settings.is_cocos && settings.number("finishParticleSize") == -1)
    return emitter.add_size(start.text, false);
  const auto [size, changes] = over_life(start, finish);
  emitter.add_size(size, changes);
}

struct ColorEnd {
  ColorEnd(Settings& settings, const std::string& field)
      : name(field),
        mean(settings.color(field)),
        variance(glm::abs(settings.color(field + "Variance"))) {}

  [[nodiscard]] bool fixed() const { return variance == glm::dvec4(0); }
  [[nodiscard]] bool strays() const {
    const auto outside = [](const glm::dvec4& color) {
      return glm::clamp(color, 0.0, 1.0) != color;
    };
    return outside(mean - variance) || outside(mean + variance);
  }
  [[nodiscard]] std::string text() const {
    return value_text(mean) + (fixed() ? "" : " +- " + value_text(variance));
  }

  std::string name;
  glm::dvec4 mean;
  glm::dvec4 variance;
};

// Cocos holds each end between 0 and 1, and Starling only what it draws.
void add_color(Settings& settings, Element& emitter) {
  const ColorEnd start(settings, "startColor");
  const ColorEnd finish(settings, "finishColor");
  const auto declare = [&](const ColorEnd& end) {
    emitter.add("Let", {{"name", end.name}, {"value", end.text()}});
    return end.name;
  };
  if (!settings.is_cocos && (start.strays() || finish.strays())) {
    const std::string from = declare(start);
    return emitter.add_color(fmt::format("saturate(mix({}, {}, t))", from, declare(finish)), true);
  }
  const auto held = [&](const ColorEnd& end) -> Drawn {
    if (end.fixed()) return {value_text(glm::clamp(end.mean, 0.0, 1.0))};
    return {end.strays() ? fmt::format("saturate({})", declare(end)) : end.text(), false};
  };
  const Drawn from = held(start);
  const auto [color, changes] = over_life(from, held(finish));
  emitter.add_color(changes ? color : color_text(glm::clamp(start.mean, 0.0, 1.0)), changes);
}

// The file's angles are clockwise on the screen, whichever way its y runs.
void add_rotation(Settings& settings, Element& emitter) {
  const Range start = settings.varied("rotationStart") * -1;
  const Range end = settings.varied("rotationEnd") * -1;
  const bool along_launch = settings.number("rotationIsDir") != 0 && !is_radial(settings);
  std::string rotation = unless("0", value_text(start.low));
  std::string turn = term_text(Range{end.low - start.low, end.high - start.low});
  if (!start.fixed()) {
    emitter.add("Let", {{"name", "startRotation"}, {"value", spread_text(start)}});
    rotation = "startRotation";
    turn = end.is_zero() ? "-startRotation" : fmt::format("({} - startRotation)", term_text(end));
  }
  if (along_launch) rotation = "angle";
  if (rotation.empty() && turn == "0") return;
  emitter.add("InitRotation",
              {{"rotation", rotation}, {"spin", turn == "0" ? "" : turn + " / max(life, 0.001)"}});
}

}  // namespace

void add_appearance(Settings& settings, double width, Element& emitter) {
  add_rotation(settings, emitter);
  add_size(settings, width, emitter);
  add_color(settings, emitter);
}

}  // namespace mote::importer::designer
