#include "importers/torque/particle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <glm/common.hpp>

#include "compiler/src/input/utf8_path.hpp"
#include "importers/common/limits.hpp"

namespace mote::importer::torque {
namespace {

constexpr int kKeys = 8;
constexpr double kGravity = 9.81;

// Torque3D up to 3.10 starts with four keys at thirds. The versions before and after start with
// two.
bool starts_with_thirds(Fields& fields, const ParticleUse& use) {
  const std::filesystem::path& file = fields.draft.location.file->path;
  bool other = same_name(to_utf8(file.extension()), ".tscript");
  for (const Slot slot :
       {Slot("textureAsset"), Slot("sizeBias"), Slot("spinBias"), Slot("times", 4)}) {
    other |= fields.find(slot) != nullptr;
  }
  return !other && !use.before_torque3d && !use.in_ribbon;
}

// Those that show: none after the first to reach 1.
std::vector<double> read_key_times(Fields& fields, const ParticleUse& use) {
  const std::vector<double> defaults =
      starts_with_thirds(fields, use) ? std::vector{0.0, 0.33, 0.66, 1.0} : std::vector{0.0, 1.0};
  std::vector<double> times = {0};
  if (fields.number({"times", 0}, 0) != 0)
    fields.note({"times", 0}, "Torque makes the first time 0");
  for (int key = 1; key < kKeys && times.back() < 1; ++key) {
    const bool is_set = fields.find({"times", key}) != nullptr;
    if (!is_set && key >= std::ssize(defaults)) break;
    const double fallback = key < std::ssize(defaults) ? defaults[key] : 1;
    times.push_back(fields.number({"times", key}, fallback, {times.back(), 1}));
  }
  return times;
}

void add_keys(Fields& fields, const ParticleUse& use, Element& ops) {
  const std::vector<double> times = read_key_times(fields, use);
  const double bias = fields.number("sizeBias", 1) * use.scale;
  std::vector<Key> sizes;
  std::vector<ColorKey> colors;
  for (int key = 0; key < kKeys; ++key) {
    if (key >= std::ssize(times)) {
      for (const char* field : {"times", "sizes", "colors"}) fields.find({field, key});
      continue;
    }
    sizes.push_back({times[key], value_text(fields.number({"sizes", key}, 1, {0, 50}) * bias)});
    colors.push_back({times[key], fields.color({"colors", key})});
    const bool changes = key > 0 && (sizes[key].value != sizes[key - 1].value ||
                                     colors[key].color != colors[key - 1].color);
    if (changes && fields.find({"times", key}) == nullptr) {
      fields.note(
          {"times", key},
          fmt::format("key {} has no time, and Torque's versions differ on its default; {} is used",
                      key, value_text(times[key])));
    }
  }
  const std::string size = curve_text(sizes);
  const std::string color = gradient_text(colors);
  ops.add_size(size, size.find(':') != std::string::npos);
  ops.add_color(color, color.find(':') != std::string::npos);
}

// Torque3D multiplies the random part by `spinSpeed`, and the engines before it add the two.
Range read_spin(Fields& fields, bool adds) {
  const Limits limits = adds ? Limits{-10000, 10000} : Limits{-1000, 1000};
  const Range random = {fields.number("spinRandomMin", 0, limits),
                        fields.number("spinRandomMax", 0, limits)};
  const double speed = fields.number("spinSpeed", adds ? 0 : 1, limits);
  if (adds) return {speed + random.least(), speed + random.most()};
  if (random.low > random.high) {
    throw SourceError(fields.place_of("spinRandomMin"),
                      "spinRandomMin is above spinRandomMax, which Torque rejects");
  }
  return random * speed;
}

void add_spin(Fields& fields, const ParticleUse& use, Element& ops) {
  const Range spin = read_spin(fields, use.before_torque3d) * fields.number("spinBias", 1);
  const bool either_way = fields.flag("randomizeSpinDir") && spin.mean() != 0;
  if (!use.spins || spin.is_zero()) return;
  ops.add("InitRotation",
          {{"spin", either_way ? term_text(spin) + " * sign(rand(-1, 1))" : value_text(spin)}});
}

void add_forces(Fields& fields, double scale, ParticleKind& kind) {
  if (const double gravity = fields.number("gravityCoefficient", 0, {-10, 10}); gravity != 0)
    kind.ops.add("ForceField",
                 {{"force", value_text(glm::dvec3(0, 0, -kGravity * gravity * scale))}});
  if (const double thrust = fields.number("constantAcceleration", 0); thrust != 0) {
    kind.ops.add("ForceField", {{"force", times(thrust, "launch")}, {"local", "true"}});
    kind.uses_launch = true;
  }
  if (const double wind = fields.number("windCoefficient", 0); wind != 0) {
    kind.ops.add("ForceField", {{"force", times(wind, "wind")}});
    kind.uses_wind = true;
  }
  if (const double drag = fields.number("dragCoefficient", 0, {0, 5}); drag != 0)
    kind.ops.add("Drag", {{"amount", value_text(drag)}});
}

std::string read_uv(Fields& fields) {
  std::array<glm::dvec2, 4> corners = {{{0, 0}, {0, 1}, {1, 1}, {1, 0}}};
  for (int i = 0; i < 4; ++i) corners[i] = fields.vector({"textureCoords", i}, {corners[i], 0, 0});
  const auto& [first, second, third, fourth] = corners;
  if (second == glm::dvec2(first.x, third.y) && fourth == glm::dvec2(third.x, first.y))
    return unless("0 0 1 1", value_text(glm::dvec4(first, third)));
  return value_text(glm::dvec4(first, second)) + ' ' + value_text(glm::dvec4(third, fourth));
}

// Torque reads each end of a range for as far as it is digits.
std::string read_frames(Fields& fields) {
  const auto tile = [](std::string_view digits) {
    return static_cast<int>(std::clamp(number_or_zero(digits), 0.0, 65535.0));
  };
  const std::string written = fields.text("animTexFrames");
  std::string frames;
  for (const std::string_view word : words_of(written)) {
    const std::size_t dash = word.find('-');
    std::string clean = std::to_string(tile(word.substr(0, dash)));
    if (dash != std::string_view::npos) clean += '-' + std::to_string(tile(word.substr(dash + 1)));
    if (word.find_first_not_of("0123456789-") != std::string_view::npos || dash == 0 ||
        word.ends_with('-'))
      fields.note("animTexFrames", fmt::format("Torque reads {} as {}", in_quotes(word), clean));
    frames += (frames.empty() ? "" : " ") + clean;
  }
  return frames;
}

void read_region(Fields& fields, ParticleKind& kind) {
  kind.region = {{"uv", read_uv(fields)}};
  kind.region_location = fields.place_of("textureCoords");
  kind.animated = fields.flag("animateTexture");
  const glm::ivec2 tiling = glm::clamp(glm::dvec2(fields.vector("animTexTiling", {})), 0.0, 1000.0);
  const std::string frames = read_frames(fields);
  kind.fps = fields.whole_number("framesPerSec", 1, {0, 255});
  std::vector<std::string> images = {kind.texture.path};
  for (int image = 1; image < kMaxFrameImages; ++image) {
    std::string name = read_texture_name(fields, {{"animTexName", image}}).path;
    if (!name.empty()) images.push_back(std::move(name));
  }
  if (!kind.animated) return;
  kind.region_location = fields.place_of("animateTexture");
  const int tiles = tiling.x * tiling.y;
  if (tiles == 0 && frames.empty() && images.size() == 1) {
    fields.note(
        "animateTexture",
        "with no tiles and one image it stays still, as in the older engines; Torque3D rejects it");
    kind.animated = false;
    return;
  }
  if (tiles == 0 && images.size() > 1) {
    kind.images = std::move(images);
    kind.animated = false;
    return;
  }
  if (tiles < 1 || tiles > 256 || frames.empty()) {
    throw SourceError(
        kind.region_location,
        "animateTexture needs animTexFrames and an animTexTiling of 1 to 256 tiles, or "
        "Torque rejects it");
  }
  kind.region.insert(kind.region.end(), {{"tiles", value_text(glm::dvec2(tiling))},
                                         {"frames", unless(fmt::format("0-{}", tiles - 1), frames)},
                                         {"fps", value_text(kind.fps)}});
}

}  // namespace

TextureName read_texture_name(Fields& fields, std::initializer_list<Slot> names) {
  const Assignment* named = fields.find_last(names);
  if (named == nullptr) return {};
  std::string path(trim(named->value.text));
  if (same_name(named->field, "textureAsset")) {
    // "Module:smoke_image" is by convention the asset of a file named smoke.
    path.erase(0, path.find(':') + 1);
    if (lower_case(path).ends_with("_image")) path.resize(path.rfind('_'));
  }
  if (named->value.trust != Value::Trust::Exact) {
    path.erase(0, path.find_first_not_of('/'));
    fields.draft.note(named->location, fmt::format("{}: {}, so {} is looked for", named->field,
                                                   named->value.doubt, in_quotes(path)));
  }
  return {path, named->location};
}

ParticleKind read_particle(Fields& fields, const ParticleUse& use) {
  ParticleKind kind;
  kind.before_torque3d = use.before_torque3d;
  add_spin(fields, use, kind.ops);
  add_keys(fields, use, kind.ops);
  add_forces(fields, use.scale, kind);
  const double life = fields.whole_number("lifetimeMS", 1000, {.least = 1});
  const double variance = fields.whole_number("lifetimeVarianceMS", 0, {0, life - 1});
  kind.ops.add("KillAge", {{"age", spread_text(Range::around(life, variance) * 0.001)}});
  kind.inherit = fields.number("inheritedVelFactor", 0, {0, 1});
  kind.inverse_alpha = fields.flag("useInvAlpha");
  kind.follows_emitter = fields.flag("constrainPos");
  kind.texture = read_texture_name(fields, {"textureName", "animTexName", "textureAsset"});
  read_region(fields, kind);
  for (const char* unused : {"angle", "angleVariance", "textureExtName", "textureExtAsset"})
    fields.find(unused);  // by this class of emitter
  fields.note_unread();
  return kind;
}

}  // namespace mote::importer::torque
