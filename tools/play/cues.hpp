// What a game would do to an effect, as the command line says it.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "mote/world.hpp"
#include "tools/common/values.hpp"

namespace mote::tools {

// As they were typed. An empty string is an option that was not given.
struct GameOptions {
  std::vector<std::string> triggers;
  std::vector<std::string> restarts;
  std::vector<std::string> fades;
  std::vector<std::string> emits;
  std::vector<std::string> forces;
  std::vector<std::string> attachments;
  std::vector<std::string> shapes;
  std::string wind;
  std::string tint;
  std::uint32_t quality = kBestQuality;
  bool flat = false;
};

// One call, at one moment.
struct Cue {
  struct Trigger {
    std::string name;
    std::optional<glm::dvec3> place;
  };
  struct Restart {};
  struct Fade {
    double seconds = 0;
  };
  struct Emit {
    std::string emitter;
    std::vector<Birth> births;
    Fields formulas;  // by Attribute; their widths are known only from the effect
    std::map<std::string, std::vector<float>> values;  // what those give, for each birth in turn
  };

  double time = 0;   // seconds from the start, without any prewarm
  std::string flag;  // as it was typed, for messages; empty for one that was added by hand
  std::variant<ForceVolume, Trigger, Restart, Fade, Emit> call;
};

// In order of time. Throws BadUsage.
std::vector<Cue> parse_cues(const GameOptions& options, std::uint64_t seed);

// A formula's numbers for each birth of an Emit cue in turn. Throws BadUsage.
std::vector<float> birth_values(const Cue& cue, const std::string& field,
                                const std::string& formula, std::size_t width, std::uint64_t seed);

}  // namespace mote::tools
