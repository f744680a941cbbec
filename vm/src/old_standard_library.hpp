// The parts of C++20 that the runtime uses and that libc++ lacked before version 19, as in Debian's
// Emscripten. Where the build finds one missing, it includes this ahead of every file of the
// shipped libraries. It covers only the forms that they use, and no public header needs it.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <iterator>
#include <utility>
#include <version>

// NOLINTBEGIN(readability-identifier-naming)
namespace std {

#ifndef __cpp_lib_bit_cast
template <class To, class From>
constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}
#endif

#ifndef __cpp_lib_atomic_ref
template <class T>
struct atomic_ref {
  explicit atomic_ref(T& referred) : value(referred) {}
  T fetch_add(T change, memory_order order) const {
    return __atomic_fetch_add(&value, change, static_cast<int>(order));
  }
  T load(memory_order order) const { return __atomic_load_n(&value, static_cast<int>(order)); }
  void store(T next, memory_order order) const {
    __atomic_store_n(&value, next, static_cast<int>(order));
  }
  T& value;
};
#endif

#ifndef __cpp_lib_ranges
namespace ranges {

#define MOTE_WHOLE(range) std::begin(range), std::end(range)

template <class Out>
struct copied {
  Out out;
};

constexpr auto find_if(auto&& range, auto test) {
  return std::find_if(MOTE_WHOLE(range), [&](auto& item) { return std::invoke(test, item); });
}
template <class Project = std::identity>
constexpr auto find(auto&& range, const auto& value, Project project = {}) {
  return ranges::find_if(range, [&](auto& item) { return std::invoke(project, item) == value; });
}
constexpr bool any_of(auto&& range, auto test) {
  return ranges::find_if(range, test) != std::end(range);
}
constexpr bool none_of(auto&& range, auto test) { return !ranges::any_of(range, test); }
constexpr bool all_of(auto&& range, auto test) {
  return ranges::none_of(range, [&](auto& item) { return !std::invoke(test, item); });
}
template <class Iterator>
constexpr auto count(Iterator first, Iterator last, const auto& value, auto project) {
  return std::count_if(first, last,
                       [&](auto& item) { return std::invoke(project, item) == value; });
}
template <class Project = std::identity>
constexpr auto count(auto&& range, const auto& value, Project project = {}) {
  return ranges::count(MOTE_WHOLE(range), value, project);
}
constexpr bool equal(auto&& one, auto&& other) {
  return std::equal(MOTE_WHOLE(one), MOTE_WHOLE(other));
}
constexpr auto max(auto&& range) { return *std::max_element(MOTE_WHOLE(range)); }
constexpr auto minmax(auto&& range) {
  const auto [least, most] = std::minmax_element(MOTE_WHOLE(range));
  return std::pair(*least, *most);
}

template <class Out>
constexpr copied<Out> copy(auto&& range, Out out) {
  return {std::copy(MOTE_WHOLE(range), out)};
}
template <class Out>
constexpr copied<Out> copy_if(auto&& range, Out out, auto test) {
  return {std::copy_if(MOTE_WHOLE(range), out, test)};
}
constexpr void fill(auto&& range, const auto& value) { std::fill(MOTE_WHOLE(range), value); }
constexpr void transform(auto&& range, auto out, auto change) {
  std::transform(MOTE_WHOLE(range), out, change);
}
constexpr void transform(auto&& one, auto&& other, auto out, auto join) {
  std::transform(MOTE_WHOLE(one), std::begin(other), out, join);
}

constexpr auto ascending_by(auto project) {
  return [=](auto& a, auto& b) { return std::invoke(project, a) < std::invoke(project, b); };
}
constexpr void sort(auto&& range, std::less<> /*order*/, auto project) {
  std::sort(MOTE_WHOLE(range), ascending_by(project));
}
constexpr void nth_element(auto&& range, auto nth, std::less<> /*order*/, auto project) {
  std::nth_element(std::begin(range), nth, std::end(range), ascending_by(project));
}

#undef MOTE_WHOLE

}  // namespace ranges
#endif

}  // namespace std
// NOLINTEND(readability-identifier-naming)
