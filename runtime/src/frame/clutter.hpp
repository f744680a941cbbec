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
    const float reach = item.particles.reach * zoom / (perspective ? item.extent.middle : 1);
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

class Clutter {
 public:
  void add(const Footprint& item, float share, bool commutes) {
    Bins& own = commutes ? commuting_ : covering_;
    for (std::uint32_t bins = item.bins(); bins != 0; bins &= bins - 1)
      own[std::countr_zero(bins)] += item.weight() * share;
  }

  void add(const Clutter& more) {
    for (std::size_t bin = 0; bin < kClutterBins; ++bin) {
      covering_[bin] += more.covering_[bin];
      commuting_[bin] += more.commuting_[bin];
    }
  }

  // It is 0 only if their order does not show. `alike` if they have one blend function.
  [[nodiscard]] float clash(const Clutter& other, bool alike) const {
    constexpr std::size_t kSums = 8;  // side by side, as a vector
    const float unlike = alike ? 0 : 1;
    std::array<float, kSums> sums{};
    for (std::size_t first = 0; first < kClutterBins; first += kSums) {
      for (std::size_t i = 0; i < kSums; ++i) {
        const std::size_t bin = first + i;
        sums[i] += covering_[bin] * (other.covering_[bin] + other.commuting_[bin]) +
                   commuting_[bin] * (other.covering_[bin] + other.commuting_[bin] * unlike);
      }
    }
    return ((sums[0] + sums[4]) + (sums[2] + sums[6])) +
           ((sums[1] + sums[5]) + (sums[3] + sums[7]));
  }

 private:
  using Bins = std::array<float, kClutterBins>;
  Bins covering_{};
  Bins commuting_{};
};

}  // namespace mote
