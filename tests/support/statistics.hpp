// Statistical tests. Seeds are fixed, so a test that passes always does. Each limit is one that a
// sound generator would exceed about once in 100,000 tries.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace mote::test {

using Samples = std::vector<double>;

template <class Item, class Measure>
Samples measure(const std::vector<Item>& items, Measure of) {
  Samples samples;
  samples.reserve(items.size());
  for (const Item& item : items) samples.push_back(of(item));
  return samples;
}

inline double mean(const Samples& samples) {
  return std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
}

// Kolmogorov and Smirnov's √n × greatest gap from the uniform distribution on [0, 1].
inline constexpr double kUniformLimit = 2.47;
inline double non_uniformity(Samples samples) {
  if (samples.empty() || std::isnan(mean(samples))) return HUGE_VAL;
  std::ranges::sort(samples);
  const auto count = static_cast<double>(samples.size());
  double gap = 0;
  double rank = 0;
  for (const double sample : samples) {
    gap = std::max({gap, sample - rank / count, (rank + 1) / count - sample});
    ++rank;
  }
  return gap * std::sqrt(count);
}

// Pearson's χ² for pairs that should fill an 8 × 8 grid on the unit square evenly. Unlike a
// correlation, it sees dependence of any shape.
inline constexpr double kIndependentLimit = 123;
inline double dependence(const Samples& a, const Samples& b) {
  std::vector<double> cells(64);
  const auto bin = [](double x) { return std::clamp(static_cast<int>(x * 8), 0, 7); };
  for (std::size_t i = 0; i < a.size(); ++i) ++cells[bin(a[i]) * 8 + bin(b[i])];
  const double expected = static_cast<double>(a.size()) / 64;
  double sum = 0;
  for (const double count : cells) sum += (count - expected) * (count - expected) / expected;
  return sum;
}

}  // namespace mote::test
