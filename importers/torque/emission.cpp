// When an emitter's particles are born, and how they set off.

#include <fmt/format.h>

#include "importers/torque/emitter.hpp"

namespace mote::importer::torque {
namespace {

// Gaps shorter than this are a frame or two, and their jitter does not show.
constexpr double kLeastVisiblePeriodMs = 50;

// Theta is uniform in angle, not over the sphere, so it is no `spread`.
void add_heading(Fields& fields, Range theta, Element& emitter) {
  const double turning = fields.number("phiReferenceVel", 0, {0, 360});
  const Range scatter = {0, fields.number("phiVariance", 360, {0, 360})};
  std::string phi = term_text(scatter);
  if (turning != 0 && scatter.high < 360)
    phi = times(turning, "time") + (scatter.is_zero() ? "" : " + " + phi);
  emitter.add("Let", {{"name", "theta"}, {"value", fmt::format("radians({})", term_text(theta))}})
      .comment = "The direction of launch: theta away from up, and phi round it.";
  emitter.add("Let", {{"name", "phi"}, {"value", fmt::format("radians({})", phi)}});
  emitter.add(lies_along_heading(fields) ? "Attribute" : "Let",
              {{"name", "heading"},
               {"value", "vec3(-sin(theta) * sin(phi), -sin(theta) * cos(phi), cos(theta))"}});
}

}  // namespace

double period_ms(Fields& fields) { return fields.whole_number("ejectionPeriodMS", 100, {1, 2047}); }

void add_births(Fields& fields, Element& emitter) {
  const double period = period_ms(fields);
  const double jitter = fields.whole_number("periodVarianceMS", 0, {0, period - 1});
  const double lifetime = fields.whole_number("lifetimeMS", 0, {.least = 0});
  const double variance = fields.whole_number("lifetimeVarianceMS", 0, {0, lifetime});
  if (fields.flag("overrideAdvance"))
    fields.note("overrideAdvance", "Mote always moves each birth on by the rest of its frame");
  if (lifetime != 0 && lifetime + variance < period) {
    fields.note("lifetimeMS",
                "it ends before the first birth, unless the owning object hurries the emitter on; "
                "one particle is born at once");
    emitter.add("Burst", {{"count", "1"}});
    return;
  }
  if (jitter != 0 && lifetime == 0 && period >= kLeastVisiblePeriodMs) {
    const std::string gap = spread_text(Range::around(period, jitter) * 0.001);
    emitter.add("Burst", {{"count", "1"}, {"time", gap}, {"cycles", "forever"}, {"interval", gap}});
    return;
  }
  if (jitter != 0) fields.note("periodVarianceMS", "births are evenly spaced, at the mean period");
  emitter.add("Spawn",
              {{"rate", value_text(1000 / period)},
               {"duration", unless("0", spread_text(Range::around(lifetime, variance) * 0.001))}});
}

void add_launch(Fields& fields, double scale, const std::string& inherit, Element& emitter) {
  constexpr Limits kLength = {0, 655.35};
  const double mean = fields.number("ejectionVelocity", 2, kLength);
  const double variance = fields.number("velocityVariance", 1, {0, std::min(mean, 163.83)});
  const Range speed =
      Range::around(mean, variance) * (fields.flag("ejectionInvert") ? -scale : scale);
  const double near = fields.number("ejectionOffset", 0, kLength);
  const Range offset =
      Range{near, near + fields.number("ejectionOffsetVariance", 0, kLength)} * scale;
  const double widest = fields.number("thetaMax", 90, {0, 180});
  const Range theta = {fields.number("thetaMin", 0, {0, widest}), widest};
  if (fields.number("thetaVariance", 0) > 0)
    fields.note("thetaVariance", "each direction is drawn afresh, not near the one before");

  const bool aimed = !speed.is_zero() || !offset.is_zero() || lies_along_heading(fields);
  const bool has_heading = aimed && (!theta.is_zero() || lies_along_heading(fields));
  if (has_heading) add_heading(fields, theta, emitter);
  for (const char* field : {"phiReferenceVel", "phiVariance"}) fields.find(field);
  if (!offset.is_zero()) {
    const std::string upward = fmt::format("vec3(0, 0, {})", term_text(offset));
    emitter.add("Init", {{"name", "position"},
                         {"value", has_heading ? term_text(offset) + " * heading" : upward}});
  }
  if (speed.is_zero() && inherit.empty()) return;
  emitter.add("InitVelocity", {{"speed", unless("0", spread_text(speed))},
                               {"direction", has_heading && !speed.is_zero() ? "heading" : ""},
                               {"inherit", inherit}});
}

}  // namespace mote::importer::torque
