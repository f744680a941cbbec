// Where a draw stream's results go, and the view that they are for.
#pragma once

#include <algorithm>
#include <bit>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "mote/particle.hpp"
#include "mote/records.hpp"
#include "vm/src/interpreter/range_writer.hpp"
#include "vm/src/program/program.hpp"

namespace mote::vm {

// The camera is at the origin.
struct View {
  glm::vec3 right{1, 0, 0};
  glm::vec3 up{0, 1, 0};
  glm::vec3 forward{0, 0, -1};
  bool perspective = true;
};

// A sort key keeps 18 bits of a depth's mantissa. The steps do not depend on what else is in view,
// so two particles that are at rest never swap.
inline constexpr int kDroppedDepthBits = 5;

// Farther is smaller.
constexpr std::uint32_t depth_key(float depth) {
  const auto bits = std::bit_cast<std::uint32_t>(depth + 0.0F);
  return (depth < 0 ? bits : bits ^ 0x7FFFFFFF) >> kDroppedDepthBits;
}

// Takes a key for each record.
struct KeyWriter {
  RangeWriter range;
  float nearest = 0;  // depths are held within these
  float farthest = 0;

  void write(float depth) {
    const std::uint32_t key = depth_key(depth > nearest ? std::min(depth, farthest) : nearest);
    range.write(key);
  }
};

// Takes the lights that shine into a view.
struct LightSink {
  // A light is out of view if its sphere is wholly behind one of these. Normals have length 1.
  std::span<const glm::vec4> planes;
  float weakest = -1;  // a light that is no stronger at the camera is only counted
  glm::vec4 tint{1};   // multiplies the colours, and the intensities
  // If the members differ in that: a row for each of its parts, in its place.
  std::array<const float*, 4> tints{};
  std::uint64_t count = 0;
  void (*add)(LightSink& sink, const PointLight& light, float strength) = nullptr;
};

struct StripWriter;

struct DrawTarget {
  Purposes purpose = kObserving;  // the one drawing op or Light that is to act
  bool uncached = false;  // the records are too many for the caches, and nothing will read them
  View view;
  // −1 if the instances are mirrored. Their vectors have been, so a kernel need only turn over what
  // has a handedness of its own: an image's right, and a rotation.
  float hand = 1;

  RecordKind kind = RecordKind::Billboard;
  std::uint16_t material = 0;  // that of the first variant
  // If the members differ in that: a row of each lane's, in its place.
  const std::uint32_t* materials = nullptr;
  // Of its pixel program: so many of the op's last operands follow each record, or strip vertex.
  std::uint32_t values = 0;
  RangeWriter* records = nullptr;
  KeyWriter* keys = nullptr;      // null unless the records are to be sorted
  StripWriter* strips = nullptr;  // for that kind
  LightSink* lights = nullptr;

  // For one member at a time, whose offset is this rather than its placement's.
  void (*observe)(void* user, const Particle& particle) = nullptr;
  std::array<double, 3> observed_offset{};
  void* user = nullptr;
};

}  // namespace mote::vm
