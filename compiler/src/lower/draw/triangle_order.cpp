#include "compiler/src/lower/draw/triangle_order.hpp"

#include <numeric>

namespace mote::compiler {

// A topological sort: a triangle is placed once all that it may cover have been.
std::vector<std::size_t> covering_order(std::span<const vm::MeshTriangle> triangles) {
  const std::size_t count = triangles.size();
  std::vector<std::size_t> given(count);
  std::iota(given.begin(), given.end(), 0);
  if (count > vm::kMostExaminedTriangles || !vm::hides_itself(triangles, false)) return given;

  const float slack = vm::mesh_slack(triangles);
  std::vector<vm::TrianglePlane> planes;
  for (const vm::MeshTriangle& triangle : triangles) planes.emplace_back(triangle, slack);
  std::vector<std::vector<std::uint32_t>> covered_by(count);
  std::vector<std::size_t> waits_for(count);
  for (std::size_t farther = 0; farther < count; ++farther) {
    for (std::uint32_t nearer = 0; nearer < count; ++nearer) {
      if (nearer != farther && planes[farther].has_in_front(triangles[nearer]) &&
          planes[nearer].has_behind(triangles[farther])) {
        covered_by[farther].push_back(nearer);
        ++waits_for[nearer];
      }
    }
  }

  std::vector<std::size_t> order;
  for (const std::size_t index : given) {
    if (waits_for[index] == 0) order.push_back(index);
  }
  for (std::size_t placed = 0; placed < order.size(); ++placed) {
    for (const std::uint32_t nearer : covered_by[order[placed]]) {
      if (--waits_for[nearer] == 0) order.push_back(nearer);
    }
  }
  return order.size() == count ? order : given;
}

}  // namespace mote::compiler
