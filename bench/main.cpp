// Runs the contenders side by side, in short runs that take turns in random order, and prints their
// medians and ratios. It takes Google Benchmark's flags, such as --benchmark_filter=100k. Given
// effect files, it sets 100 instances of each beside the fused loop instead.
#include <benchmark/benchmark.h>
#include <chrono>
#include <cstdio>

#include "bench/report.hpp"

namespace mote::bench {
namespace {

constexpr int kRuns = 25;
constexpr int kWarmUpFrames = 180;

void warm_up(Entry& entry) {
  entry.contender = entry.make();
  for (int frame = 0; frame < kWarmUpFrames; ++frame) entry.contender->update();
  entry.contender->fill();
  entry.live = static_cast<double>(entry.contender->live());
  for (const BillboardRecord& record : entry.contender->records()) {
    entry.looks[0] += record.position[1] / entry.live;
    entry.looks[1] += record.size / entry.live;
    for (std::size_t channel = 0; channel < 4; ++channel)
      entry.looks[2 + channel] += record.color[channel] / entry.live;
  }
}

void time_frames(benchmark::State& state, Entry& entry) {
  using Clock = std::chrono::steady_clock;
  using Nanoseconds = std::chrono::duration<double, std::nano>;
  if (entry.contender == nullptr) warm_up(entry);
  Contender& contender = *entry.contender;
  for (int frame = 0; frame < 3; ++frame) {  // takes the caches back from the last contender
    contender.update();
    contender.fill();
  }
  while (state.KeepRunning()) {
    const Clock::time_point start = Clock::now();
    contender.update();
    const Clock::time_point middle = Clock::now();
    contender.fill();
    entry.fill_ns.push_back(Nanoseconds(Clock::now() - middle).count());
    entry.update_ns.push_back(Nanoseconds(middle - start).count());
    entry.counts.push_back(static_cast<double>(contender.live()));
  }
}

struct ContextOnly : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetErrorStream(), context);
    GetErrorStream() << "Instruction set: " << isa_name(best_isa()) << '\n';
    return true;
  }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

