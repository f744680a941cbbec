// Each source of births is bounded by a Flow: how many it can give in any stretch of time. The live
// are those born within one longest life, and each Emit turns its parents' flows into new ones.

#include "compiler/src/analysis/population.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "compiler/src/analysis/ranges.hpp"
#include "compiler/src/syntax/document.hpp"
#include "vm/src/program/firing.hpp"
#include "vm/src/program/footprint.hpp"

namespace mote::compiler {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();
constexpr double kLongestCostedStep = 0.25;  // seconds
constexpr double kLongestDoze = 1.5;
// Only a cycle with no maxDepth, which the compiler never writes, goes on for longer.
constexpr std::uint32_t kMostGenerations = vm::kMaxDepth + vm::kMaxEmitters;

// None of something unbounded is none.
double times(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

struct Flow {
  double at_once = 0;
  double per_second = 0;
  double total = kUnbounded;
  double group = 1;  // the bound rises in steps of this many
  std::string culprit = {};

  [[nodiscard]] double within(double seconds) const {
    const double births = std::min(total, at_once + times(per_second, seconds));
    return std::isfinite(births) && group > 0 ? std::floor(births / group + 1e-6) * group : births;
  }
};
using Flows = std::vector<Flow>;
// Of the particles that have equally many ancestors, by their emitter and their `depth`.
using Generation = std::map<std::pair<std::size_t, std::uint32_t>, Flows>;

double births_within(const Flows& flows, double seconds) {
  double births = 0;
  for (const Flow& flow : flows) births += flow.within(seconds);
  return births;
}

struct Lifespan {
  double shortest = 0;
  double longest = kUnbounded;
  std::string culprit = "it has no KillAge";
};

// Of two bounds that both hold, the one that says more about particles with this life.
Flow tighter(const Flow& a, const Flow& b, const Lifespan& life) {
  return b.within(life.longest) < a.within(life.longest) ? b : a;
}

std::string blame(std::string_view what, const Interval& range) {
  const bool explained = range.culprit.find(", which") != std::string::npos;
  return fmt::format("{} depends on {}{}", what, range.culprit,
                     explained ? "" : ", which has no limit");
}

// Those of a timed Emit.
struct Cycles {
  double most = 1;
  double start = 0;  // the earliest, as an age
  double gap = 0;    // the least seconds between two
  double last = 0;   // the latest age of any

  // In so many seconds of a parent's life. Those due before its birth come at once.
  [[nodiscard]] double within(double seconds) const {
    // The slack that lets a cycle come at the very end of a step or a life.
    const double slack = std::min((seconds + std::max(start, 0.0)) * 1e-4, 1e-3);
    const double span = seconds + slack - std::min(start, 0.0);
    return gap > 0 ? std::min(most, std::floor(span / gap) + 1) : most;
  }
};

// An Emit, with all that its flows depend on. A cycle of emitters visits it many times.
struct Link {
  std::size_t child = 0;
  Stream stream = Stream::Update;
  vm::EmitOn on = vm::EmitOn::Death;
  float max_depth = 0;
  double most = 0;  // children for each event or cycle, or for each second
  std::optional<Cycles> cycles;
  bool hits_once = false;  // the parent dies at any hit
  std::string culprit;     // if the parent's births are bounded, or `is_culprit`
  bool is_culprit = false;
};

// The emitter whose particles take those of this update stream with them when they die.
std::optional<std::size_t> fatal_parent(const Code& update) {
  const auto search = std::ranges::find(update.instructions, Op::FindParent, &Instruction::op);
  if (search == update.instructions.end()) return std::nullopt;
  const Values is_gone = {search->outputs()[0], constant(0)};
  const bool dies = std::ranges::any_of(update.instructions, [&](const Instruction& op) {
    if (op.op != Op::KillIf || !op.inputs[0].is_temp()) return false;
    const Instruction& test = update.instructions[update.producer(op.inputs[0])];
    return test.op == Op::Equal && test.inputs == is_gone;
  });
  return dies ? std::optional<std::size_t>(search->input("emitter")[0].index) : std::nullopt;
}

class Census {
 public:
  explicit Census(const Module& module) : module_(module), ranges_(module, kInfinity) {
    for (std::size_t emitter = 0; emitter < module.emitters.size(); ++emitter) {
      lives_.push_back(lifespan(emitter));
      links_.push_back(links(emitter));
    }
  }

  std::vector<Population> run() {
    const std::size_t count = module_.emitters.size();
    std::vector<Population> result(count);
    std::vector<double> generations(count);
    Generation flows;
    for (std::size_t emitter = 0; emitter < count; ++emitter)
      flows[{emitter, 0}] = own_flows(emitter);
    for (std::uint32_t generation = 0; !flows.empty(); ++generation) {
      Generation next;
      for (auto& [which, own] : flows) {
        const auto [emitter, depth] = which;
        if (own.empty()) continue;
        if (generation > kMostGenerations) {
          own = {{kUnbounded, 0, kUnbounded, 1, "its Emits form a cycle with no maxDepth"}};
        } else {
          add_children(emitter, depth, own, next);
        }
        count_in(result[emitter], emitter, own);
        ++generations[emitter];
      }
      flows = std::move(next);
    }
    for (std::size_t emitter = 0; emitter < count; ++emitter) {
      Population& population = result[emitter];
      population.live = std::min(population.live, capacity(emitter));
      // Each generation may be granted the room that the one before left by dying at once.
      population.granted =
          std::min(population.granted, times(capacity(emitter), generations[emitter]));
    }
    return result;
  }

  // For each emitter, from a birth in it to the death of that particle's last descendant. Each
  // round settles one more level of fired effects.
  [[nodiscard]] std::vector<double> lingers() const {
    std::vector<double> shallowest(lives_.size(), kUnbounded);
    for (std::size_t emitter = 0; emitter <= lives_.size(); ++emitter) {
      if (emitter != lives_.size() && !is_firings(emitter)) continue;
      if (std::exchange(shallowest, lingers_given(shallowest)) == shallowest) break;
    }
    return shallowest;
  }

  [[nodiscard]] double longest_life(std::size_t emitter) const { return lives_[emitter].longest; }

 private:
  // It is worked out for particles of each `depth`, from the deepest up. `shallowest` is for 0.
  [[nodiscard]] std::vector<double> lingers_given(const std::vector<double>& shallowest) const {
    std::vector<double> deeper(lives_.size(), kUnbounded);
    auto generations = static_cast<std::uint32_t>(lives_.size());
    for (const std::vector<Link>& links : links_) {
      if (std::ranges::any_of(links,
                              [](const Link& each) { return std::isfinite(each.max_depth); }))
        generations = kMostGenerations;
    }
    for (std::uint32_t depth = generations + 1; depth-- > 0;) {
      std::vector<double> own(lives_.size());
      for (std::size_t emitter = 0; emitter < own.size(); ++emitter) {
        const double life = own[emitter] = lives_[emitter].longest;
        for (const Link& link : links_[emitter]) {
          if (!(static_cast<float>(depth) < link.max_depth)) continue;
          own[emitter] =
              std::max(own[emitter], (is_firings(emitter) ? shallowest : deeper)[link.child] +
                                         (link.stream == Stream::Init ? 0 : life));
        }
      }
      deeper = std::move(own);
    }
    return deeper;
  }

  // Its particles are the firings of an effect, in which `depth` starts again.
  [[nodiscard]] bool is_firings(std::size_t emitter) const {
    return module_.emitters[emitter].name.ends_with(kFiringsSuffix);
  }

  [[nodiscard]] double capacity(std::size_t emitter) const {
    const std::uint32_t limit = module_.emitters[emitter].capacity;
    return limit == vm::kNoCapacity ? kUnbounded : limit;
  }

  void count_in(Population& population, std::size_t emitter, const Flows& flows) const {
    const Lifespan& life = lives_[emitter];
    population.live += births_within(flows, life.longest);
    population.granted += births_within(flows, std::max(life.longest, kLongestCostedStep));
    population.granted_in_rooms += births_within(
        flows, life.longest +
                   std::min<double>(module_.emitters[emitter].linger, vm::kLongestWaking) +
                   kLongestDoze);
    for (const Flow& flow : flows) {
      if (std::isfinite(flow.within(life.longest)) || !population.unbounded_because.empty())
        continue;
      population.unbounded_because = std::isfinite(flow.within(1)) ? life.culprit : flow.culprit;
    }
  }

  [[nodiscard]] Lifespan lifespan(std::size_t emitter) const {
    Lifespan life;
    bool dies_early = false;
    for (const Instruction& op : module_.emitters[emitter][Stream::Update].instructions) {
      if (op.op == Op::KillAge) {
        const Interval range = ranges_.of(emitter, Stream::Update, op, "age");
        // An age is a float sum. At up to 1,000 steps a second, its rounding adds up to this share.
        const double drift = 1e-6 + std::max(range.high, 0.0F) * 1000 * 0x1p-24;
        life = {std::max(range.low * std::max(vm::kFullLife - drift, 0.0), 0.0),
                std::max(range.high * (1 + drift), 0.0), blame("KillAge age", range)};
      } else if (op.info().stage == vm::Stage::Kill || op.op == Op::Collide) {
        dies_early = true;
      }
    }
    if (const std::optional<std::size_t> parent =
            fatal_parent(module_.emitters[emitter][Stream::Update])) {
      const Lifespan parents = lifespan(*parent);
      if (parents.longest <= life.longest)
        life = {0, parents.longest, "in its parent, " + parents.culprit};
    }
    if (dies_early) life.shortest = 0;
    if (is_firings(emitter) && dies_early) life.culprit = "the effect that it fires has no end";
    return life;
  }

  [[nodiscard]] Flow spawn_flow(std::size_t emitter, const Instruction& op) const {
    const auto range = [&](std::string_view name) {
      return ranges_.of(emitter, Stream::Tick, op, name);
    };
    const double lasts = std::isfinite(range("pause").low) ? kUnbounded : range("duration").high;
    const double end = std::min<double>(range("start").high + lasts, module_.duration);
    const double window = std::max(end - std::max(range("start").low, 0.0F), 0.0);
    // One birth may be all but due at any moment. The hundredths here and below are for rounding.
    Flow flow = {1.01, std::max(range("rate").high, 0.0F), kUnbounded, 1,
                 blame("Spawn rate", range("rate"))};
    if (op.input("per")[0] == immediate(vm::SpawnPer::Meter)) {
      flow.per_second = times(flow.per_second, kUnbounded);
      flow.culprit = "Spawn per=\"meter\" depends on the instance's speed, which has no limit";
    }
    const double each_round = times(flow.per_second, window);
    if (module_.loop)
      return tighter(flow, {each_round + 1.01, each_round / module_.duration}, lives_[emitter]);
    flow.total = each_round + 0.011;
    return flow;
  }

  [[nodiscard]] Flow burst_flow(std::size_t emitter, const Instruction& op) const {
    const auto range = [&](std::string_view name) {
      return ranges_.of(emitter, Stream::Tick, op, name);
    };
    const double count = std::ceil(std::max(range("count").high, 0.0F));
    const double gap = std::max(range("interval").low, 0.0F) * (1 - 1e-3);
    const double cycles = std::floor(
        std::min<double>(std::max(range("cycles").high, 0.0F), module_.duration / gap + 1));
    const double each_round = times(count, cycles);
    const std::string culprit = std::isfinite(count) ? blame("Burst interval", range("interval"))
                                                     : blame("Burst count", range("count"));
    if (!module_.loop)
      return {gap > 0 ? count : each_round, gap > 0 ? count / gap : 0, each_round, count, culprit};
    const bool regular =
        range("time").low == range("time").high && range("interval").low == range("interval").high;
    const double period = module_.duration * (1 - 1e-6);
    const Flow by_round = {(regular ? 1 : 2) * each_round, each_round / period, kUnbounded,
                           each_round, culprit};
    if (gap == 0) return by_round;
    return tighter(by_round, {2 * count, count / gap + count / period, kUnbounded, count},
                   lives_[emitter]);
  }

  // An instance stops once, and the game may fire any other trigger at will.
  [[nodiscard]] Flow triggered_flow(std::size_t emitter, const Instruction& op) const {
    const Interval count = ranges_.of(emitter, Stream::Tick, op, "count");
    const double each =
        times(std::ceil(std::max(count.high, 0.0F)), op.input("cycles")[0].number());
    if (op.input("topic")[0].index == vm::Firing::kStop)
      return {each, 0, each, 1, blame("Burst count", count)};
    return {times(each, kUnbounded), 0, kUnbounded, 1,
            "the game may fire its trigger any number of times"};
  }

  [[nodiscard]] Flows own_flows(std::size_t emitter) const {
    Flows flows;
    for (const Instruction& op : module_.emitters[emitter][Stream::Tick].instructions) {
      if (op.op == Op::Spawn) flows.push_back(spawn_flow(emitter, op));
      if (op.op == Op::Burst) flows.push_back(burst_flow(emitter, op));
      if (op.op == Op::TriggeredBurst) flows.push_back(triggered_flow(emitter, op));
      if (op.op == Op::Receive)
        flows.push_back(
            {kUnbounded, 0, kUnbounded, 1, "the game may give it any number of births"});
    }
    // In the time of its shortest life, a full emitter can be refilled only once.
    const Lifespan& life = lives_[emitter];
    const Flow refills = {2 * capacity(emitter), 2 * capacity(emitter) / life.shortest};
    if (refills.within(life.longest) < births_within(flows, life.longest)) return {refills};
    return flows;
  }

  [[nodiscard]] bool dies_at_any_hit(std::size_t emitter) const {
    return std::ranges::all_of(
        module_.emitters[emitter][Stream::Update].instructions, [&](const Instruction& op) {
          const std::span<const Value> materials =
              op.op == Op::Collide ? collide_materials(op) : std::span<const Value>();
          for (std::size_t kill = 3; kill < materials.size(); kill += 4) {
            if (ranges_.of(emitter, Stream::Update, materials[kill]).low <= 0) return false;
          }
          return true;
        });
  }

  [[nodiscard]] Cycles cycles_of(std::size_t parent, const Instruction& emit) const {
    const auto range = [&](std::string_view name) {
      return ranges_.of_any(parent, Stream::Update, emit.input(name));
    };
    Cycles cycles = {.most = std::floor(std::max(range("cycles").high, 0.0F)),
                     .start = range("due").low,
                     .gap = std::max(range("interval").low, 0.0F),
                     .last = std::max(range("due").high, 0.0F)};
    if (range("cycles").low > vm::kMaxCyclesAtOnce)
      cycles.gap = std::max<double>(cycles.gap, vm::kMinEmitInterval);
    return cycles;
  }

  [[nodiscard]] std::vector<Link> links(std::size_t parent) const {
    const std::string& name = module_.emitters[parent].name;
    const bool hits_once = dies_at_any_hit(parent);
    std::vector<Link> found;
    for_each_emit(module_.emitters[parent], [&](Stream stream, const Instruction& emit) {
      const Interval amount = ranges_.of_any(parent, stream, emit_amount(emit));
      Link link = {.child = emit_target(emit),
                   .stream = stream,
                   .on = emit_moment(emit),
                   .max_depth = emit.input("maxDepth")[0].number(),
                   .most = std::max(amount.high, 0.0F),
                   .hits_once = hits_once};
      const bool hits_often = link.on == vm::EmitOn::Collide && !hits_once;
      link.is_culprit = hits_often || std::isinf(link.most);
      link.culprit = fmt::format("in its parent '{}', {}", name, lives_[parent].culprit);
      if (std::isinf(link.most))
        link.culprit = blame(fmt::format("the Emit in '{}'", name), amount);
      if (emit.op == Op::TimedEmit) link.cycles = cycles_of(parent, emit);
      if (link.cycles && std::isinf(link.cycles->within(1)) && !link.is_culprit) {
        link.is_culprit = true;
        link.culprit =
            blame(fmt::format("the Emit in '{}'", name),
                  ranges_.of(parent, stream, emit, link.cycles->gap > 0 ? "due" : "cycles"));
      }
      if (hits_often) link.culprit = fmt::format("its parent '{}' may collide in every step", name);
      found.push_back(std::move(link));
    });
    return found;
  }

  [[nodiscard]] Flow child_flow(std::size_t parent, const Link& link, const Flow& from) const {
    const vm::EmitOn on = link.on;
    const double most = link.most;
    const Lifespan& life = lives_[parent];
    const std::string& culprit =
        link.is_culprit || std::isfinite(from.within(1)) ? link.culprit : from.culprit;

    // Each parent has `each` children, between its birth and `delay` later.
    const auto delayed = [&](double each, double delay) -> Flow {
      return {times(each, std::min(from.total, from.at_once + times(from.per_second, delay))),
              times(each, from.per_second), times(each, from.total), each * from.group, culprit};
    };
    if (on == vm::EmitOn::Birth) return delayed(std::ceil(most), 0);
    if (on == vm::EmitOn::Death) return delayed(std::ceil(most), life.longest - life.shortest);
    if (on == vm::EmitOn::Collide)
      return delayed(link.hits_once ? std::ceil(most) : times(most, kUnbounded), life.longest);
    const double parents =
        std::min(from.total, from.at_once + times(from.per_second, life.longest));
    if (const std::optional<Cycles>& cycles = link.cycles) {
      const double count = std::ceil(most);
      const double busy = std::min(life.longest, cycles->last) - std::max(cycles->start, 0.0);
      const Flow by_life = delayed(
          times(count, cycles->within(std::max(life.longest - std::max(cycles->start, 0.0), 0.0))),
          std::max(busy, 0.0));
      if (cycles->gap == 0) return by_life;
      // Each parent may have a cycle at the start of a stretch of time, and each new one has too.
      const double first = times(count, cycles->within(0) + (cycles->start < 0 ? 1 : 0));
      const Flow by_gap = {
          times(first, parents),
          times(count / cycles->gap * 1.01, parents) + times(first, from.per_second), by_life.total,
          1, culprit};
      return tighter(by_life, by_gap, lives_[link.child]);
    }
    const Flow by_life = delayed(std::floor(times(most, life.longest)), life.longest);
    // A float integral gathers rounding too.
    const Flow by_rate = {parents, times(most * 1.01, parents) + from.per_second, by_life.total, 1,
                          culprit};
    return tighter(by_life, by_rate, lives_[link.child]);
  }

  void add_children(std::size_t parent, std::uint32_t depth, const Flows& flows,
                    Generation& next) const {
    for (const Link& link : links_[parent]) {
      if (!(static_cast<float>(depth) < link.max_depth)) continue;
      Flows& children = next[{link.child, is_firings(parent) ? 0 : depth + 1}];
      for (const Flow& flow : flows) add(children, child_flow(parent, link, flow));
    }
  }

  // Flows are kept apart while they are few, which gives a closer bound than their sum.
  static void add(Flows& flows, const Flow& flow) {
    constexpr std::size_t kMostFlows = 16;
    if (flows.size() < kMostFlows) {
      flows.push_back(flow);
      return;
    }
    Flow& last = flows.back();
    last = {last.at_once + flow.at_once, last.per_second + flow.per_second, last.total + flow.total,
            1, std::isfinite(last.within(1)) ? flow.culprit : last.culprit};
  }

  const Module& module_;
  Ranges ranges_;
  std::vector<Lifespan> lives_;
  std::vector<std::vector<Link>> links_;
};

}  // namespace

std::vector<Population> worst_populations(const Module& module) { return Census(module).run(); }

void find_lingering(Module& module) {
  const Census census(module);
  const std::vector<double> lingers = census.lingers();
  module.linger = 0;
  for (std::size_t index = 0; index < lingers.size(); ++index) {
    EmitterIr& emitter = module.emitters[index];
    emitter.linger = static_cast<float>(lingers[index]);
    emitter.longest_life = static_cast<float>(census.longest_life(index));
    module.linger = std::max(module.linger, emitter.linger);
  }
}

}  // namespace mote::compiler
