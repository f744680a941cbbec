// What kernels can sense of the game, in metres and in the world's Y-up axes.
#pragma once

#include <array>
#include <cstdint>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <span>

namespace mote::vm {

struct Lanes;
struct Member;
struct ParentPages;

// As a ForceVolume.
struct AirVolume {
  glm::dvec3 center{0};
  glm::mat3 axes{1};
  glm::vec3 half{0};  // its extents from the centre, along those
  bool ball = false;
  float falloff = 1;
  glm::vec3 push{0};
  float outward = 0;
  float swirl = 0;
  glm::vec3 wind{0};
  float share = 0;       // of the step for which it acts; 0 if it is not in use
  bool passing = false;  // it has a duration
};

struct Air {
  glm::vec3 wind{0};
  std::span<const AirVolume> volumes;
  bool replaying = false;  // then those that are passing do not act
};

// For one member's lanes.
struct ShapeQuery {
  static constexpr std::size_t kOutputs = 10;  // as ShapePoint has them

  std::uint8_t shape = 0;
  std::uint32_t salt = 0;
  const Lanes& keys;
  const Lanes& before;  // seconds from each birth to the end of the step
  std::array<float*, kOutputs> rows;
};

struct Outside {
  const Air* air = nullptr;
  // Fills the member's lanes of the rows. It is called from any thread.
  void (*find_on_shape)(const void* user, const Member& member, const ShapeQuery& query) = nullptr;
  // Those of another emitter of the member's instance; likewise.
  ParentPages (*find_parents)(const void* user, const Member& member,
                              std::size_t emitter) = nullptr;
  const void* user = nullptr;
  // In a flat world: the direction in which particles keep their instance's place. Otherwise 0.
  glm::vec3 flat_axis{0};
};

}  // namespace mote::vm
