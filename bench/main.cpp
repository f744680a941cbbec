// Runs the contenders side by side, in short runs that take turns in random order, and prints their
// medians and ratios. It takes Google Benchmark's flags, such as --benchmark_filter=avx2/100000/.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <functional>
#include <vector>

#include "bench/contenders.hpp"

namespace mote::bench {
namespace {

constexpr int kRuns = 25;
constexpr int kFramesInRun = 20;
constexpr int kWarmUpFrames = 180;

// The live count, and the mean of each field of the records.
using Summary = std::array<double, 7>;

Summary summarise(std::span<const BillboardRecord> records) {
  const auto count = static_cast<double>(records.size());
  Summary summary = {count};
  for (const BillboardRecord& record : records) {
    summary[1] += record.position[1] / count;
    summary[2] += record.size / count;
    for (std::size_t channel = 0; channel < 4; ++channel)
      summary[3 + channel] += record.color[channel] / count;
  }
  return summary;
}

struct Entry {
  std::string group;
  std::string name;
  std::string baseline;  // the entry of its group that it is compared with
  std::function<std::unique_ptr<Contender>()> make;
  std::unique_ptr<Contender> contender = nullptr;  // made at its first run
  Summary summary{};
  double update_ns = 0;  // medians, for one particle
  double fill_ns = 0;
  double frame_ns = 0;
};

void time_frames(benchmark::State& state, Entry& entry) {
  using Clock = std::chrono::steady_clock;
  if (entry.contender == nullptr) {
    entry.contender = entry.make();
    for (int frame = 0; frame < kWarmUpFrames; ++frame) entry.contender->update();
    entry.summary = summarise(entry.contender->fill());
  }
  for (int frame = 0; frame < 3; ++frame) {  // takes the caches back from the last contender
    entry.contender->update();
    entry.contender->fill();
  }
  std::chrono::duration<double, std::nano> updating{};
  std::chrono::duration<double, std::nano> filling{};
  double particles = 0;
  while (state.KeepRunning()) {
    const Clock::time_point start = Clock::now();
    entry.contender->update();
    const Clock::time_point middle = Clock::now();
    particles += static_cast<double>(entry.contender->fill().size());
    filling += Clock::now() - middle;
    updating += middle - start;
  }
  state.counters["update"] = updating.count() / particles;
  state.counters["fill"] = filling.count() / particles;
  state.counters["frame"] = (updating + filling).count() / particles;
}

class Medians : public benchmark::BenchmarkReporter {
 public:
  explicit Medians(std::vector<Entry>& entries) : entries_(entries) {}

  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetErrorStream(), context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      for (Entry& entry : entries_) {
        if (run.aggregate_name != "median" ||
            run.run_name.function_name != entry.group + '/' + entry.name)
          continue;
        entry.update_ns = run.counters.at("update");
        entry.fill_ns = run.counters.at("fill");
        entry.frame_ns = run.counters.at("frame");
      }
    }
  }

 private:
  std::vector<Entry>& entries_;
};

// Returns whether all drew alike.
bool print_table(const std::vector<Entry>& entries) {
  fmt::print("\n{:<16}{:<13}{:>9}{:>7}{:>9}{:>8}{:>8}  ratio\n", "ns a particle", "", "live",
             "bytes", "update", "fill", "frame");
  bool alike = true;
  for (const Entry& entry : entries) {
    if (entry.contender == nullptr) continue;
    fmt::print("{:<16}{:<13}{:>9}{:>7}{:>9.2f}{:>8.2f}{:>8.2f}", entry.group, entry.name,
               entry.summary[0], entry.contender->particle_bytes(), entry.update_ns, entry.fill_ns,
               entry.frame_ns);
    const auto before = std::ranges::find_if(entries, [&](const Entry& each) {
      return each.group == entry.group && each.name == entry.baseline && each.contender != nullptr;
    });
    if (before != entries.end()) {
      fmt::print("  {:.2f}× {} (fill {:.2f}×)", entry.frame_ns / before->frame_ns, before->name,
                 entry.fill_ns / before->fill_ns);
      for (std::size_t i = 0; i < entry.summary.size(); ++i) {
        // The expressions take a simpler step, which lands a few percent higher.
        if (std::abs(entry.summary[i] / before->summary[i] - 1) <= (i == 1 ? 0.15 : 0.02)) continue;
        fmt::print("  DIFFERS: {:.4g} against {:.4g}", entry.summary[i], before->summary[i]);
        alike = false;
      }
    }
    fmt::print("\n");
  }
  return alike;
}

std::vector<Entry> make_entries() {
  std::vector<std::pair<Isa, int>> groups = {
      {best_isa(), 10'000}, {best_isa(), 100'000}, {best_isa(), 1'000'000}};
  if (best_isa() == Isa::Avx512) groups.emplace_back(Isa::Avx2, 100'000);
  std::vector<Entry> entries;
  for (const auto& group : groups) {
    const Isa isa = group.first;
    const float rate = std::round(static_cast<float>(group.second) / 1.5F);
    const std::string label = fmt::format("{}/{}", isa_name(isa), group.second);
    entries.push_back({label, "fused", "", [=] { return make_fused(isa, rate); }});
    entries.push_back(
        {label, "named", "fused", [=] { return make_interpreted(isa, rate, "fountain.xml"); }});
    entries.push_back({label, "sorted", "named",
                       [=] { return make_interpreted(isa, rate, "fountain_sorted.xml"); }});
    entries.push_back({label, "expressions", "named",
                       [=] { return make_interpreted(isa, rate, "fountain_expressions.xml"); }});
  }
  return entries;
}

int run(std::vector<char*> arguments) {
  std::string take_turns = "--benchmark_enable_random_interleaving=true";
  arguments.insert(arguments.begin() + 1, take_turns.data());
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
  std::vector<Entry> entries = make_entries();
  for (Entry& entry : entries) {
    benchmark::RegisterBenchmark((entry.group + '/' + entry.name).c_str(),
                                 [&entry](benchmark::State& state) { time_frames(state, entry); })
        ->Iterations(kFramesInRun)
        ->Repetitions(kRuns);
  }
  Medians medians(entries);
  benchmark::RunSpecifiedBenchmarks(&medians);
  return print_table(entries) ? 0 : 1;
}

}  // namespace
}  // namespace mote::bench

int main(int argc, char** argv) {
  try {
    return mote::bench::run({argv, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "mote_bench: %s\n", error.what());
    return 1;
  }
}
