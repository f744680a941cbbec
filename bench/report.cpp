#include "bench/report.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

namespace mote::bench {
namespace {

double quantile(std::vector<double> samples, double share) {
  const auto at = samples.begin() +
                  static_cast<std::ptrdiff_t>(share * static_cast<double>(samples.size() - 1));
  std::ranges::nth_element(samples, at);
  return *at;
}

template <class Of>
double over_frames(const Entry& entry, Of of, double share = 0.5) {
  std::vector<double> samples;
  for (std::size_t frame = 0; frame < entry.counts.size(); ++frame)
    samples.push_back(of(entry.update_ns[frame], entry.fill_ns[frame], entry.counts[frame]));
  return quantile(samples, share);
}

// For each live particle.
double update(const Entry& entry) {
  return over_frames(entry, [](double ns, double, double count) { return ns / count; });
}
double fill(const Entry& entry) {
  return over_frames(entry, [](double, double ns, double count) { return ns / count; });
}
double frame(const Entry& entry) {
  return over_frames(entry, [](double a, double b, double count) { return (a + b) / count; });
}
double memory(const Entry& entry) {
  return static_cast<double>(entry.contender->memory_bytes()) / entry.live;
}
// Position, velocity, age and life.
double own_bytes(const Entry& /*fountain*/) { return 8 * sizeof(float); }

double whole_update(const Entry& entry) {
  return over_frames(entry, [](double ns, double, double) { return ns; });
}
double tenth_ms(const Entry& /*entry*/) { return 1e5; }
double whole_frame(const Entry& entry) {
  return over_frames(entry, [](double a, double b, double) { return a + b; });
}
double slow_frame(const Entry& entry) {
  return over_frames(
      entry, [](double a, double b, double) { return a + b; }, 0.99);
}

struct Ratio {
  const char* what;
  double (*of_first)(const Entry&);
  const char* first;
  double (*of_second)(const Entry&);
  const char* second;
  double target;  // at most this, or if it is negative, at least as much
};

// clang-format off
constexpr auto kRatios = std::to_array<Ratio>({
  {"Skirmish: 99th percentile / median", slow_frame, "skirmish", whole_frame, "skirmish", 2},
  {"  ten times as much, by particle", frame, "skirmish/x10", frame, "skirmish", 1.3},
  {"Battle: 99th percentile / median", slow_frame, "battle", whole_frame, "battle", 2},
  {"  one thread / two", frame, "battle", frame, "battle/2threads", -1.6},
  {"Fountain of 100,000 / fused loop", frame, "fountain/100k", frame, "fused/100k", 1.25},
  {"  on AVX2", frame, "fountain/100k/avx2", frame, "fused/100k/avx2", 1.25},
  {"Fountain of 1,000,000 / fused loop", frame, "fountain/1M", frame, "fused/1M", 1.4},
  {"10,000,000 / 1,000,000, by particle", frame, "fountain/10M", frame, "fountain/1M", 1.3},
  {"  its memory / its particles' bytes", memory, "fountain/10M", own_bytes, "fountain/10M", 1.3},
  {"Crowd / fused loop, by particle", frame, "crowd/100k", frame, "fused/100k", 3},
  {"Fireworks / fountain, by particle", frame, "fireworks", frame, "fountain/510k", 2},
  {"  99th percentile / median frame", slow_frame, "fireworks", whole_frame, "fireworks", 2},
  {"  one thread / two", frame, "fireworks", frame, "fireworks/2threads", -1.7},
  {"OGRE's update / our frame", update, "ogre/100k", frame, "fountain/100k", -15},
  {"osgParticle's update / our frame", update, "osg/100k", frame, "fountain/100k", -15},
  {"Play and kill / a particle's update", update, "play", update, "fountain/100k", 300},
  {"Expressions / named ops", frame, "expressions/100k", frame, "fountain/100k", 2},
  {"Sorted fill / unsorted", fill, "sorted/100k", fill, "fountain/100k", 5},
  {"With a ground plane / without", frame, "ground/100k", frame, "fountain/100k", 1.6},
  {"1,024 far boxes / none, update", update, "colliders/far_boxes", update, "colliders/none", 1.2},
  {"  as meshes", update, "colliders/far_meshes", update, "colliders/none", 1.2},
  {"At rest: 64 far boxes move / none", update, "colliders/far_movers", update, "colliders/resting", 2},
  {"2 rooms seen / 50", whole_frame, "rooms/2", whole_frame, "rooms/50", 0.1},
  {"Births by emit / by Spawn, update", whole_update, "emit/10k", whole_update, "births/10k", 2},
  {"set_shape of 5,000 triangles / 0.1 ms", whole_update, "shape/5k", tenth_ms, "shape/5k", 1},
  {"Following a position / free", frame, "orbs/position", frame, "orbs/free", 2},
  {"  with a turn and a scale", frame, "orbs/all", frame, "orbs/free", 2},
  {"The same in a crowd", frame, "orbs/crowd/position", frame, "orbs/crowd/free", 2},
  {"  with a turn and a scale", frame, "orbs/crowd/all", frame, "orbs/crowd/free", 2},
  {"Saving / memcpy", update, "save/100k", fill, "save/100k", 3},
});
// clang-format on

bool is_like(const Entry& entry, const Entry& model) {
  const auto near = [&](const char* what, double own, double expected, double share) {
    if (std::abs(own / expected - 1) <= share) return true;
    fmt::print("{} DIFFERS from {} in {}: {:.5g} against {:.5g}\n", entry.name, model.name, what,
               own, expected);
    return false;
  };
  bool alike = near("live count", entry.live, model.live, 0.03);
  for (std::size_t i = 0; i < entry.looks.size() && !entry.contender->records().empty(); ++i) {
    // The expressions take a simpler step, which lands a few percent higher.
    alike = near("looks", entry.looks[i], model.looks[i], i == 0 ? 0.15 : 0.02) && alike;
  }
  return alike;
}

}  // namespace

bool print_report(const std::vector<Entry>& entries) {
  const auto find = [&](std::string_view name) {
    const auto found = std::ranges::find(entries, name, &Entry::name);
    return found != entries.end() && !found->counts.empty() ? &*found : nullptr;
  };
  fmt::print("\n{:<24}{:>10}{:>9}{:>8}{:>8}\n", "Median ns a particle", "live", "update", "fill",
             "frame");
  bool alike = true;
  for (const Entry& entry : entries) {
    if (entry.counts.empty()) continue;
    fmt::print("{:<24}{:>10}{:>9.2f}{:>8.2f}{:>8.2f}\n", entry.name, entry.live, update(entry),
               fill(entry), frame(entry));
    if (const Entry* model = find(entry.like)) alike = is_like(entry, *model) && alike;
  }
  fmt::print("\n{:<24}{:>10}{:>12}{:>12}\n", "Scene", "instances", "ms a frame", "memory, MB");
  for (const Entry& entry : entries) {
    if (entry.counts.empty() || entry.contender->instances() == 0) continue;
    fmt::print("{:<24}{:>10}{:>12.2f}{:>12.2f}\n", entry.name, entry.contender->instances(),
               whole_frame(entry) / 1e6,
               static_cast<double>(entry.contender->memory_bytes()) / 1e6);
  }
  fmt::print("\n{:<40}{:>8}  target\n", "Ratio", "");
  std::vector<Ratio> ratios(kRatios.begin(), kRatios.end());
  for (const Entry& entry : entries) {
    if (entry.name.starts_with(kFileEntry))
      ratios.push_back({entry.name.c_str(), update, entry.name.c_str(), frame, "fused/100k", 15});
  }
  for (const Ratio& ratio : ratios) {
    const Entry* first = find(ratio.first);
    const Entry* second = find(ratio.second);
    if (first == nullptr || second == nullptr) continue;
    const double value = ratio.of_first(*first) / ratio.of_second(*second);
    const bool met = ratio.target > 0 ? value <= ratio.target : value >= -ratio.target;
    fmt::print("{:<40}{:>8.2f}  {} {}{}\n", ratio.what, value, ratio.target > 0 ? "≤" : "≥",
               std::abs(ratio.target), met ? "" : "  missed");
  }
  return alike;
}

}  // namespace mote::bench