std::vector<Entry> make_entries() {
  const auto fountain = [](const char* workload, float rate, int instances = 1,
                           Isa isa = Isa::Best) {
    return [=] { return make_fountains(workload, rate, instances, {isa}); };
  };
  std::vector<Entry> entries;
  const auto add = [&](const char* name, std::function<Made()> make, const char* like = "",
                       int frames = 20) {
    entries.push_back({name, std::move(make), like, frames});
  };
  add("skirmish", [] { return make_scene("skirmish.scene", 1, {}); });
  add(
      "skirmish/x10", [] { return make_scene("skirmish.scene", 10, {}); }, "", 4);
  add("battle", [] { return make_scene("battle.scene", 1, {}); });
  add(
      "battle/2threads", [] { return make_scene("battle.scene", 1, {.threads = 2}); }, "battle");
  add("fused/100k", [=] { return make_fused(best_isa(), kRateFor100k); });
  add("fountain/100k", fountain("fountain.xml", kRateFor100k), "fused/100k");
  if (best_isa() == Isa::Avx512) {
    add("fused/100k/avx2", [=] { return make_fused(Isa::Avx2, kRateFor100k); });
    add("fountain/100k/avx2", fountain("fountain.xml", kRateFor100k, 1, Isa::Avx2),
        "fused/100k/avx2");
  }
  add("expressions/100k", fountain("fountain_expressions.xml", kRateFor100k), "fountain/100k");
  add("sorted/100k", fountain("fountain_sorted.xml", kRateFor100k), "fountain/100k");
  add("ground/100k", fountain("fountain_ground.xml", kRateFor100k), "fountain/100k");
  add("crowd/100k", fountain("fountain.xml", 33.3F, 2000), "fountain/100k");
  add("orbs/free", fountain("orbs_free.xml", kRateFor100k));
  add("orbs/position", fountain("orbs_position.xml", kRateFor100k));
  add("orbs/all", fountain("orbs_all.xml", kRateFor100k));
  add("orbs/crowd/free", fountain("orbs_free.xml", 33.3F, 2000));
  add("orbs/crowd/position", fountain("orbs_position.xml", 33.3F, 2000));
  add("orbs/crowd/all", fountain("orbs_all.xml", 33.3F, 2000));
#ifdef MOTE_OGRE_PLUGIN
  add(
      "ogre/100k", [=] { return make_ogre(kRateFor100k); }, "fountain/100k", 4);
#endif
#ifdef MOTE_WITH_OSG
  add(
      "osg/100k", [=] { return make_osg(kRateFor100k); }, "fountain/100k", 4);
#endif
  add("fused/1M", [=] { return make_fused(best_isa(), 10 * kRateFor100k); });
  add("fountain/1M", fountain("fountain.xml", 10 * kRateFor100k), "fused/1M");
  add("fountain/10M", fountain("fountain.xml", 100 * kRateFor100k), "", 3);
  add("fountain/510k", fountain("fountain.xml", 5.1F * kRateFor100k));
  add("fireworks", [] { return make_fireworks({}); });
  add(
      "fireworks/2threads", [] { return make_fireworks({.threads = 2}); }, "fireworks");
  add(
      "mesh/moving", [] { return make_hail(1); }, "", 4);
  add("mesh/resting", [] { return make_hail(0); });
  const auto obstacles = [](Obstacles kind, int count, float bounce) {
    return [=] { return make_obstacles(kind, count, bounce); };
  };
  add("colliders/none", obstacles(Obstacles::FarBoxes, 0, 1), "", 4);
  add("colliders/far_boxes", obstacles(Obstacles::FarBoxes, 1024, 1), "colliders/none", 4);
  add("colliders/far_meshes", obstacles(Obstacles::FarMeshes, 1024, 1), "colliders/none", 4);
  add("colliders/near_boxes", obstacles(Obstacles::NearBoxes, 1024, 1), "", 4);
  add("colliders/resting", obstacles(Obstacles::FarMovingBoxes, 0, 0), "", 4);
  add("colliders/far_movers", obstacles(Obstacles::FarMovingBoxes, 64, 0), "colliders/resting", 4);
  add("rooms/50", [] { return make_rooms(50); });
  add("rooms/2", [] { return make_rooms(2); });
  add("births/10k", [] { return make_fountains("impacts.xml", 60 * 10'000, 1, {}); });
  add("emit/10k", [] { return make_given_impacts(10'000); });
  add("shape/5k", make_given_sheet);
  add("save/100k", make_saver);
  add("play", make_player);
  return entries;
}

std::vector<Entry> entries_of(std::span<char* const> files) {
  std::vector<Entry> entries;
  entries.push_back({"fused/100k", [] { return make_fused(best_isa(), kRateFor100k); }});
  for (const std::filesystem::path file : files)
    entries.push_back(
        {kFileEntry + file.stem().string(), [=] { return make_staggered(file, 100); }});
  return entries;
}

int run(std::vector<char*> arguments) {
  std::string take_turns = "--benchmark_enable_random_interleaving=true";
  arguments.insert(arguments.begin() + 1, take_turns.data());
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  const std::span<char* const> files(arguments.data() + 1, count - 1);
  const auto is_flag = [](const char* argument) { return *argument == '-'; };
  if (std::ranges::any_of(files, is_flag) &&
      benchmark::ReportUnrecognizedArguments(count, arguments.data()))
    return 2;

  std::vector<Entry> entries = files.empty() ? make_entries() : entries_of(files);
  for (Entry& entry : entries) {
    benchmark::RegisterBenchmark(entry.name.c_str(),
                                 [&entry](benchmark::State& state) { time_frames(state, entry); })
        ->Iterations(entry.frames_in_run)
        ->Repetitions(kRuns);
  }
  ContextOnly reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return print_report(entries) ? 0 : 1;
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
