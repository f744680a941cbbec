#include "runtime/src/frame/depth_sort.hpp"
#include "vm/src/base/prefetch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace mote {
namespace {

constexpr int kWidestDigit = 11;
using Counts = std::array<std::uint32_t, 1 << kWidestDigit>;

constexpr std::size_t kMostStretches = 8;

void counts_to_places(Counts& counts, std::uint32_t digits) {
  std::exclusive_scan(counts.begin(), counts.begin() + digits, counts.begin(), 0U);
}

void sort_by_insertion(const SortJob& job) {
  for (std::uint32_t taken = 0; taken < job.count(); ++taken) {
    const std::uint32_t index = job.listed ? job.order[taken] : taken;
    std::uint32_t place = taken;
    for (; place != 0 && job.keys[job.order[place - 1]] > job.keys[index]; --place) {
      job.order[place] = job.order[place - 1];
    }
    job.order[place] = index;
  }
}

// Puts the indices where `passes` passes between the two arrays will end in `order`.
std::uint32_t* first_source(const SortJob& job, int passes) {
  std::uint32_t* const from = passes % 2 == 0 ? job.order : job.spare;
  if (!job.listed) {
    std::iota(from, from + job.count(), 0U);
  } else if (from != job.order) {
    std::copy_n(job.order, job.count(), from);
  }
  return from;
}

// The high digit rides above the index, so the second pass reads nothing out of sequence.
template <int Width, bool Listed>
void sort_two_digits(const SortJob job) {
  constexpr std::uint32_t kDigits = 1U << Width;
  constexpr int kIndexBits = 32 - Width;
  Counts low;
  Counts high;
  std::fill_n(low.begin(), kDigits, 0);
  std::fill_n(high.begin(), kDigits, 0);
  // Each pass fetches what the next will scatter into, a line for each line of its own.
  const auto for_each_key = [&](auto listed, const std::uint32_t* coming, auto visit) {
    constexpr std::uint32_t kInLine = vm::kCacheLine / sizeof(std::uint32_t);
    const auto count = static_cast<std::uint32_t>(job.count());
    const auto take = [&](std::uint32_t at) {
      const std::uint32_t index = listed ? job.order[at] : at;
      visit(index, job.keys[index] - job.least);
    };
    std::uint32_t at = 0;
    for (; at + kInLine <= count; at += kInLine) {
      vm::prefetch_far(coming + at, 1);
      for (std::uint32_t i = 0; i < kInLine; ++i) take(at + i);
    }
    for (; at < count; ++at) take(at);
  };
  const auto tally = [&](std::uint32_t, std::uint32_t key) {
    ++low[key & (kDigits - 1)];
    ++high[key >> Width];
  };
  Listed&& job.count() != job.keys.size() ? for_each_key(std::true_type(), job.spare, tally)
                                          : for_each_key(std::false_type(), job.spare, tally);
  counts_to_places(low, kDigits);
  counts_to_places(high, kDigits);
  for_each_key(std::bool_constant<Listed>(), job.order,
               [&](std::uint32_t index, std::uint32_t key) {
                 job.spare[low[key & (kDigits - 1)]++] = key >> Width << kIndexBits | index;
               });
  for (const std::uint32_t entry : std::span(job.spare, job.count())) {
    job.order[high[entry >> kIndexBits]++] = entry & ((1U << kIndexBits) - 1);
  }
}

template <bool Listed>
constexpr std::array kByWidth = {sort_two_digits<8, Listed>, sort_two_digits<9, Listed>,
                                 sort_two_digits<10, Listed>, sort_two_digits<11, Listed>};

void sort_any_digits(const SortJob job, int width, int passes) {
  const std::uint32_t digits = 1U << width;
  std::uint32_t* from = first_source(job, passes);
  std::uint32_t* to = from == job.order ? job.spare : job.order;
  for (int pass = 0; pass < passes; ++pass, std::swap(from, to)) {
    const auto digit = [&](std::uint32_t key) {
      return (key - job.least) >> (pass * width) & (digits - 1);
    };
    Counts places;
    std::fill_n(places.begin(), digits, 0);
    for (const std::uint32_t index : std::span(from, job.count())) ++places[digit(job.keys[index])];
    counts_to_places(places, digits);
    for (const std::uint32_t index : std::span(from, job.count()))
      to[places[digit(job.keys[index])]++] = index;
  }
}

// One pass, in which each thread counts and then places a stretch of the items.
template <class Digit, class Item>
void shared_pass(const Workers& workers, std::size_t count, std::uint32_t digits, Digit digit,
                 Item item, std::uint32_t* to) {
  const std::size_t stretches = std::min(workers.all().size(), kMostStretches);
  std::array<Counts, kMostStretches> places;
  const auto for_each_item = [&](auto visit) {
    workers.share(stretches, [&](Worker&, std::size_t stretch) {
      const auto end = static_cast<std::uint32_t>(count * (stretch + 1) / stretches);
      for (auto at = static_cast<std::uint32_t>(count * stretch / stretches); at != end; ++at)
        visit(places[stretch][digit(at)], at);
    });
  };
  for (Counts& counts : std::span(places).first(stretches)) std::fill_n(counts.begin(), digits, 0);
  for_each_item([](std::uint32_t& counter, std::uint32_t) { ++counter; });
  for (std::uint32_t value = 0, place = 0; value < digits; ++value) {
    for (Counts& counts : std::span(places).first(stretches))
      place += std::exchange(counts[value], place);
  }
  for_each_item([=](std::uint32_t& place, std::uint32_t at) { to[place++] = item(at); });
}

void sort_shared(const Workers& workers, const SortJob& job, int width, int passes) {
  const std::uint32_t digits = 1U << width;
  const std::uint32_t* keys = job.keys.data();
  const std::uint32_t least = job.least;
  std::uint32_t* from = first_source(job, passes);
  std::uint32_t* to = from == job.order ? job.spare : job.order;
  for (int shift = 0; shift < passes * width; shift += width, std::swap(from, to)) {
    shared_pass(
        workers, job.count(), digits,
        [=](std::uint32_t at) { return (keys[from[at]] - least) >> shift & (digits - 1); },
        [=](std::uint32_t at) { return from[at]; }, to);
  }
}

}  // namespace

void sort_by_key(const Workers& workers, const SortJob& job) {
  const std::size_t count = job.count();
  const auto bits = static_cast<int>(std::bit_width(job.most - job.least));
  if (count <= 32 || bits == 0) return sort_by_insertion(job);
  const int widest = count < 1024 ? 8 : kWidestDigit;  // few keys do not repay many counters
  const int passes = (bits + widest - 1) / widest;
  const int width = (bits + passes - 1) / passes;
  if (shares_sort(workers, count)) return sort_shared(workers, job, width, passes);
  if (passes == 2 && job.keys.size() <= std::size_t{1} << (32 - kWidestDigit)) {
    return (job.listed ? kByWidth<true> : kByWidth<false>)[std::max(width - 8, 0)](job);
  }
  sort_any_digits(job, width, passes);
}

}  // namespace mote
