// How many bytes each thing costs against a world's memory limit. The pools, the
// runtime and the compiler's cost report all count by it. Nothing here depends on pointer size.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "vm/src/base/limits.hpp"
#include "vm/src/program/program.hpp"

namespace mote::vm {

enum class Grade : std::uint8_t { Tiny, Small, Medium, Large };
inline constexpr std::array<std::uint32_t, 4> kGradeBytes = {64, 512, 2048, 16384};

constexpr std::uint32_t grade_bytes(Grade grade) {
  return kGradeBytes[static_cast<std::size_t>(grade)];
}

// The smallest grade that holds `bytes`, which is at most a Large block.
constexpr Grade grade_for(std::uint32_t bytes) {
  if (bytes <= grade_bytes(Grade::Tiny)) return Grade::Tiny;
  if (bytes <= grade_bytes(Grade::Small)) return Grade::Small;
  return bytes <= grade_bytes(Grade::Medium) ? Grade::Medium : Grade::Large;
}

// Crowds take blocks between the grades too: any multiple of the unit up to a Medium block, and
// powers of two beyond it.
inline constexpr std::uint32_t kUnitBytes = 32;
constexpr std::uint32_t whole_units(std::uint32_t bytes) {
  return (bytes + kUnitBytes - 1) / kUnitBytes * kUnitBytes;
}
constexpr std::uint32_t block_bytes_for(std::uint32_t bytes) {
  return bytes <= grade_bytes(Grade::Medium) ? whole_units(bytes) : std::bit_ceil(bytes);
}

// A slab is a Large block, whole or cut up. Its cost includes its entry in the pools' tables and
// the handles of as many lone instances as it could hold, with their places in two lists of a step.
inline constexpr std::uint32_t kSlabBytes = grade_bytes(Grade::Large);
inline constexpr std::uint32_t kSlabTableBytes = 32;
inline constexpr std::uint32_t kHandlesPerSlab = 16;
inline constexpr std::uint32_t kHandleBytes = 8;
inline constexpr std::uint32_t kSlabCost =
    kSlabBytes + kSlabTableBytes + kHandlesPerSlab * (kHandleBytes + 8);

// An instance is a header; a pose and step values for itself and each attach point; a reference to
// each emitter; and its parameters twice: as the game last set them and as the last step saw them.
// This is the room that a lone one is given. Snapshots rely on its grade, so it may not change.
inline constexpr std::uint32_t kInstanceHeaderBytes = 240;
inline constexpr std::uint32_t kPoseBytes = 96;
constexpr std::uint32_t instance_bytes(std::size_t emitters, std::size_t param_floats,
                                       std::size_t attach_points) {
  return static_cast<std::uint32_t>(
      kInstanceHeaderBytes + (1 + attach_points) * (kPoseBytes + 4 * step_floats(attach_points)) +
      4 * (emitters + 2 * param_floats));
}

// An emitter is a header, its counters and its uniforms. This is the room that a lone one is given.
inline constexpr std::uint32_t kEmitterHeaderBytes = 128;
inline constexpr std::uint32_t kCounterBytes = 24;
constexpr std::uint32_t emitter_bytes(std::uint32_t counters, std::uint32_t uniforms) {
  return kEmitterHeaderBytes + kCounterBytes * counters + 4 * uniforms;
}

static_assert(instance_bytes(kMaxEmitters, kMaxParamFloats, kMaxAttachPoints) <= kSlabBytes);
static_assert(emitter_bytes(kMaxCounters, kMaxUniforms) <= kSlabBytes);

// Particles that enter a hidden room in different steps cannot share a clock. Once an instance has
// this many such cohorts, they are brought up to date and merged.
inline constexpr std::uint32_t kMostSleepingCohorts = 16;
// Seconds that are replayed on waking. A sleeper whose particles linger for longer takes long
// steps.
inline constexpr double kLongestWaking = 30;

// A large cohort is updated in pieces of at least this many pages, within which neighbours merge.
inline constexpr std::uint32_t kPagesInRun = 16;

// Longer pages would push the registers out of the L1 cache.
inline constexpr std::uint32_t kMaxPageLanes = 1024;

// The particles that a block of this grade holds; 0 if it is too small for a padded row.
constexpr std::uint32_t page_capacity(Grade grade, std::uint32_t channels) {
  const std::uint32_t lanes = grade_bytes(grade) / 4 / std::max(channels, 1U);
  return std::min(lanes / kRowAlign * kRowAlign, kMaxPageLanes);
}

// The same for a page that instances share. Its rows may start anywhere, and a vector's room
// follows the last.
constexpr std::uint32_t shared_page_capacity(std::uint32_t bytes, std::uint32_t channels) {
  return std::min((bytes / 4 - kRowAlign) / std::max(channels, 1U), kMaxPageLanes);
}

}  // namespace mote::vm
