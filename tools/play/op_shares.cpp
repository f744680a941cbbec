#include "tools/play/op_shares.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <chrono>
#include <map>

#include "tools/common/failure.hpp"
#include "vm/src/program/bytecode.hpp"

namespace mote::tools {
namespace {

using Clock = std::chrono::steady_clock;

// The clock is read twice for each op, and that time is taken out again.
class Stopwatch {
 public:
  struct Total {
    Clock::duration time{};
    std::int64_t calls = 0;
  };
  using Key = std::array<std::uint32_t, 4>;  // emitter, stream, first, count

  Profiler profiler() {
    return {[](void* self) { static_cast<Stopwatch*>(self)->begin(); },
            [](void* self, const OpRun& run) { static_cast<Stopwatch*>(self)->end(run); }, this};
  }

  void begin() { add(between, std::exchange(mark_, Clock::now())); }

  void end(const OpRun& run) {
    const Clock::time_point start = std::exchange(mark_, Clock::now());
    add(runs[{run.emitter, run.stream, run.first, run.count}], start);
    mark_ = Clock::now();
  }

  std::map<Key, Total> runs;
  Total between;

 private:
  void add(Total& total, Clock::time_point start) const {
    total.time += mark_ - start;
    ++total.calls;
  }

  Clock::time_point mark_ = Clock::now();
};

Clock::duration cost_of_a_reading() {
  std::vector<Clock::duration> gaps(1001);
  for (Clock::duration& gap : gaps) {
    const Clock::time_point first = Clock::now();
    gap = Clock::now() - first;
  }
  std::ranges::nth_element(gaps, gaps.begin() + 500);
  return gaps[500];
}

OpCost describe(const vm::Program& program, const Compilation& compilation,
                const Stopwatch::Key& run) {
  const auto [emitter, stream, first, count] = run;
  OpCost cost = {std::string(program.emitters[emitter].name),
                 std::string(vm::stream_name(vm::kStreams[stream]))};
  std::vector<std::string_view> names;
  for (std::uint32_t index = first; index < first + count; ++index) {
    const vm::Op op = program.emitters[emitter].streams[stream][index].op;
    if (op == vm::Op::Observe && count > 1) continue;
    names.push_back(vm::op_info(op).name);
    if (compilation.lines.empty()) continue;
    const SourceLine& source = compilation.lines[emitter][stream][index];
    if (std::ranges::count(cost.lines, source) == 0) cost.lines.push_back(source);
  }
  cost.ops = count == 0 ? "(moving survivors)" : fmt::format("{}", fmt::join(names, "+"));
  return cost;
}

}  // namespace

std::vector<OpCost> time_ops(Simulation& simulation, const std::function<void()>& frames) {
  const Clock::duration reading = cost_of_a_reading();
  Stopwatch watch;
  require(simulation.world().set_profiler(watch.profiler()));
  frames();
  watch.begin();
  require(simulation.world().set_profiler({}));

  const auto net = [&](const Stopwatch::Total& total) {
    return static_cast<double>(
        std::max(total.time - total.calls * reading, Clock::duration(1)).count());
  };
  const Result<vm::Program> program = vm::load_program(simulation.compilation().bytecode);
  std::vector<OpCost> costs = {{.ops = "(the runtime)", .cost = net(watch.between)}};
  for (const auto& [run, total] : watch.runs) {
    const OpCost op = describe(*program, simulation.compilation(), run);
    auto same = std::ranges::find_if(costs, [&](const OpCost& each) {
      return std::tie(each.emitter, each.stream, each.ops, each.lines) ==
             std::tie(op.emitter, op.stream, op.ops, op.lines);
    });
    if (same == costs.end()) same = costs.insert(same, op);
    same->cost += net(total);
  }
  return costs;
}

std::vector<OpCost> op_shares(std::vector<OpCost> first, const std::vector<OpCost>& second) {
  if (first.size() != second.size()) throw BadInput("the effect changed while it was being timed");
  double sum = 0;
  for (std::size_t op = 0; op < first.size(); ++op) {
    first[op].cost = std::min(first[op].cost, second[op].cost);
    sum += first[op].cost;
  }
  for (OpCost& op : first) op.cost /= sum;
  std::ranges::stable_sort(first, std::greater(), &OpCost::cost);
  return first;
}

}  // namespace mote::tools
