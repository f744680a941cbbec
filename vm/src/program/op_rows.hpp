// The rows of the op table, as constants that kernels are checked against. Other code reads them
// through `op_table`, which is quicker to compile.
#pragma once

#include "vm/src/program/axes_rows.hpp"
#include "vm/src/program/body_rows.hpp"
#include "vm/src/program/game_rows.hpp"
#include "vm/src/program/strip_rows.hpp"

namespace mote::vm::rows {

constexpr OpInfo arithmetic(Op op, std::string_view name, std::string_view help, Attributes inputs,
                            ParticleField result = F::Result) {
  return {op, name, Stage::Arithmetic, help, inputs, {}, {result}};
}

constexpr OpInfo shape(Op op, std::string_view name, std::string_view help, Attributes attributes) {
  return {op,
          name,
          Stage::Shape,
          help,
          attributes,
          {F::Key, F::Salt, F::Position},
          {F::Position, F::Direction},
          Suits::Moving};
}

constexpr OpInfo kill(Op op, std::string_view name, std::string_view help, Attributes attributes,
                      List<ParticleField, 12> reads, Suits suits = Suits::All) {
  return {op, name, Stage::Kill, help, attributes, reads, {}, suits, SideEffect::Kills};
}

constexpr OpInfo surface(Op op, std::string_view name, std::string_view help,
                         Attributes attributes) {
  return {op, name,          Stage::Collide,      help, attributes, {F::Travel},
          {}, Suits::Moving, SideEffect::Collides};
}

inline constexpr Attribute kA = {"a"};
inline constexpr Attribute kB = {"b"};
inline constexpr Attribute kC = {"c"};
inline constexpr Attribute kCenter = {"center", T::Vec3, "0", "m", "Where the shape is"};
inline constexpr Attribute kRotation = {"rotation", T::Euler, "0", "°", "About X, then Y, then Z"};
inline constexpr Attribute kRadius =
    in_role(Role::Reach, {"radius", T::Float, "1", "m", "Outer radius"});
inline constexpr Attribute kInnerRadius = {
    "innerRadius", T::Float, "0", "m",
    "Radius of the hollow; equal to `radius` for the edge alone"};
inline constexpr Attribute kArc = {"arc", T::Float, "360", "°",
                                   "The part that is used, from +X anticlockwise seen from above"};
inline constexpr Attribute kPoint = {"point", T::Point, "0", "m", "The centre"};
inline constexpr Attribute kFalloff = {"radius", T::Float, kUnset, "m",
                                       "The force falls linearly to 0 at this distance"};
inline constexpr Attribute kTarget = compile_time(
    {"name", T::Text, kRequired, "",
     "An `Attribute`, `position`, `velocity`, `size`, `color`, `rotation`, `spin` or `life`, whole "
     "or in part, as in `color.a`"},
    Vary::Constant);
inline constexpr Attribute kValue = {"value", T::Float, kRequired, "",
                                     "Of the same type as `name`"};
inline constexpr Attribute kTimeMultiplier = compile_time(
    {"timeMultiplier", T::Float, kUnset, "1/s", "Makes a curve's input `age` × this, not `t`"});
inline constexpr Attributes kTurning = {
    {"vector", T::Vec3}, {"turn", T::Color}, {"spin", T::Color}, {"before"}};
inline constexpr Attribute kSolidCenter =
    per_instance({"center", T::Point, "0", "m", "Where it is"});

// The last attributes of every collision op. They are operands of Collide.
inline constexpr std::array kMaterial = {
    compile_time({"radius", T::Float, "0", "m",
                  "Of the particle, such as `size / 2`. With a negative one it passes through"}),
    compile_time({"bounce", T::Float, "0.5", "",
                  "The share of its speed towards the surface that it leaves with"}),
    compile_time({"friction", T::Float, "0.2", "",
                  "Coulomb's coefficient: it rests on a slope that is less steep than this"}),
    compile_time({"kill", T::Bool, "false", "", "It dies where and when it touches"})};
#define MOTE_MATERIAL kMaterial[0], kMaterial[1], kMaterial[2], kMaterial[3]

// clang-format off
inline constexpr std::array<OpInfo, kOpCount> kTable = {{
  {Op::Spawn, "Spawn", Stage::Births,
   "A birth each time the integral of `rate` passes a whole number.",
   {per_instance({"rate", T::Float, "10", "1/s", "Births for each unit of `per`"}),
    per_instance({"start", T::Float, "0", "s", "When it begins"}),
    per_instance({"duration", T::Float, kUnset, "s", "How long it lasts"}),
    keyword("per", "second", "second|meter=metre|screenArea",
            "`meter` counts the instance's travel. `screenArea` is births a second, scaled by the "
            "share of the screen that the emitter covers"),
    per_instance({"radius", T::Float, kUnset, "m",
                  "The emitter's size for `screenArea`; by default its sphere's, disc's, box's or "
                  "rectangle's, or else 1"}),
    per_instance({"pause", T::Float, kUnset, "s", "It starts again this long after each `duration`"})},
   // The second counter is of the cycles.
   {F::Salt, F::Counter, F::Counter}, {}, Suits::All, SideEffect::Counts},
  {Op::Burst, "Burst", Stage::Births, "`count` births at once, `cycles` times.",
   {per_instance({"count", T::Float, kRequired, "", "A fraction rounds at random"}),
    per_instance({"time", T::Float, "0", "s", "When the first cycle fires"}),
    per_instance({"cycles", T::Float, "1", "", "A number, or `forever`"}),
    per_instance({"interval", T::Float, "1", "s", "From each cycle to the next"}),
    compile_time({"on", T::Text, kUnset, "", "A `Trigger`, or `stop`. It then starts at each firing, and `time` counts from that"}, Vary::Constant)},
   {F::Salt, F::Counter}, {}, Suits::All, SideEffect::Counts},
  {Op::BurstKey, "BurstKey", Stage::Inserted, "A random key for each coming cycle of a Burst or Spawn.",
   {}, {F::Salt, F::Counter}, {F::Result}, Suits::All, SideEffect::Counts},
  {Op::BurstTime, "BurstTime", Stage::Inserted, "The time of each of a Burst's coming cycles.",
   {{"time"}, {"interval"}}, {F::Counter}, {F::Result}, Suits::All, SideEffect::Counts},

  shape(Op::InitOBB, "InitOBB", "Uniform in an oriented box. Launches along its own up axis.",
        {kCenter, in_role(Role::Extents, {"size", T::Vec3, "1", "m", "Full extents"}), kRotation}),
  shape(Op::InitSphere, "InitSphere", "Uniform by volume in a sphere. Launches outward.",
        {kCenter, kRadius, kInnerRadius, kArc, kRotation}),
  shape(Op::InitDisc, "InitDisc", "Uniform by area on a disc that faces up. Launches off its plane.",
        {kCenter, kRadius, kInnerRadius, kArc, kRotation}),
  shape(Op::InitRect, "InitRect", "Uniform on a rectangle that faces up. Launches off its plane.",
        {kCenter, in_role(Role::Extents, {"size", T::Vec2, "1", "m", "Full extents along X and the other level axis"}),
         kRotation}),
  shape(Op::InitCone, "InitCone",
        "Uniform by volume in a cone that opens upward. Launches away from its apex.",
        {{"center", T::Vec3, "0", "m", "The middle of the narrow end"},
         {"angle", T::Float, "25", "°", "Half-angle, from 0 to 89"},
         {"height", T::Float, "1", "m", "From the narrow end to the wide one"},
         {"radius", T::Float, "0", "m", "Radius of the narrow end"}, kRotation}),
  shape(Op::InitLine, "InitLine", "Uniform along a line. Launches at right angles to it, any way round.",
        {{"from", T::Vec3, "0", "m", "One end"}, {"to", T::Vec3, kRequired, "m", "The other end"}}),
  shape(Op::InitMesh, "InitMesh",
        "Uniform by area on a mesh's surface. Launches off the anticlockwise side of each triangle.",
        {{"mesh", T::Mesh, kUnset, "", "An OBJ or glTF file, which is compiled in, or a built-in mesh", Vary::Constant},
         compile_time({"shape", T::Text, kUnset, "", "In place of `mesh`: a `Shape` that the game gives"}, Vary::Constant),
         kCenter, {"scale", T::Float, "1", "", "Multiplies the mesh's size"}, kRotation}),

  {Op::InitVelocity, "InitVelocity", Stage::Init, "Adds to the velocity at birth.",
   {{"velocity", T::Vec3, "0", "m/s", "Instead of `speed`, `direction` and `spread`"},
    {"speed", T::Float, kUnset, "m/s", "Along `direction`; 1 if only that or `spread` is given"},
    {"direction", T::Vec3, kUnset, "", "By default the shape's own, or up"},
    {"spread", T::Float, "0", "°", "Half-angle of a cone around `direction`, filled uniformly"},
    {"inherit", T::Float, "0", "", "Share of the instance's velocity, with that of a `Shape`"}},
   {F::Key, F::Salt, F::Carried, F::Velocity}, {F::Velocity}, Suits::Moving},
  {Op::InitSize, "InitSize", Stage::Init, "Sets the size at birth.",
   {{"size", T::Float, kRequired, "m", "Full width"}}, {}, {F::Size}},
  {Op::InitColor, "InitColor", Stage::Init, "Sets the colour at birth.",
   {{"color", T::Color, kRequired, "", "sRGB, straight alpha; above 1 is HDR"}}, {}, {F::Color}},
  {Op::InitRotation, "InitRotation", Stage::Init, "Sets the rotation at birth, and its rate.",
   {{"rotation", T::Float, "0", "°", "Anticlockwise on screen"},
    {"spin", T::Float, "0", "°/s", "Added to the rotation as the particle ages"}},
   {}, {F::Rotation, F::Spin}, Suits::Moving},
  {Op::Init, "Init", Stage::Init, "Assigns any attribute at birth.",
   {kTarget, kValue}, {}, {F::Result}},
  {Op::FinalizeInit, "FinalizeInit", Stage::Inserted,
   "Moves the newborn to where the instance or its parent was at its birth.",
   {}, {F::Position, F::Birthplace}, {F::Position}},

  {Op::ForceField, "ForceField", Stage::Force, "A force per unit mass, in the world's axes.",
   {in_role(Role::WorldVector, {"force", T::Vec3, kRequired, "m/s²", "The acceleration"}),
    in_role(Role::OwnAxesSwitch, compile_time({"local", T::Bool, "false", "", "It is in the instance's axes instead, as thrust is"}, Vary::Constant))},
   {F::Force}, {F::Force}, Suits::Moving},
  {Op::Drag, "Drag", Stage::Force, "Linear drag: dv/dt = −`amount` × (v − `wind`).",
   {{"amount", T::Float, kRequired, "1/s", "How fast the velocity nears the wind's"},
    in_role(Role::WorldVector, {"wind", T::Vec3, "0", "m/s", "The velocity of the air"})},
   {F::Force, F::Drag}, {F::Force, F::Drag}, Suits::Moving},
  {Op::AttractPoint, "AttractPoint", Stage::Force, "Acceleration towards a point.",
   {kPoint, {"magnitude", T::Float, kRequired, "m/s²", "Negative repels"}, kFalloff},
   {F::Position, F::Force}, {F::Force}, Suits::Moving},
  {Op::Vortex, "Vortex", Stage::Force, "Acceleration around an axis.",
   {kPoint, in_role(Role::Direction, {"axis", T::Vec3, kUnset, "", "By default up"}),
    {"magnitude", T::Float, kRequired, "m/s²", "Anticlockwise seen from the axis's tip"},
    {"pull", T::Float, "0", "m/s²", "Acceleration towards the axis"}, kFalloff},
   {F::Position, F::Force}, {F::Force}, Suits::Moving},
  {Op::SharedTurbulence, "SharedTurbulence", Stage::Inserted, "Turbulence with an instance key of 0, as version 1 files have it.",
   {{"magnitude"}, {"frequency"}, {"octaves"}}, {F::Phase, F::Drift, F::Position, F::Force}, {F::Force}},
  {Op::Integrate, "Integrate", Stage::Inserted,
   "Advances by the closed form for constant acceleration and linear drag.",
   {}, {F::Force, F::Drag, F::Dt, F::Position, F::Velocity, F::Age},
   {F::Position, F::Velocity, F::Age}},
  {Op::LimitSpeed, "LimitSpeed", Stage::Limit,
   "Caps the speed, and the distance moved in the step, after the forces.",
   {{"speed", T::Float, kRequired, "m/s", "The limit"}},
   {F::Dt, F::StartPosition, F::Position, F::Velocity}, {F::Position, F::Velocity}, Suits::Moving},

  {Op::Set, "Set", Stage::Set, "Assigns any attribute each step.",
   {kTarget, kValue}, {}, {F::Result}},
  {Op::SizeRate, "SizeRate", Stage::Set, "Changes the size at a rate, down to 0.",
   {{"rate", T::Float, kRequired, "m/s", "Negative shrinks"}}, {F::Dt, F::Size}, {F::Size}},
  {Op::ColorRate, "ColorRate", Stage::Set, "Changes red, green and blue at a rate, down to 0.",
   {{"rate", T::Vec3, kRequired, "1/s", "Negative darkens"}}, {F::Dt, F::Color}, {F::Color}},
  {Op::AlphaRate, "AlphaRate", Stage::Set, "Changes the opacity at a rate, between 0 and 1.",
   {{"rate", T::Float, kRequired, "1/s", "Negative fades"}}, {F::Dt, F::Color}, {F::Color}},

  surface(Op::CollidePlane, "CollidePlane", "Collides with a plane, behind which all is solid.",
   {per_instance({"normal", T::Vec3, kUnset, "", "Out of it; by default up"}),
    per_instance({"point", T::Point, "0", "m", "Any point on it"}), MOTE_MATERIAL}),
  surface(Op::CollideSphere, "CollideSphere", "Collides with a solid sphere.",
   {kSolidCenter, per_instance({"size", T::Float, "1", "m", "Its full width"}), MOTE_MATERIAL}),
  surface(Op::CollideCapsule, "CollideCapsule", "Collides with a solid capsule.",
   {per_instance({"from", T::Point, "0", "m", "The centre of one cap"}),
    per_instance({"to", T::Point, kRequired, "m", "The centre of the other"}),
    per_instance({"width", T::Float, "1", "m", "Its full width"}), MOTE_MATERIAL}),
  surface(Op::CollideBox, "CollideBox", "Collides with a solid box.",
   {kSolidCenter, per_instance({"size", T::Vec3, "1", "m", "Full extents"}), per_instance(kRotation),
    MOTE_MATERIAL}),
  {Op::CollideWorld, "CollideWorld", Stage::Collide, "Collides with the game's geometry.",
   {MOTE_MATERIAL}, {}, {}, Suits::Moving, SideEffect::Collides},
  {Op::Collide, "Collide", Stage::Inserted,
   "Sweeps the step against the surfaces of the collision ops before it, each with four `materials`. "
   "Thirteen more may follow: the origin, axes and scale from which each particle sees all but the game's.", {},
   {F::Noted, F::Stamp, F::Remaining, F::Dt, F::StartPosition, F::StartVelocity, F::Position,
    F::Velocity, F::Rest},
   {F::Position, F::Velocity, F::Rest, F::Hit}, Suits::All, SideEffect::Collides, "materials"},
  {Op::Wrap, "Wrap", Stage::Wrap,
   "Keeps particles in a box about the instance: one that leaves comes back in on the other side.",
   {{"size", T::Vec3, kRequired, "m", "Full extents; along an axis where it is 0, nothing wraps"},
    {"center", T::Point, "0", "m", "Where the box is"}},
   {F::Position}, {F::Position}, Suits::Moving, SideEffect::Measures},

  {Op::SizeAge, "SizeAge", Stage::Factor, "A factor on the stored size, which it leaves unchanged.",
   {{"size", T::Float, kRequired, "", "Usually a curve"}, kTimeMultiplier}, {F::Size}, {F::Size}},
  {Op::ColorAge, "ColorAge", Stage::Factor,
   "A factor on the stored colour, which it leaves unchanged.",
   {{"color", T::Color, kRequired, "", "Usually a gradient"}, kTimeMultiplier},
   {F::Color}, {F::Color}},
  {Op::AlphaAge, "AlphaAge", Stage::Factor,
   "A factor on the stored opacity, which it leaves unchanged.",
   {{"alpha", T::Float, kRequired, "", "Usually a curve"}, kTimeMultiplier},
   {F::Color}, {F::Color}},

  kill(Op::KillAge, "KillAge", "Sets `life` at birth. The particle dies when its age reaches it.",
       {{"age", T::Float, kRequired, "s", "Of several, the least counts"}}, {F::Age}),
  kill(Op::KillIf, "KillIf", "Kills at the end of a step in which a test has held.",
       {{"test", T::Bool, kRequired, "", "Such as `position.y < 0`"}}, {}),
  kill(Op::KillDistance, "KillDistance", "Kills beyond a distance from a point.",
       {{"distance", T::Float, kRequired, "m", "The limit"}, kPoint}, {F::Position}, Suits::Moving),
  kill(Op::KillFaint, "KillFaint",
       "Kills a particle that has faded below a threshold; one that is fading in is spared.",
       {{"below", T::Float, "0.004", "",
         "Opacity; with additive blending, times the brightest of red, green and blue"}},
       {F::Dt, F::FaintBefore, F::Faint}),
  {Op::KillNonFinite, "KillNonFinite", Stage::Inserted,
   "Kills and counts a particle whose operands are not all finite.",
   {}, {}, {}, Suits::All, SideEffect::Kills, "values"},

  {Op::Emit, "Emit", Stage::Emit, "Gives birth in another emitter, where and when it happens. With `effect`, it takes the attributes and `Arg`s of a `Play` too.",
   {keyword("on", kRequired, "birth|alive|death|collide", "`death` is of any kind but turning non-finite, which leaves no place to start from"),
    {"emitter", T::Emitter, kUnset, "", "The children's emitter", Vary::Constant},
    compile_time({"effect", T::Text, kUnset, "", "In place of `emitter`: an effect file, which starts afresh for each child"}, Vary::Constant),
    {"count", T::Float, "1", "", "Children each time. A fraction rounds at random"},
    {"rate", T::Float, kUnset, "1/s", "For `alive`: a steady stream, in place of `count`"},
    compile_time({"start", T::Float, "0", "s", "For `alive`: the parent's age at the first cycle"}),
    compile_time({"interval", T::Float, "1", "s", "For `alive`: from each cycle to the next"}),
    compile_time({"cycles", T::Float, "1", "", "For `alive`: a number, or `forever`"}),
    compile_time({"inherit", T::Float, "0", "", "Share of the parent's velocity"}),
    {"maxDepth", T::Float, kUnset, "",
     "No child is born with a greater `depth`. A cycle of emitters needs one", Vary::Constant}},
   {F::Depth, F::Key, F::Salt, F::Remaining, F::Dt, F::EmittedBefore, F::Emitted}, {},
   Suits::All, SideEffect::Emits, "inherited"},

  {Op::Observe, "Observe", Stage::Inserted, "Hands the particles to the state hash and the CSV.",
   {}, {F::Age, F::Position, F::Velocity, F::Size, F::Color}, {}, Suits::All, SideEffect::Draws},
  kBillboard, kSprite, kStreak, kRibbon, kTrail, kMesh, kBeam,
  {Op::Light, "Light", Stage::Light, "Lists a point light at each particle, or at the middle of each bolt.",
   {{"color", T::Color, kUnset, "", "By default the particle's"},
    {"intensity", T::Float, "1", "", "Multiplied by the opacity of `color`"},
    {"radius", T::Float, "5", "m", "Where it has fallen to nothing"}},
   {F::Position}, {}, Suits::All, SideEffect::Draws},
  {Op::Bounds, "Bounds", Stage::Inserted, "Grows the emitter's bounds to hold the points.",
   {}, {F::Reach}, {}, Suits::All, SideEffect::Measures, "points"},
  {Op::TrailPoint, "TrailPoint", Stage::Inserted,
   "One slot of a ring that takes the position each time the age passes a multiple of the interval.",
   {{"slot"}, {"slots"}, {"interval"}, {"point", T::Vec3}},
   {F::AgeBefore, F::Age, F::StartPosition, F::Position}, {F::Result3}},

  arithmetic(Op::Add, "Add", "a + b", {kA, kB}),
  arithmetic(Op::Sub, "Sub", "a − b", {kA, kB}),
  arithmetic(Op::Mul, "Mul", "a × b", {kA, kB}),
  arithmetic(Op::Div, "Div", "a / b", {kA, kB}),
  arithmetic(Op::MulAdd, "MulAdd", "a × b + c, rounded twice", {kA, kB, kC}),
  arithmetic(Op::Mod, "Mod", "a − b × floor(a / b); 0 if b is 0", {kA, kB}),
  arithmetic(Op::Min, "Min", "a if a < b, else b", {kA, kB}),
  arithmetic(Op::Max, "Max", "a if a > b, else b", {kA, kB}),
  arithmetic(Op::Mix, "Mix", "a + (b − a) × c", {kA, kB, kC}),
  arithmetic(Op::Neg, "Neg", "−a", {kA}),
  arithmetic(Op::Abs, "Abs", "a without its sign", {kA}),
  arithmetic(Op::Sign, "Sign", "−1, 0 or 1", {kA}),
  arithmetic(Op::Floor, "Floor", "The greatest whole number not above a", {kA}),
  arithmetic(Op::Round, "Round", "The nearest whole number; halves go to the even one", {kA}),
  arithmetic(Op::Sqrt, "Sqrt", "The square root; 0 if a is negative", {kA}),
  arithmetic(Op::Sin, "Sin", "The sine of a radians", {kA}),
  arithmetic(Op::Cos, "Cos", "The cosine of a radians", {kA}),
  arithmetic(Op::Tan, "Tan", "The tangent of a radians", {kA}),
  arithmetic(Op::Atan2, "Atan2", "The angle of the point (b, a), in radians", {kA, kB}),
  arithmetic(Op::Exp, "Exp", "e to the power a", {kA}),
  arithmetic(Op::Exp2, "Exp2", "2 to the power a", {kA}),
  arithmetic(Op::Log, "Log", "The natural logarithm", {kA}),
  arithmetic(Op::Log2, "Log2", "The logarithm to base 2", {kA}),
  arithmetic(Op::Pow, "Pow", "a to the power b", {kA, kB}),
  arithmetic(Op::Less, "Less", "1 if a < b, else 0", {kA, kB}),
  arithmetic(Op::LessEqual, "LessEqual", "1 if a ≤ b, else 0", {kA, kB}),
  arithmetic(Op::Equal, "Equal", "1 if a = b, else 0", {kA, kB}),
  arithmetic(Op::Select, "Select", "b if a is not 0, else c", {kA, kB, kC}),
  arithmetic(Op::Hash, "Hash", "A random key from the bits of key a and number b", {kA, kB}),
  {Op::Random, "Random", Stage::Arithmetic, "Uniform from a up to b", {kA, kB},
   {F::Key, F::Salt}, {F::Result}},
  arithmetic(Op::Noise, "Noise", "Value noise at (a, b, c), from −1 to 1", {kA, kB, kC}),
  arithmetic(Op::Curve, "Curve", "A curve's value at a", {{"curve", T::Curve}, kA}),
  arithmetic(Op::Gradient, "Gradient", "A four-wide curve's value at a",
             {{"curve", T::Gradient}, kA}, F::Result4),
  arithmetic(Op::Lookup, "Lookup", "The entry at floor(a), or the nearest one", {{"table", T::Table}, kA}),
  {Op::LifeFraction, "LifeFraction", Stage::Arithmetic, "age / life, at most 1", {},
   {F::Age, F::Life}, {F::Result}},
  arithmetic(Op::Rotation, "Rotation", "The columns of the matrix that turns about X, Y, then Z",
             {{"degrees", T::Vec3}}, F::Result9),
  arithmetic(Op::Earlier, "Earlier", "time − before, but at least 0", {{"time"}, {"before"}}),
  arithmetic(Op::Cycle, "Cycle", "rate × (time + low), less the nearest multiple of period, with no loss of precision",
   {{"rate"}, {"period"}, {"time"}, {"low"}}),
  arithmetic(Op::Turn, "Turn", "The vector, turned by the quaternion turn − spin × before", kTurning, F::Result3),
  arithmetic(Op::TurnBack, "TurnBack", "The same, the other way", kTurning, F::Result3),
  arithmetic(Op::ToWorld, "ToWorld", "A point of the instance, as positions are stored",
             {{"point", T::Vec3}, {"origin", T::Vec3}}, F::Result3),
  arithmetic(Op::ToInstance, "ToInstance", "A stored position, relative to the instance",
             {{"point", T::Vec3}, {"origin", T::Vec3}}, F::Result3),

  {Op::Turbulence, "Turbulence", Stage::Force, "Acceleration by divergence-free curl noise. Each instance has a field of its own.",
   {{"magnitude", T::Float, kRequired, "m/s²", "Root mean square of the first octave"},
    {"frequency", T::Float, "1", "1/m", "Eddies a metre"},
    compile_time({"speed", T::Float, "0.25", "1/s", "Times a second that the field changes and comes round"}),
    {"octaves", T::Float, "1", "", "1 to 4, each twice as fine and half as strong", Vary::Constant},
    compile_time({"shared", T::Bool, "false", "", "Every instance has the same field"}, Vary::Constant)},
   {F::Phase, F::Drift, F::InstanceKey, F::Position, F::Force}, {F::Force}, Suits::Moving},
  arithmetic(Op::Remainder, "Remainder", "rate × (count + low), less whole periods once that reaches 1,024, with no loss of precision",
   {{"rate"}, {"period"}, {"count"}, {"low"}}),
  arithmetic(Op::Epochs, "Epochs", "epochs + those that it takes out of the age's channel, which it leaves under two lengths",
   {{"length"}, {"epochs"}, {"age"}}),
  {Op::ToCamera, "ToCamera", Stage::Inserted, "A point as a record would have it, and then the record's units in one of the instance's metres.",
   {{"point", T::Vec3}}, {}, {F::Result4}, Suits::All, SideEffect::Draws},
  kDecal, kRing, kBentTrailPoint,
  kEvent, kReceive, kTriggeredBurst, kSince, kShapePoint, kWind, kForceWorld, kField,
  {Op::TimedEmit, "TimedEmit", Stage::Inserted,
   "An Emit in cycles, each of which draws its count and interval between two ends. The next is at the age due + dueLow, "
   "and the age is epoch + ageBefore. It gives its last four attributes anew.",
   {{.name = "emitter", .type = T::Emitter}, {"count", T::Vec2}, {"interval", T::Vec2}, {"cycles"},
    {.name = "maxDepth", .vary = Vary::Constant}, {"epoch"}, {"due"}, {"dueLow"}, {"fired"}, {"made"}},
   {F::Depth, F::Key, F::Salt, F::Remaining, F::Dt, F::AgeBefore}, {F::Result4},
   Suits::All, SideEffect::Emits, "inherited"},
  arithmetic(Op::Ordinal, "Ordinal", "The whole number that has the low 31 bits of a", {kA}),
  kAxes, kHeading, kTransform, kPace, kFindParent, kParentValue,
}};
// clang-format on

#undef MOTE_MATERIAL

}  // namespace mote::vm::rows
