// Limits that the compiler reports. The verifier enforces them, or what runs holds values to them.
#pragma once

#include <cstdint>

namespace mote::vm {

inline constexpr std::uint32_t kMaxBytecodeBytes = 64U << 20;
inline constexpr std::uint32_t kMaxEmitters = 256;       // per effect
inline constexpr std::uint32_t kMaxParamFloats = 1024;   // per effect
inline constexpr std::uint32_t kMaxPoolEntries = 65535;  // constants, strings, curves and the like
inline constexpr std::uint32_t kMaxChannels = 128;       // per emitter, as are the next four
inline constexpr std::uint32_t kMaxUniforms = 1024;
inline constexpr std::uint32_t kMaxCounters = 256;   // Spawn and Burst ops
inline constexpr std::uint32_t kMaxInherited = 128;  // floats that a child takes from its parent
inline constexpr std::uint32_t kMaxRegisters = 8192;
inline constexpr std::uint32_t kMaxInstructions = 65535;  // per stream
inline constexpr std::uint32_t kMaxCurveKeys = 256;
inline constexpr std::uint32_t kMaxMeshTriangles = 1U << 20;
inline constexpr std::uint32_t kMaxDrawingOps = 8;  // per emitter, lights included
inline constexpr std::int16_t kMaxLayer = 1000;     // either way
inline constexpr std::uint32_t kMaxVariants = 64;
inline constexpr std::uint32_t kMaxTiles = 65536;           // and the frames in a list
inline constexpr std::uint32_t kMaxDrawnTriangles = 16384;  // of a Mesh
inline constexpr std::uint32_t kMaxTableFloats = 1U << 23;
inline constexpr std::uint32_t kMaxTrailSegments = 32;
inline constexpr std::uint32_t kMaxTrailCorners = 3;   // the latest bounces, which a trail keeps
inline constexpr std::uint32_t kMaxSmoothPieces = 16;  // between two joints
inline constexpr std::uint32_t kMaxRingSegments = 256;
inline constexpr std::uint32_t kMaxBeamSegments = 256;
inline constexpr std::uint32_t kMaxBeamSheets = 8;
inline constexpr std::uint32_t kMaxBeamForks = 16;
inline constexpr std::uint32_t kMaxSurfaces = 16;  // collision ops in an emitter
// A Collide's materials may be followed by a place for each particle, from which the collision ops'
// surfaces are given: an origin, three unit axes and a scale.
inline constexpr std::uint32_t kSurfacePlaceFloats = 13;
inline constexpr std::uint32_t kMaxAttachPoints = 8;  // per effect
inline constexpr std::uint32_t kMaxDepth = 64;        // Emit's maxDepth

// For each effect. `stop` is one of the triggers.
inline constexpr std::uint32_t kMaxTriggers = 64;
inline constexpr std::uint32_t kMaxShapes = 16;
inline constexpr std::uint32_t kMaxEventNames = 1024;
inline constexpr std::uint32_t kMaxTriggeredCycles = 1000;
inline constexpr std::uint32_t kMaxQuality = 3;
inline constexpr std::uint32_t kMaxFieldCells = 1U << 21;

// A particle that others follow has a link: this, plus its id modulo this. The low bits of that
// float are then a whole number that rises with each birth.
inline constexpr std::uint32_t kLinkPeriod = 1U << 23;

// A stream runs for up to this many instances at once, if each has no more than this many floats of
// params, uniforms and step values.
inline constexpr std::uint32_t kMaxMembers = 120;
inline constexpr std::uint32_t kMaxMemberFloats = 192;

// Seconds.
inline constexpr float kMinLoopDuration = 0.01F;
inline constexpr float kMaxPrewarm = 600;
inline constexpr float kShortestSubstep = 1.0F / 960;
inline constexpr float kMinBurstInterval = 0.001F;  // other than 0, which fires cycles together

// An Emit with more cycles than this leaves at least so many seconds between them.
inline constexpr std::uint32_t kMaxCyclesAtOnce = 10000;
inline constexpr float kMinEmitInterval = 0.0001F;

// `noise` repeats after this many cells, so that a time of any size can be brought into range.
inline constexpr std::uint32_t kNoisePeriod = 4096;

// Degrees. A particle that lives for long has multiples of this taken from its rotation.
inline constexpr float kRotationSpan = 7200;

// An age is a float sum, so sixty steps of 1/60 s come to a hair under 1. A particle dies once its
// age is this share of its life.
inline constexpr float kFullLife = 1 - 0x1p-15F;

// Rows of lanes are padded to the widest vector, so layout never depends on the CPU.
inline constexpr std::uint32_t kRowAlign = 16;

constexpr std::uint32_t pad_row(std::uint32_t lanes) {
  return (lanes + kRowAlign - 1) / kRowAlign * kRowAlign;
}

}  // namespace mote::vm
