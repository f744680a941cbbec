// A rough picture of some records, from which to guess how much it shows if they are drawn before
// others rather than after.
#pragma once

#include <array>
#include <bit>
#include <cmath>

#include "runtime/src/frame/items.hpp"

namespace mote {

// The screen has 32 by 32 cells, which share 32 bins. Two things that have no bin in common do not
// overlap.
inline constexpr std::size_t kClutterBins = 32;

// How far its largest record reaches on the screen. It may be negative or not finite near the eye.
inline float reach_in_steps(const DrawItem& item, float zoom, bool perspective) {
  return item.particles.reach * zoom / (perspective ? item.extent.middle : 1);
}

// Where an item's records may be, and how much of the screen they take.
class Footprint {
 public:
  Footprint(const DrawItem& item, float zoom, bool perspective) {
    constexpr unsigned kSteps = kScreenSteps / kClutterBins;
    constexpr int kRowShift = 13;  // bins; it keeps those of neighbouring cells apart
    if (!item.extent.in_view()) return;
    const ScreenBox& box = item.extent.screen;
    const unsigned columns = box.right / kSteps - box.left / kSteps + 1;
    const unsigned rows = box.top / kSteps - box.bottom / kSteps + 1;
    std::uint32_t row =
        std::rotl(0xFFFFFFFFU >> (kClutterBins - columns),
                  static_cast<int>(box.left / kSteps + box.bottom / kSteps * kRowShift));
    for (unsigned left = rows; left != 0; --left, row = std::rotl(row, kRowShift)) bins_ |= row;

    // A record is a square whose corner is at the reach, and a pile of them shows
    // no more than its first few do.
    const auto area = static_cast<float>((box.right - box.left + 1) * (box.top - box.bottom + 1));
    const float reach = reach_in_steps(item, zoom, perspective);
    const auto records = static_cast<float>(item.mingles ? item.filled : item.records());
    const float all = 2 * reach * reach * records;
    shown_ = all < 2 * area ? std::max(all, 1e-3F) : 2 * area;
    const auto cells = static_cast<float>(columns * rows);
    weight_ = shown_ / (cells <= kClutterBins ? cells : std::sqrt(cells * kClutterBins));
  }

  [[nodiscard]] std::uint32_t bins() const { return bins_; }
  // In square steps.
  [[nodiscard]] float shown() const { return shown_; }
  // In each bin. It is above 0.
  [[nodiscard]] float weight() const { return weight_; }

 private:
  std::uint32_t bins_ = 0;
  float shown_ = 0;
  float weight_ = 1;
};

// A weight in each bin. Its loops have no branches, so that they are done a vector at a time.
class BinWeights {
 public:
  void add(std::uint32_t bins, float weight) {
    static constexpr auto kBits = [] {
      std::array<std::uint32_t, kClutterBins> bits{};
      for (std::size_t bin = 0; bin < kClutterBins; ++bin) bits[bin] = 1U << bin;
      return bits;
    }();
    const auto whole = std::bit_cast<std::uint32_t>(weight);
    for (std::size_t bin = 0; bin < kClutterBins; ++bin)
      weights_[bin] += std::bit_cast<float>(whole & (0U - std::uint32_t{(bins & kBits[bin]) != 0}));
    used_ |= bins;
  }

  void add(const BinWeights& more) {
    if (more.used_ == 0) return;
    const Weights theirs = more.weights_;  // which cannot be its own
    for (std::size_t bin = 0; bin < kClutterBins; ++bin) weights_[bin] += theirs[bin];
    used_ |= more.used_;
  }

  [[nodiscard]] float dot(const BinWeights& other) const {
    return (used_ & other.used_) == 0 ? 0 : sum_of_products(weights_, other.weights_);
  }

 private:
  using Weights = std::array<float, kClutterBins>;

  // Inlined, GCC does it a float at a time.
  HWY_NOINLINE static float sum_of_products(const Weights& a, const Weights& b) {
    std::array<float, 8> sums{};
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] =
          (a[i] * b[i] + a[i + 8] * b[i + 8]) + (a[i + 16] * b[i + 16] + a[i + 24] * b[i + 24]);
    return ((sums[0] + sums[4]) + (sums[2] + sums[6])) +
           ((sums[1] + sums[5]) + (sums[3] + sums[7]));
  }

  alignas(16) Weights weights_{};
  std::uint32_t used_ = 0;
};

class Clutter {
 public:
  void add(const Footprint& item, float share, bool commutes) {
    (commutes ? commuting_ : covering_).add(item.bins(), item.weight() * share);
  }

  void add(const Clutter& more) {
    covering_.add(more.covering_);
    commuting_.add(more.commuting_);
  }

  // It is 0 only if their order does not show. `alike` if they have one blend function.
  [[nodiscard]] float clash(const Clutter& other, bool alike) const {
    return covering_.dot(other.covering_) + covering_.dot(other.commuting_) +
           commuting_.dot(other.covering_) + (alike ? 0 : commuting_.dot(other.commuting_));
  }

 private:
  BinWeights covering_;
  BinWeights commuting_;
};

}  // namespace mote
