// A module holds each curve, table, mesh and look once. These add one if it is new, and return its
// index.
#pragma once

#include "compiler/src/ir/ir.hpp"

namespace mote::compiler {

std::size_t add_curve(Module& module, CurveIr curve);
std::size_t add_table(Module& module, std::vector<float> table);

// By a search, for the pools that the limits keep short.
template <class T>
std::size_t intern(std::vector<T>& pool, T item) {
  const auto index = static_cast<std::size_t>(std::ranges::find(pool, item) - pool.begin());
  if (index == pool.size()) pool.push_back(std::move(item));
  return index;
}

}  // namespace mote::compiler
