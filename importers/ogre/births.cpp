// When an emitter is on: by itself, or as a copy that a particle carries.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "importers/ogre/emitter.hpp"

namespace mote::importer::ogre {
namespace {

// An Emit's rate is read once a step, so a burst that repeats must last some steps.
constexpr double kCarriedBurstSeconds = 0.1;
constexpr double kShortestDelay = kFrameSeconds;

Range at_least(Range range, double least) {
  return {std::max(range.low, least), std::max(range.high, least)};
}

}  // namespace

void add_births(const Emitter& emitter, Element& ops) {
  const std::string rate = value_text(emitter.rate);
  if (emitter.bursts()) {
    Element& burst = ops.add("Burst", {{"count", rate}});
    if (emitter.repeats())
      burst.set({{"cycles", "forever"},
                 {"interval", value_text(at_least(emitter.delay, kShortestDelay))}});
    return;
  }
  ops.add("Spawn",
          {{"rate", rate},
           {"duration", emitter.endless() ? "" : value_text(at_least(emitter.duration, 0))},
           {"pause", emitter.repeats() ? value_text(at_least(emitter.delay, 0)) : ""}});
}

void add_emission(Draft& draft, const Emitter& emitted, const Attributes& target, double pool,
                  Element& ops) {
  const auto emit = [&](const char* on, const Attribute& amount) {
    Element& op = ops.add("Emit", {{"on", on}});
    op.set(target);
    op.set({amount});
  };
  const std::string rate = value_text(emitted.rate);
  if (emitted.endless()) return emit("alive", {"rate", rate});
  if (!emitted.repeats()) {
    draft.note(
        emitted.location,
        "every copy of this emitter starts afresh; OGRE leaves one off when it uses it again");
    if (emitted.bursts()) return emit("birth", {"count", rate});
    return emit("alive",
                {"rate", fmt::format("age < {} ? {} : 0", term_text(emitted.duration), rate)});
  }
  const Range on = emitted.bursts() ? Range{kCarriedBurstSeconds} : emitted.duration;
  if (emitted.bursts())
    draft.note(emitted.location,
               fmt::format("each burst of this emitter is spread over {} s", kCarriedBurstSeconds));
  ops.add("Let", {{"name", "clock"}, {"value", fmt::format("id < {:.0f} ? age : time", pool)}})
      .comment =
      "Each cycle begins with the delay. OGRE uses its emitters again without restarting them.";
  const double mean = emitted.delay.mean() + (emitted.bursts() ? 0 : on.mean());
  const double stray = std::hypot(emitted.delay.high - emitted.delay.low, on.high - on.low) / 2;
  std::string period = value_text(mean);
  if (stray != 0) {
    draft.note(emitted.location,
               "each copy of this emitter draws its times once, not for every cycle");
    ops.add("Let", {{"name", "period"},
                    {"value", fmt::format("{0} + {1} / sqrt(max(clock / {0}, 1))", period,
                                          term_text(Range::around(0, stray)))}})
        .comment = "Timers that draw every cycle drift apart with the root of the time.";
    period = "period";
  }
  emit("alive", {"rate", fmt::format("mod(clock, {0}) > {0} - {1} ? {2} : 0", period, term_text(on),
                                     value_text(emitted.rate / (emitted.bursts() ? on.low : 1)))});
}

double peak_population(const Emitter& emitter) {
  const double life = std::max(emitter.life.mean(), 0.0);
  if (emitter.endless()) return emitter.rate * life;
  const double on = std::max(emitter.duration.mean(), 0.0);
  const double period = std::max(on + emitter.delay.mean(), kShortestDelay);
  const double cycles = emitter.repeats() ? std::floor(life / period) : 0;
  if (emitter.bursts()) return emitter.rate * (cycles + 1);
  return emitter.rate * (cycles * on + std::min(on, life - cycles * period));
}

}  // namespace mote::importer::ogre
