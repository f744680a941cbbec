// Measures of a cloud of particles.
#pragma once

#include <cmath>
#include <glm/geometric.hpp>

#include "tests/support/playback.hpp"

namespace mote::test {

inline glm::dvec3 centre(const std::vector<Particle>& cloud) {
  glm::dvec3 sum(0);
  for (const Particle& each : cloud) sum += position(each);
  return sum / static_cast<double>(cloud.size());
}

// The root-mean-square distance from the centre.
inline double spread(const std::vector<Particle>& cloud) {
  const glm::dvec3 middle = centre(cloud);
  double sum = 0;
  for (const Particle& each : cloud)
    sum += glm::dot(position(each) - middle, position(each) - middle);
  return std::sqrt(sum / static_cast<double>(cloud.size()));
}

}  // namespace mote::test

// Needs GoogleTest.
#define EXPECT_SHARE(actual, expected, share)                             \
  EXPECT_NEAR(static_cast<double>(actual), static_cast<double>(expected), \
              (share) * static_cast<double>(expected))
