// A mesh's triangle, as a file or a built-in mesh gives it.
#pragma once

#include <array>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <span>

namespace mote::compiler {

struct FacetCorner {
  glm::vec3 position{0};
  glm::vec3 normal{0};  // zero if it is the facet's own
  glm::vec2 uv{0.5F};   // v = 0 is the image's top
  glm::vec4 color{1};   // sRGB with straight alpha, from 0 to 1
};

// Anticlockwise from the front.
using Facet = std::array<FacetCorner, 3>;

// Twice its area, along its front's normal.
inline glm::dvec3 area_vector(const Facet& facet) {
  const glm::dvec3 first = facet[0].position;
  return glm::cross(glm::dvec3(facet[1].position) - first, glm::dvec3(facet[2].position) - first);
}

inline bool has_area(const Facet& facet) { return glm::length(area_vector(facet)) != 0; }

// Y becomes Z, and Z becomes −Y.
inline void turn_z_up(std::span<Facet> facets) {
  for (Facet& facet : facets) {
    for (FacetCorner& corner : facet) {
      for (glm::vec3* vector : {&corner.position, &corner.normal})
        *vector = {vector->x, -vector->z, vector->y};
    }
  }
}

}  // namespace mote::compiler
