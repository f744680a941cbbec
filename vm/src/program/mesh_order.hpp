// Whether the order in which a drawn mesh's triangles are stored is right from every side.
#pragma once

#include <span>

#include "mote/records.hpp"

namespace mote::vm {

using MeshTriangle = std::array<MeshVertex, 3>;

// Whether there is a place from which `nearer` covers part of `farther`, while both face it. It may
// say so where there is none. `slack` is a distance too small to see.
bool may_cover(const MeshTriangle& nearer, const MeshTriangle& farther, float slack);

// That distance, for this mesh.
float mesh_slack(std::span<const MeshTriangle> triangles);

// As HeaderBlock::hides_itself. A large mesh is not examined, and is taken to.
bool hides_itself(std::span<const MeshTriangle> triangles, bool two_sided);
inline constexpr std::size_t kMostExaminedTriangles = 1536;

}  // namespace mote::vm
