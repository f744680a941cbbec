// How a kernel hands joints to a StripWriter. strips.cpp turns them into vertices and segments.
#if defined(MOTE_STRIPS_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_STRIPS_INL
#undef MOTE_STRIPS_INL
#else
#define MOTE_STRIPS_INL
#endif

#include "vm/src/kernels/draw/joints-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

struct Joints {
  Float3 position;  // from the camera
  Float half_width, u, weight;
  PaintWords paint;
  Float starts;
  Float3 guide;
  Float sheet_cos, sheet_sin;
};
static_assert(kFloatsIn<Joints> == StripWriter::kRows);

// Writes those that wait: all of them if their strip has ended, or else all but the last few.
void write_joints(const DrawTarget& target, bool ended);

// Plane, unless these three operands are zero for every particle.
inline StripLie lie_by_normal(const Machine& machine, const Operand* normal) {
  const bool is_given = std::any_of(normal, normal + 3, [&](Operand part) {
    return machine.read(part).varies || machine.read(part)[0] != 0;
  });
  return is_given ? StripLie::Plane : StripLie::Facing;
}

// These three fill places among the joints that wait: a vector of them, one, and that one's values.
HWY_INLINE void put_joints(const StripWriter& strips, std::size_t place, const Joints& joints) {
  const Rows to = {strips.row(std::size_t{0}) + place, strips.joints.stride};
  for (std::size_t row = 0; row < StripWriter::kRows; ++row)
    hn::StoreU(reinterpret_cast<const Float*>(&joints)[row], kFloats, to.row(row));
}

HWY_INLINE void put_joint(const StripWriter& strips, std::size_t place, const Joints& joints,
                          std::size_t lane) {
  const Rows to = {strips.row(std::size_t{0}) + place, strips.joints.stride};
  const auto* const bytes = reinterpret_cast<const std::byte*>(&joints);
  for (std::size_t row = 0; row < StripWriter::kRows; ++row)
    std::memcpy(to.row(row), bytes + sizeof(float) * (row * kLanes + lane), sizeof(float));
}

HWY_INLINE void put_values(const StripWriter& strips, std::size_t place, const JointValues& values,
                           std::size_t lane, float along) {
  if (values.count() != 0)
    values.write(lane, along, strips.row(StripWriter::kRows) + place, strips.joints.stride);
}

// Appends the first `count` lanes; more than kLanes means all of them. Their values must be there.
HWY_INLINE void add_joints(const DrawTarget& target, const Joints& joints, std::size_t count) {
  StripWriter& strips = *target.strips;
  put_joints(strips, strips.waiting, joints);
  strips.waiting += HWY_MIN(count, kLanes);
  if (strips.waiting > StripWriter::kUsualWaiting) write_joints(target, false);
}

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
