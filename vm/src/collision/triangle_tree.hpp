// A static mesh in a bounding volume hierarchy. Its triangles are solid from both sides.
#pragma once

#include <array>
#include <span>

#include "vm/src/base/memory.hpp"
#include "vm/src/base/space.hpp"
#include "vm/src/collision/contact.hpp"

namespace mote::vm {

struct Triangle {
  std::array<glm::vec3, 3> corners;
  std::uint32_t index = 0;  // in the game's list, which settles ties the same way everywhere
  glm::dvec3 normal{0};     // set by the tree
};

class TriangleTree {
 public:
  TriangleTree() = default;
  // Reorders `triangles` and borrows them. Its nodes come from `storage`, which may fail.
  TriangleTree(std::span<Triangle> triangles, Region& storage);

  [[nodiscard]] Box box() const {
    return nodes_.empty() ? Box{} : Box{nodes_[0].low, nodes_[0].high};
  }

  [[nodiscard]] Touch sweep(const Probe& probe) const;

 private:
  struct Node {
    glm::vec3 low;
    std::uint32_t after;  // the node that follows its descendants, which come just after it
    glm::vec3 high;
    std::uint32_t first;  // a leaf's first triangle; the next node's is its end
  };

  void build(std::uint32_t first, std::uint32_t count, std::uint32_t& used);

  std::span<Triangle> triangles_;
  std::span<Node> nodes_;  // and one more, which ends the last leaf
};

}  // namespace mote::vm
