#include "tools/play/cues.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

namespace mote::tools {
namespace {

Cue parse_trigger(const std::string& text) {
  const auto [name, rest] =
      parse_halves("--trigger", text, '@', "NAME@SECONDS or NAME@SECONDS@x,y,z");
  const std::size_t at = rest.find('@');
  Cue::Trigger trigger = {name};
  if (at != std::string::npos) trigger.place = parse_vec3("--trigger", rest.substr(at + 1));
  if (trigger.place && name == "stop") refuse_value("--trigger", text, "stop takes no place");
  return {parse_seconds("--trigger", rest.substr(0, at)), "--trigger " + text, trigger};
}

Cue parse_fade(const std::string& text) {
  const auto [length, start] = parse_halves("--fade-out", text, '@', "LENGTH@SECONDS");
  return {parse_seconds("--fade-out", start), "--fade-out " + text,
          Cue::Fade{parse_seconds("--fade-out", length)}};
}

Cue parse_force(const std::string& text) {
  Cue cue = {.flag = "--force " + text};
  auto& volume = std::get<ForceVolume>(cue.call);
  const Fields fields = parse_fields("--force", text,
                                     {"position", "radius", "size", "falloff", "push", "outward",
                                      "swirl", "wind", "start", "duration"});
  if (fields.contains("radius") == fields.contains("size"))
    refuse_value("--force", text,
                 "give either a ball's radius or a box's size, as in 'radius=2;outward=10'");
  for (const auto& [name, value] : fields) {
    const std::string option = "--force " + name;
    if (name == "position") volume.transform.position = parse_vec3(option, value);
    if (name == "radius") volume.radius = parse_number(option, value);
    if (name == "size") volume.size = parse_vec3(option, value);
    if (name == "falloff") volume.falloff = parse_number(option, value);
    if (name == "push") volume.push = parse_vec3(option, value);
    if (name == "outward") volume.outward = parse_number(option, value);
    if (name == "swirl") volume.swirl = parse_number(option, value);
    if (name == "wind") volume.wind = parse_vec3(option, value);
    if (name == "start") cue.time = parse_seconds(option, value);
    if (name == "duration") volume.duration = static_cast<float>(parse_seconds(option, value));
  }
  return cue;
}

Cue parse_emit(const std::string& text, std::uint64_t seed) {
  constexpr std::uint64_t kMostBirths = 100'000;
  const std::size_t head = std::min(text.find(';'), text.size());
  const auto [emitter, time] = parse_halves("--emit", text.substr(0, head), '@',
                                            "EMITTER@SECONDS, and then any ;NAME=VALUE");
  Cue cue = {parse_seconds("--emit", time), "--emit " + text,
             Cue::Emit{.emitter = emitter, .formulas = parse_fields("--emit", text.substr(head))}};
  auto& emit = std::get<Cue::Emit>(cue.call);
  const auto take = [&](const char* name, const char* otherwise) {
    const auto field = emit.formulas.extract(name);
    return field ? field.mapped() : otherwise;
  };
  const std::uint64_t count = parse_whole("--emit count", take("count", "1"));
  if (count > kMostBirths) refuse_value("--emit", text, "the count can be at most 100,000");
  emit.births.resize(count);
  const std::vector<float> places = birth_values(cue, "position", take("position", "0"), 3, seed);
  const std::vector<float> speeds = birth_values(cue, "velocity", take("velocity", "0"), 3, seed);
  for (std::size_t id = 0; id < count; ++id)
    emit.births[id] = {glm::make_vec3(&places[3 * id]), glm::make_vec3(&speeds[3 * id])};
  return cue;
}

}  // namespace

std::vector<Cue> parse_cues(const GameOptions& options, std::uint64_t seed) {
  std::vector<Cue> cues;
  // Those of one moment keep this order, so a stop and a restart together start afresh.
  for (const std::string& text : options.forces) cues.push_back(parse_force(text));
  for (const std::string& text : options.emits) cues.push_back(parse_emit(text, seed));
  for (const std::string& text : options.triggers) cues.push_back(parse_trigger(text));
  for (const std::string& text : options.restarts)
    cues.push_back({parse_seconds("--restart", text), "--restart " + text, Cue::Restart()});
  for (const std::string& text : options.fades) cues.push_back(parse_fade(text));
  std::ranges::stable_sort(cues, {}, &Cue::time);
  return cues;
}

std::vector<float> birth_values(const Cue& cue, const std::string& field,
                                const std::string& formula, std::size_t width, std::uint64_t seed) {
  const auto& emit = std::get<Cue::Emit>(cue.call);
  const std::string option = "--emit " + field;
  const std::string name = fmt::format("{}@{}.{}", emit.emitter, cue.time, field);
  std::vector<float> all;
  for (std::uint32_t id = 0; id < emit.births.size(); ++id) {
    const std::vector<float> own =
        parse_formula(option, formula, {static_cast<float>(cue.time), id, seed, name}, width);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

}  // namespace mote::tools
