// Makes an effect of a .pex file, as Starling plays it, or of a .plist, as Cocos2d-x or Cocos
// Creator does.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/src/input/utf8_path.hpp"
#include "importers/common/readers.hpp"
#include "importers/designer/parts.hpp"

namespace mote::importer::designer {
namespace {

constexpr double kMetersInPixel = 0.01;
constexpr double kStarlingMostParticles = 16383;
constexpr double kCountForGameToSet = 100;

// 0 where the game sets it.
double read_capacity(Settings& settings) {
  const double written = std::trunc(settings.number("maxParticles"));
  if (written < 0 || !leading_number(settings.text("maxParticles")))
    throw SourceError(settings.place_of("maxParticles"),
                      "maxParticles must be a number, from 0 up");
  const double most = settings.is_cocos ? kMostParticles : kStarlingMostParticles;
  if (written > most)
    settings.note("maxParticles", fmt::format("its engine holds it to {:.0f}", most));
  return std::min(written, most);
}

// Nothing if it is endless. Cocos always finishes the frame that it has begun.
std::optional<double> read_duration(Settings& settings) {
  const double duration = settings.number("duration");
  if (duration < 0 || (duration == 0 && !settings.is_cocos)) return std::nullopt;
  if (settings.find("duration") == nullptr)
    settings.note("duration", "it is missing, so Cocos emits for one frame");
  return settings.is_cocos ? std::max(duration, kFrameSeconds) : duration;
}

// For a `maxParticles` of 0, which a game replaces before it plays the effect. The rate, if it
// follows from that; the emitter then needs no capacity.
std::optional<std::string> rate_from_game(Settings& settings) {
  const double life = settings.number("particleLifespan");
  const double stated = settings.number("emissionRate");
  const auto note = [&](std::string_view outcome) {
    settings.note("maxParticles", fmt::format("0 leaves it to the game, so {}", outcome));
  };
  if (stated > 0) {
    note("emissionRate alone decides the count");
    return value_text(stated);
  }
  if (life < kFrameSeconds) {
    note(fmt::format("{} is used", kCountForGameToSet));
    return std::nullopt;
  }
  note(fmt::format("it is a Param, which starts at {}", kCountForGameToSet));
  settings.draft.effect
      .add("Param",
           {{"name", "maxParticles"}, {"value", value_text(kCountForGameToSet)}, {"min", "0"}})
      .comment = "How many live at once, which the game sets.";
  return "maxParticles / " + value_text(life);
}

void add_births(Settings& settings, Element& emitter) {
  const std::optional<double> duration = read_duration(settings);
  const auto spawn = [&](const std::string& rate) {
    emitter.add("Spawn", {{"rate", rate}, {"duration", duration ? value_text(*duration) : ""}});
  };
  double capacity = read_capacity(settings);
  if (capacity == 0) {
    if (const std::optional<std::string> rate = rate_from_game(settings)) return spawn(*rate);
    capacity = kCountForGameToSet;
  }
  emitter.set({{"capacity", fmt::format("{:.0f}", capacity)}});
  const double life = settings.number("particleLifespan");
  const double stated = settings.number("emissionRate");
  double rate = std::max(capacity - 1, 1.0) / std::max(life, 0.01);
  if (stated > 0) {
    rate = stated;
  } else if (settings.is_cocos && life >= kFrameSeconds) {
    rate = capacity / life;
  } else if (settings.is_cocos) {
    emitter.add("Burst", {{"count", fmt::format("{:.0f}", capacity)}}).comment =
        "With no mean life to spread the births over, every free place is filled at once.";
    if (duration == kFrameSeconds) return;
    rate = capacity / kFrameSeconds;
  }
  spawn(value_text(rate));
}

void note_editor_fields(Settings& settings) {
  const double x = settings.number("sourcePositionx");
  const double y = settings.number("sourcePositiony");
  if (x != 0 || y != 0) {
    settings.draft.note(settings.place_of(x != 0 ? "sourcePositionx" : "sourcePositiony"),
                        fmt::format("sourcePosition: the place on the editor's screen, ({}, {}) in "
                                    "pixels, is left out; the effect is about its instance",
                                    value_text(x), value_text(y)));
  }
  if (settings.number("positionType") != 0)
    settings.note("positionType",
                  "particles stay behind; space=\"local\" makes them follow the instance");
  // These repeat other fields, or only steer the editor.
  for (const char* name : {"configName", "blendAdditive", "absolutePosition"}) settings.find(name);
}

void build_effect(Session& session, CreatorAssets& assets, Draft& draft, const Document& document) {
  Settings settings(draft, document);
  const Screen screen = {session.options.scale.value_or(kMetersInPixel),
                         settings.is_cocos != session.options.flip_y ? 1.0 : -1.0};
  Element emitter = {"Emitter"};
  emitter.comment =
      fmt::format("It lies in the XY plane, and a pixel is {} m.", value_text(screen.scale));
  add_births(settings, emitter);
  emitter.set({{"space", is_radial(settings) ? "local" : ""}});
  add_motion(settings, screen, emitter);
  Quad quad = read_quad(settings, session, assets);
  add_appearance(settings, screen.scale * quad.width, emitter);
  emitter.add("KillAge", {{"age", spread_text(settings.varied("particleLifespan"))}});
  emitter.children.push_back(std::move(quad.op));
  draft.effect.children.push_back(std::move(emitter));
  note_editor_fields(settings);
  settings.note_unread();
}

bool describes_particles(const Document& document) {
  return !document.is_plist || std::ranges::any_of(document.settings, [](const Setting& each) {
    return same_name(each.name, "maxParticles") || same_name(each.name, "particleLifespan");
  });
}

}  // namespace

void import_file(Session& session, std::shared_ptr<CreatorAssets>& assets, const SourceFile& file,
                 const Input& input) {
  const bool is_binary = is_binary_plist(input.bytes);
  const Location start = {is_binary ? &session.keep({input.path, "(binary property list)"})
                                    : &file};
  Document document;
  try {
    document = is_binary ? read_binary_plist(input.bytes, start) : read_xml_document(file);
  } catch (const SourceError& fault) {
    return session.fail(fault.location, fault.what());
  }
  if (describes_particles(document)) {
    if (assets == nullptr) assets = std::make_shared<CreatorAssets>(session.finder);
    session.add_effect(to_utf8(input.path.stem()), start, "Particle Designer",
                       [&](Draft& draft) { build_effect(session, *assets, draft, document); });
  } else if (!input.may_be_anything) {
    session.fail(input.path, "this property list is no particle effect: it has no maxParticles");
  }
}

}  // namespace mote::importer::designer
