#include "compiler/src/lower/effect/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/src/lower/values/operands.hpp"

namespace mote::compiler {
namespace {

// Of one part, with all that it includes. Times are in seconds, from its own start.
struct Timing {
  const Node* node = nullptr;
  Timing* includer = nullptr;
  std::vector<Timing*> included;  // those that play
  bool has_emitters = false;
  float delay = 0;  // of its Play
  // The part whose Emit fires it, or one around it. The outermost that is fired has no includer.
  const Timing* fired_by = nullptr;

  bool plays_once = false;       // it or an includer says so
  bool starts_together = false;  // it or an includer loops, or states the prewarm of all
  bool loop = false;
  float duration = kInfinity;
  float prewarm = 0;
  Clock clock;

  [[nodiscard]] bool plays() const { return has_emitters || !included.empty(); }
  // What needs less prewarm than the whole starts so much later.
  [[nodiscard]] float delay_for(float own_prewarm) const {
    return starts_together ? 0 : prewarm - own_prewarm;
  }
};

void read_stated(Lowering& effect, Timing& timing) {
  const Node& node = *timing.node;
  const Timing outer = timing.includer != nullptr ? *timing.includer : Timing{};
  const bool says_loop = constant_attribute(effect, node, "loop") == 1.0F;
  timing.plays_once = outer.plays_once || (node.has("loop") && !says_loop);
  timing.loop = says_loop && !timing.plays_once;
  timing.starts_together = outer.starts_together || timing.loop || node.has("prewarm");
  timing.duration =
      limited(effect, node, "duration", says_loop ? vm::kMinLoopDuration : 1e-6F, kInfinity);
  timing.prewarm = limited(effect, node, "prewarm", 0, vm::kMaxPrewarm);
  if (outer.fired_by != nullptr) timing.fired_by = outer.fired_by;
  if (timing.fired_by != nullptr) timing.prewarm = 0;
}

// What a part does not state follows from those that it includes.
void fill_in_unstated(Lowering& effect, Timing& timing) {
  const Node& node = *timing.node;
  for (const Timing* inner : timing.included) {
    if (!node.has("prewarm"))
      timing.prewarm = std::max(timing.prewarm, inner->prewarm - inner->delay);
  }
  const auto loops_with_the_first = [&](const Timing* inner) {
    return inner->loop && inner->delay == 0 && inner->duration == timing.included[0]->duration;
  };
  if (node.has("duration")) {
    timing.duration += timing.delay_for(0);
  } else if (!timing.has_emitters && !timing.included.empty()) {
    const bool in_step = std::ranges::all_of(timing.included, loops_with_the_first);
    if (in_step) timing.loop = timing.starts_together = true;
    timing.duration = 0;
    for (const Timing* inner : timing.included) {
      const float length = inner->loop && !in_step ? kInfinity : inner->duration;
      timing.duration =
          std::max(timing.duration, timing.delay_for(inner->prewarm) + inner->delay + length);
    }
  }
  if (timing.loop && !(timing.duration >= vm::kMinLoopDuration && timing.duration < kInfinity)) {
    effect.diagnostics.error(
        node.text("loop").location,
        "Effect loop: a loop needs a duration; without either, a Spawn goes on for ever");
    timing.loop = false;
  }
}

// Leaves out whatever the instance's own clock sees to.
void set_clock(Lowering& effect, Timing& timing) {
  Clock& clock = timing.clock = timing.includer->clock;
  clock.delay += timing.delay;
  if (clock.loops()) {
    clock.round_end -= timing.delay;
    if (timing.loop && timing.duration < clock.round_end) {
      effect.diagnostics.error(
          timing.node->text("duration").location,
          fmt::format("Effect duration: a loop of {} s is included in an included loop of {} s; "
                      "give them the same duration, or include both from one file",
                      timing.duration, clock.period));
    }
    clock.round_end = std::min(clock.round_end, timing.duration);
    return;
  }
  clock.delay += timing.includer->delay_for(timing.prewarm);
  if (timing.delay > 0 && timing.prewarm > 0 && !timing.includer->starts_together)
    clock.shown_from = std::max(clock.shown_from, clock.delay + timing.prewarm);
  const float end = clock.delay + timing.duration;
  if (end >= std::min(clock.end, timing.fired_by != nullptr ? kInfinity : effect.module.duration))
    return;
  if (timing.loop) {
    clock.period = clock.round_end = timing.duration;
  } else {
    clock.end = end;
  }
}

void set_fired_clock(Timing& timing) {
  timing.clock.shown_from = timing.fired_by->clock.shown_from;
  if (timing.loop) {
    timing.clock.period = timing.clock.round_end = timing.duration;
  } else {
    timing.clock.end = timing.duration;
  }
}

// The Play or Emit of a nest's first part, or null.
const Node* use_of(const Document& document, const Part& part) {
  if (part.nest == document.parts[part.includer].nest) return nullptr;
  const std::optional<Node>& use = document.nests[part.nest].use;
  return use ? &*use : nullptr;
}

// One that only includes another is that one, unless it has a name.
std::string name_of(Lowering& effect, const Timing& timing) {
  const Node& node = *timing.node;
  if (!node.has("name") && !timing.has_emitters && timing.included.size() == 1)
    return name_of(effect, *timing.included[0]);
  if (node.word("name").size() > kMaxNameBytes) {
    effect.diagnostics.error(node.text("name").location,
                             fmt::format("Effect: a name has 1 to {} bytes", kMaxNameBytes));
  }
  return node.word("name");
}

}  // namespace

float limited(Lowering& effect, const Node& node, std::string_view name, float least, float most) {
  const float number = constant_attribute(effect, node, name).value_or(least);
  if (number >= least && number <= most) return number;
  const std::string range = most == kInfinity ? fmt::format("at least {}", least)
                                              : fmt::format("from {} to {:.10g}", least, most);
  effect.diagnostics.error(node.text(name).location,
                           fmt::format("{}: it must be {}", node.context(name), range));
  return least;
}

std::vector<Clock> lower_settings(Lowering& effect) {
  const Document& document = effect.document;
  std::vector<Timing> timings(document.parts.size());
  const auto timing_of = [&](const EmitterSource& emitter) -> Timing& {
    return timings[document.part_of_file.at(emitter.node.location.file)];
  };
  for (const EmitterSource& emitter : document.emitters) timing_of(emitter).has_emitters = true;
  for (std::size_t part = 0; part < timings.size(); ++part) {
    timings[part].node = &document.parts[part].effect;
    Timing& outer = timings[document.parts[part].includer];
    const Node* use = use_of(document, document.parts[part]);
    if (use != nullptr && use->is(Op::Emit)) {
      timings[part].fired_by = &outer;
    } else if (part != 0) {
      timings[part].includer = &outer;
      if (use != nullptr) timings[part].delay = limited(effect, *use, "delay", 0, kInfinity);
    }
    read_stated(effect, timings[part]);
  }
  for (std::size_t part = timings.size(); part-- != 0;) {
    Timing& timing = timings[part];
    fill_in_unstated(effect, timing);
    if (timing.includer != nullptr && timing.plays()) timing.includer->included.push_back(&timing);
  }

  Module& module = effect.module;
  module.name = name_of(effect, timings[0]);
  module.loop = timings[0].loop;
  module.duration = timings[0].duration;
  module.prewarm = timings[0].prewarm;
  module.z_up = keyword_attribute(effect, document.effect, "up") == 1;

  const auto own_clock = [](const Timing& timing) {
    Clock clock = timing.clock;
    clock.delay += timing.delay_for(0);
    return clock;
  };
  for (std::size_t part = 0; part < timings.size(); ++part) {
    Timing& timing = timings[part];
    if (timing.includer != nullptr && timing.plays()) set_clock(effect, timing);
    if (timing.includer == nullptr && timing.fired_by != nullptr) set_fired_clock(timing);
    if (part == 0 || use_of(document, document.parts[part]) != nullptr)
      effect.nests[document.parts[part].nest].clock = own_clock(timing);
  }
  std::vector<Clock> clocks;
  clocks.reserve(document.emitters.size());
  for (const EmitterSource& emitter : document.emitters)
    clocks.push_back(own_clock(timing_of(emitter)));
  return clocks;
}

}  // namespace mote::compiler
