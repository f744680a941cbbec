#include "compiler/src/ir/pools.hpp"

namespace mote::compiler {
namespace {

// Equal for equal lists, so for 0 and −0 too.
std::size_t hash_floats(const std::vector<float>& numbers) {
  std::size_t hash = 0;
  for (const float number : numbers) hash = 31 * hash + std::hash<float>()(number);
  return hash;
}

template <class T>
std::size_t add_hashed(std::vector<T>& pool, std::multimap<std::size_t, std::size_t>& by_hash,
                       std::size_t hash, T& item) {
  for (auto [entry, end] = by_hash.equal_range(hash); entry != end; ++entry) {
    if (pool[entry->second] == item) return entry->second;
  }
  pool.push_back(std::move(item));
  return by_hash.emplace(hash, pool.size() - 1)->second;
}

}  // namespace

std::size_t add_curve(Module& module, CurveIr curve) {
  return add_hashed(module.curves, module.curves_by_hash, hash_floats(curve.keys), curve);
}

std::size_t add_table(Module& module, std::vector<float> table) {
  return add_hashed(module.tables, module.tables_by_hash, hash_floats(table), table);
}

}  // namespace mote::compiler
