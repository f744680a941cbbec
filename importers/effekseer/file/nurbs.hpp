// Reads .efkcurve files, the NURBS curves that a node may move along.
#pragma once

#include <glm/vec3.hpp>
#include <string_view>
#include <vector>

namespace mote::importer::effekseer {

struct Polyline {
  std::vector<glm::dvec3> points;  // at even steps of the curve's parameter
  double length = 0;               // of its control polygon, by which Effekseer times a lap
};

// Throws DamagedFile.
Polyline read_nurbs(std::string_view bytes);

}  // namespace mote::importer::effekseer
