#include "tools/op_shares.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <chrono>
#include <map>

#include "compiler/src/report/stream_names.hpp"
#include "tools/failure.hpp"
#include "vm/src/bytecode.hpp"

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

OpShare describe(const vm::Program& program, const Compilation& compilation,
                 const Stopwatch::Key& run) {
  const auto [emitter, stream, first, count] = run;
  OpShare share = {std::string(program.emitters[emitter].name),
                   std::string(compiler::stream_name(vm::kStreams[stream]))};
  std::vector<std::string_view> names;
  for (std::uint32_t index = first; index < first + count; ++index) {
    const vm::Op op = program.emitters[emitter].streams[stream][index].op;
    if (op == vm::Op::Observe && count > 1) continue;
    names.push_back(vm::op_info(op).name);
    if (compilation.lines.empty()) continue;
    const SourceLine& source = compilation.lines[emitter][stream][index];
    if (std::ranges::count(share.lines, source) == 0) share.lines.push_back(source);
  }
  share.ops = count == 0 ? "(moving survivors)" : fmt::format("{}", fmt::join(names, "+"));
  return share;
}

}  // namespace

std::vector<OpShare> measure_op_shares(Simulation& simulation,
                                       const std::function<void()>& frames) {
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
  std::vector<OpShare> shares = {{.ops = "(the runtime)", .share = net(watch.between)}};
  double sum = shares[0].share;
  for (const auto& [run, total] : watch.runs) {
    const OpShare share = describe(*program, simulation.compilation(), run);
    auto same = std::ranges::find_if(shares, [&](const OpShare& each) {
      return std::tie(each.emitter, each.stream, each.ops, each.lines) ==
             std::tie(share.emitter, share.stream, share.ops, share.lines);
    });
    if (same == shares.end()) same = shares.insert(same, share);
    same->share += net(total);
    sum += net(total);
  }
  for (OpShare& share : shares) share.share /= sum;
  std::ranges::stable_sort(shares, std::greater(), &OpShare::share);
  return shares;
}

}  // namespace mote::tools
