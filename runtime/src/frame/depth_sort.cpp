#include "runtime/src/frame/depth_sort.hpp"
#include "vm/src/prefetch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

namespace mote {
namespace {

constexpr int kWidestDigit = 11;
using Counts = std::array<std::uint32_t, 1 << kWidestDigit>;

constexpr std::size_t kWorthSharing = 32768;  // keys
constexpr std::size_t kMostStretches = 8;
constexpr std::size_t kGatherJob = 8192;  // records

void counts_to_places(Counts& counts, std::uint32_t digits) {
  std::exclusive_scan(counts.begin(), counts.begin() + digits, counts.begin(), 0U);
}

void sort_by_insertion(const SortJob& job) {
  for (std::uint32_t index = 0; index < job.keys.size(); ++index) {
    std::uint32_t place = index;
    for (; place != 0 && job.keys[job.order[place - 1]] > job.keys[index]; --place) {
      job.order[place] = job.order[place - 1];
    }
    job.order[place] = index;
  }
}

// The high digit rides above the index, so the second pass reads nothing out of sequence.
template <int Width>
void sort_two_digits(const SortJob job) {
  constexpr std::uint32_t kDigits = 1U << Width;
  constexpr int kIndexBits = 32 - Width;
  Counts low;
  Counts high;
  std::fill_n(low.begin(), kDigits, 0);
  std::fill_n(high.begin(), kDigits, 0);
  // Each pass fetches what the next will scatter into, a line for each line of its own.
  const auto for_each_key = [&](const std::uint32_t* coming, auto visit) {
    constexpr std::uint32_t kInLine = vm::kCacheLine / sizeof(std::uint32_t);
    const auto count = static_cast<std::uint32_t>(job.keys.size());
    std::uint32_t index = 0;
    for (; index + kInLine <= count; index += kInLine) {
      vm::prefetch_far(coming + index, 1);
      for (std::uint32_t i = 0; i < kInLine; ++i) visit(index + i, job.keys[index + i] - job.least);
    }
    for (; index < count; ++index) visit(index, job.keys[index] - job.least);
  };
  for_each_key(job.spare, [&](std::uint32_t, std::uint32_t key) {
    ++low[key & (kDigits - 1)];
    ++high[key >> Width];
  });
  counts_to_places(low, kDigits);
  counts_to_places(high, kDigits);
  for_each_key(job.order, [&](std::uint32_t index, std::uint32_t key) {
    job.spare[low[key & (kDigits - 1)]++] = key >> Width << kIndexBits | index;
  });
  for (const std::uint32_t entry : std::span(job.spare, job.keys.size())) {
    job.order[high[entry >> kIndexBits]++] = entry & ((1U << kIndexBits) - 1);
  }
}

void sort_any_digits(const SortJob job, int width, int passes) {
  const std::uint32_t digits = 1U << width;
  std::uint32_t* from = passes % 2 == 0 ? job.order : job.spare;
  std::uint32_t* to = passes % 2 == 0 ? job.spare : job.order;
  std::iota(from, from + job.keys.size(), 0U);
  for (int pass = 0; pass < passes; ++pass, std::swap(from, to)) {
    const auto digit = [&](std::uint32_t key) {
      return (key - job.least) >> (pass * width) & (digits - 1);
    };
    Counts places;
    std::fill_n(places.begin(), digits, 0);
    for (const std::uint32_t key : job.keys) ++places[digit(key)];
    counts_to_places(places, digits);
    for (const std::uint32_t index : std::span(from, job.keys.size()))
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
  std::uint32_t* to = passes % 2 == 0 ? job.spare : job.order;
  std::uint32_t* from = passes % 2 == 0 ? job.order : job.spare;
  shared_pass(
      workers, job.keys.size(), digits,
      [=](std::uint32_t at) { return (keys[at] - least) & (digits - 1); },
      [](std::uint32_t at) { return at; }, to);
  for (int shift = width; shift < passes * width; shift += width) {
    std::swap(from, to);
    shared_pass(
        workers, job.keys.size(), digits,
        [=](std::uint32_t at) { return (keys[from[at]] - least) >> shift & (digits - 1); },
        [=](std::uint32_t at) { return from[at]; }, to);
  }
}

template <class Record>
void gather(const std::byte* records, std::span<const std::uint32_t> order, std::byte* out) {
  constexpr std::size_t kAhead = 64;
  std::size_t i = 0;
  for (; i + kAhead < order.size(); ++i) {
    const std::byte* coming = records + sizeof(Record) * order[i + kAhead];
    vm::prefetch_far(coming, 1);
    vm::prefetch_far(coming + sizeof(Record) - 1, 1);
    std::memcpy(out + sizeof(Record) * i, records + sizeof(Record) * order[i], sizeof(Record));
  }
  for (; i < order.size(); ++i)
    std::memcpy(out + sizeof(Record) * i, records + sizeof(Record) * order[i], sizeof(Record));
}

}  // namespace

void sort_by_key(const Workers& workers, const SortJob& job) {
  const std::size_t count = job.keys.size();
  const auto bits = static_cast<int>(std::bit_width(job.most - job.least));
  if (count <= 32 || bits == 0) return sort_by_insertion(job);
  const int widest = count < 1024 ? 8 : kWidestDigit;  // few keys do not repay many counters
  const int passes = (bits + widest - 1) / widest;
  const int width = (bits + passes - 1) / passes;
  if (workers.all().size() > 1 && count >= kWorthSharing)
    return sort_shared(workers, job, width, passes);
  if (passes == 2 && count <= std::size_t{1} << (32 - kWidestDigit)) {
    constexpr std::array kByWidth = {sort_two_digits<8>, sort_two_digits<9>, sort_two_digits<10>,
                                     sort_two_digits<11>};
    return kByWidth[std::max(width - 8, 0)](job);
  }
  sort_any_digits(job, width, passes);
}

void gather_records(const Workers& workers, RecordKind kind, const std::byte* records,
                    std::span<const std::uint32_t> order, std::byte* out) {
  constexpr std::array kByKind = {gather<BillboardRecord>, gather<QuadRecord>, gather<MeshRecord>,
                                  gather<StripRecord>};
  workers.share((order.size() + kGatherJob - 1) / kGatherJob, [&](Worker&, std::size_t job) {
    const std::size_t first = job * kGatherJob;
    kByKind[static_cast<std::size_t>(kind)](
        records, order.subspan(first, std::min(kGatherJob, order.size() - first)),
        out + first * record_bytes(kind));
  });
}

}  // namespace mote
