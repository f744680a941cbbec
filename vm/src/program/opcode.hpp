// The opcodes. Their numbers are part of the file format: add new ones at the end.
// op_rows.hpp says what each one does.
#pragma once

#include <cstddef>
#include <cstdint>

namespace mote::vm {

// clang-format off
enum class Op : std::uint8_t {
  Spawn, Burst, BurstKey, BurstTime,
  InitOBB, InitSphere, InitDisc, InitRect, InitCone, InitLine, InitMesh,
  InitVelocity, InitSize, InitColor, InitRotation, Init, FinalizeInit,
  ForceField, Drag, AttractPoint, Vortex, SharedTurbulence, Integrate, LimitSpeed,
  Set, SizeRate, ColorRate, AlphaRate,
  CollidePlane, CollideSphere, CollideCapsule, CollideBox, CollideWorld, Collide, Wrap,
  SizeAge, ColorAge, AlphaAge,
  KillAge, KillIf, KillDistance, KillFaint, KillNonFinite,
  Emit, Observe, Billboard, Sprite, Streak, Ribbon, Trail, Mesh, Beam, Light, Bounds, TrailPoint,
  Add, Sub, Mul, Div, MulAdd, Mod, Min, Max, Mix, Neg, Abs, Sign, Floor, Round, Sqrt,
  Sin, Cos, Tan, Atan2, Exp, Exp2, Log, Log2, Pow,
  Less, LessEqual, Equal, Select,
  Hash, Random, Noise, Curve, Gradient, Lookup, LifeFraction, Rotation, Earlier,
  Cycle,
  Turn, TurnBack, ToWorld, ToInstance,
  Turbulence, Remainder, Epochs, ToCamera, Decal, Ring, BentTrailPoint,
  Event, Receive, TriggeredBurst, Since, ShapePoint, Wind, ForceWorld, Field,
  TimedEmit, Ordinal,
  Axes, Heading, Transform, Pace, FindParent, ParentValue,
};
// clang-format on

inline constexpr std::size_t kOpCount = static_cast<std::size_t>(Op::ParentValue) + 1;

}  // namespace mote::vm
