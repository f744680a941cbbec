#include "tools/gl/preview_fog.hpp"

#include <algorithm>

#include "tools/common/values.hpp"

namespace mote::tools {
namespace {

// The fields that are given choose it.
FogKind fog_kind(const Fields& fields, const std::string& text) {
  const bool by_height = fields.contains("height") || fields.contains("falloff");
  const int kinds = (fields.contains("end") ? 1 : 0) + (fields.contains("density") ? 1 : 0) +
                    (fields.contains("squared") ? 1 : 0);
  if (kinds != 1)
    refuse_value("--fog", text, "give one of end, density and squared, as in 'density=0.1'");
  if (by_height && !fields.contains("density"))
    refuse_value("--fog", text, "height and falloff go with density");
  if (fields.contains("end")) return FogKind::Linear;
  if (fields.contains("squared")) return FogKind::Squared;
  return by_height ? FogKind::Height : FogKind::Exponential;
}

}  // namespace

Fog parse_fog(const std::string& text, const glm::vec3& background) {
  if (text.empty()) return {};
  const Fields fields = parse_fields(
      "--fog", text, {"color", "start", "end", "density", "squared", "height", "falloff"});
  Fog fog = {.kind = fog_kind(fields, text), .color = background};
  for (const auto& [name, value] : fields) {
    const std::string option = "--fog " + name;
    if (name == "color") {
      fog.color = parse_color(option, value);
      if (std::min({fog.color.r, fog.color.g, fog.color.b}) < 0)
        refuse_value(option, value, "it cannot be negative");
      continue;
    }
    const float number = parse_number(option, value);
    if (number < 0 && name != "height") refuse_value(option, value, "it cannot be negative");
    if (name == "start") fog.start = number;
    if (name == "end") fog.end = number;
    if (name == "density" || name == "squared") fog.density = number;
    if (name == "height") fog.height = number;
    if (name == "falloff") fog.falloff = number;
  }
  if (fog.kind == FogKind::Linear && fog.end <= fog.start)
    refuse_value("--fog", text, "its end must be beyond its start");
  return fog;
}

}  // namespace mote::tools
